import type { Format } from '../../asset/format';
import { containerKind } from './header';
import { reader } from './reader';

/** Any file in the container that no format before this one takes. */
export const containerFormat: Format = {
  id: 'homm5-container',
  label: 'HoMM5 record container',
  kind: 'container',
  folders: ['bin/AIGeometries'],
  matches: (head) => containerKind(head) !== undefined,
  reader: () => reader,
};
