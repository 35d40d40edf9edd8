import { type Format, startsWith } from '../../asset/format';
import { reader } from './reader';

export const exrFormat: Format = {
  id: 'exr',
  label: 'OpenEXR',
  kind: 'texture',
  extensions: ['.exr'],
  matches: (head) => startsWith(head, 'v/1\x01'),
  reader: () => reader,
};
