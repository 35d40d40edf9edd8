import { type Format, hasExtension, startsWith } from '../../asset/format';

export const hmeshFormat: Format = {
  id: 'hmesh',
  label: 'Helio mesh',
  claimsName: hasExtension('.hmesh'),
  matches: (head) => startsWith(head, 'MEX1') || startsWith(head, 'MEX2'),
  load: () => import('./reader'),
};
