// PLACEHOLDER
import type { Format } from '../../asset/format';

export const pngFormat: Format = {
  id: 'png',
  label: 'png',
  claimsName: () => false,
  matches: () => false,
  load: () => Promise.reject(new Error('placeholder')),
};
