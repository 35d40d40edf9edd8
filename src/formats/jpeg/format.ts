import { type Format, startsWith } from '../../asset/format';
import { reader } from './reader';

export const jpegFormat: Format = {
  id: 'jpeg',
  label: 'JPEG',
  kind: 'texture',
  extensions: ['.jpg', '.jpeg'],
  previewedExtensions: ['.jpg', '.jpeg'],
  matches: (head) => startsWith(head, '\xff\xd8\xff'),
  reader: () => reader,
};
