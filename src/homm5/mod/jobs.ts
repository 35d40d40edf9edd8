import { dataRootOf } from '../pack/mapMembers';
import { packMap } from '../pack/packMap';

export const jobs = { dataRootOf, packMap };
