import type { Format } from '../../asset/format';
import { reader } from './reader';

/** Palette, true colour and grey, each plain or run-length encoded. There is no magic number. */
const IMAGE_TYPES = [1, 2, 3, 9, 10, 11];

export const tgaFormat: Format = {
  id: 'tga',
  label: 'TGA',
  kind: 'texture',
  extensions: ['.tga'],
  matches: (head, hasItsName) => hasItsName && head[1] <= 1 && IMAGE_TYPES.includes(head[2]),
  reader: () => reader,
};
