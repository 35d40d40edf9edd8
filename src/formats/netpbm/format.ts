// PLACEHOLDER
import type { Format } from '../../asset/format';

export const netpbmFormat: Format = {
  id: 'netpbm',
  label: 'netpbm',
  claimsName: () => false,
  matches: () => false,
  load: () => Promise.reject(new Error('placeholder')),
};
