// PLACEHOLDER
import type { Format } from '../../asset/format';

export const htexFormat: Format = {
  id: 'htex',
  label: 'htex',
  claimsName: () => false,
  matches: () => false,
  load: () => Promise.reject(new Error('placeholder')),
};
