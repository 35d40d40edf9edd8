// PLACEHOLDER
import type { Format } from '../../asset/format';

export const hmeshFormat: Format = {
  id: 'hmesh',
  label: 'hmesh',
  claimsName: () => false,
  matches: () => false,
  load: () => Promise.reject(new Error('placeholder')),
};
