// PLACEHOLDER
import type { Format } from '../../asset/format';

export const containerFormat: Format = {
  id: 'homm5-container',
  label: 'homm5-container',
  claimsName: () => false,
  matches: () => false,
  load: () => Promise.reject(new Error('placeholder')),
};
