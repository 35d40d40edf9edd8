import { dataRootOf } from '../pack/dataRoot';
import { packMap } from '../pack/packMap';

export const jobs = { dataRootOf, packMap };
