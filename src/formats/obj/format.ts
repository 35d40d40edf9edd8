// PLACEHOLDER
import type { Format } from '../../asset/format';

export const objFormat: Format = {
  id: 'obj',
  label: 'obj',
  claimsName: () => false,
  matches: () => false,
  load: () => Promise.reject(new Error('placeholder')),
};
