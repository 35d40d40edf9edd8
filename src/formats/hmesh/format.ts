import { type Format, startsWith } from '../../asset/format';
import { reader } from './reader';

export const hmeshFormat: Format = {
  id: 'hmesh',
  label: 'Helio mesh',
  kind: 'mesh',
  extensions: ['.hmesh'],
  matches: (head) => startsWith(head, 'MEX1') || startsWith(head, 'MEX2'),
  reader: () => reader,
};
