// PLACEHOLDER
import type { Format } from '../../asset/format';

export const terrainFormat: Format = {
  id: 'homm5-terrain',
  label: 'homm5-terrain',
  claimsName: () => false,
  matches: () => false,
  load: () => Promise.reject(new Error('placeholder')),
};
