// PLACEHOLDER
import type { Format } from '../../asset/format';

export const geometryFormat: Format = {
  id: 'homm5-geometry',
  label: 'homm5-geometry',
  claimsName: () => false,
  matches: () => false,
  load: () => Promise.reject(new Error('placeholder')),
};
