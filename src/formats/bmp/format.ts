import { type Format, startsWith } from '../../asset/format';
import { reader } from './reader';

export const bmpFormat: Format = {
  id: 'bmp',
  label: 'BMP',
  kind: 'texture',
  extensions: ['.bmp'],
  previewedExtensions: ['.bmp'],
  matches: (head) => startsWith(head, 'BM') && head[14] >= 12 && startsWith(head, '\0\0\0', 15),
  reader: () => reader,
};
