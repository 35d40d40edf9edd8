import { type Format, startsWith } from '../../asset/format';
import { reader } from './reader';

const MAGIC = '\xb8\x67\xb0\xca\xf8\x6d\xb1\x0f\x84\x72\x8c\x7e\x5e\x19\x00\x1e';

export const grannyFormat: Format = {
  id: 'granny2',
  label: 'Granny 2',
  kind: 'skeleton',
  folders: ['bin/Skeletons', 'bin/animations'],
  hasOwnRoots: true,
  matches: (head) => startsWith(head, MAGIC),
  reader: () => reader,
};
