// PLACEHOLDER
import type { Format } from '../../asset/format';

export const xdbFormat: Format = {
  id: 'xdb',
  label: 'xdb',
  claimsName: () => false,
  matches: () => false,
  load: () => Promise.reject(new Error('placeholder')),
};
