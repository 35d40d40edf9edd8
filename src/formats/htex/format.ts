import { type Format, startsWith } from '../../asset/format';
import { reader } from './reader';

export const htexFormat: Format = {
  id: 'htex',
  label: 'Helio texture',
  kind: 'texture',
  extensions: ['.htex'],
  matches: (head) => startsWith(head, 'HEX1'),
  reader: () => reader,
};
