import { type Format, hasExtension, startsWith } from '../../asset/format';

export const ddsFormat: Format = {
  id: 'dds',
  label: 'DDS texture',
  claimsName: hasExtension('.dds'),
  matches: (head) => startsWith(head, 'DDS '),
  load: async () => (await import('./reader')).ddsReader,
};
