import { type Format, hasExtension } from '../../asset/format';

const claimsName = hasExtension('.tga');
/** Palette, true colour and grey, each plain or run-length encoded. There is no magic number. */
const IMAGE_TYPES = [1, 2, 3, 9, 10, 11];

export const tgaFormat: Format = {
  id: 'tga',
  label: 'TGA',
  claimsName: claimsName,
  matches: (head, path) => claimsName(path) && head[1] <= 1 && IMAGE_TYPES.includes(head[2]),
  load: async () => (await import('./reader')).reader,
};
