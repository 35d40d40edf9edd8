import { type Format, hasExtension, startsWith } from '../../asset/format';

export const bmpFormat: Format = {
  id: 'bmp',
  label: 'BMP',
  claimsName: hasExtension('.bmp'),
  matches: (head) => startsWith(head, 'BM') && head[14] >= 12 && startsWith(head, '\0\0\0', 15),
  load: async () => (await import('./reader')).reader,
};
