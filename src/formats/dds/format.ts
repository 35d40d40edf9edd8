import { type Format, startsWith } from '../../asset/format';
import { reader } from './reader';

export const ddsFormat: Format = {
  id: 'dds',
  label: 'DDS texture',
  kind: 'texture',
  extensions: ['.dds'],
  matches: (head) => startsWith(head, 'DDS '),
  reader: () => reader,
};
