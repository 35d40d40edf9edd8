import { type Format, hasExtension, startsWith } from '../../asset/format';

export const jpegFormat: Format = {
  id: 'jpeg',
  label: 'JPEG',
  claimsName: hasExtension('.jpg', '.jpeg'),
  matches: (head) => startsWith(head, '\xff\xd8\xff'),
  load: async () => (await import('./reader')).reader,
};
