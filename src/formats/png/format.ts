import { type Format, hasExtension, startsWith } from '../../asset/format';

export const pngFormat: Format = {
  id: 'png',
  label: 'PNG',
  claimsName: hasExtension('.png'),
  matches: (head) => startsWith(head, '\x89PNG\r\n\x1a\n'),
  load: async () => (await import('./reader')).reader,
};
