import { type Format, hasExtension, startsWith } from '../../asset/format';

export const htexFormat: Format = {
  id: 'htex',
  label: 'Helio texture',
  claimsName: hasExtension('.htex'),
  matches: (head) => startsWith(head, 'HEX1'),
  load: async () => (await import('./reader')).htexReader,
};
