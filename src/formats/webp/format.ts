import { type Format, startsWith } from '../../asset/format';
import { reader } from './reader';

export const webpFormat: Format = {
  id: 'webp',
  label: 'WebP',
  kind: 'texture',
  extensions: ['.webp'],
  previewedExtensions: ['.webp'],
  matches: (head) => startsWith(head, 'RIFF') && startsWith(head, 'WEBP', 8),
  reader: () => reader,
};
