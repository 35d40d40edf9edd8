// PLACEHOLDER
import type { Format } from '../../asset/format';

export const bmpFormat: Format = {
  id: 'bmp',
  label: 'bmp',
  claimsName: () => false,
  matches: () => false,
  load: () => Promise.reject(new Error('placeholder')),
};
