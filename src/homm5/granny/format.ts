// PLACEHOLDER
import type { Format } from '../../asset/format';

export const grannyFormat: Format = {
  id: 'granny2',
  label: 'granny2',
  claimsName: () => false,
  matches: () => false,
  load: () => Promise.reject(new Error('placeholder')),
};
