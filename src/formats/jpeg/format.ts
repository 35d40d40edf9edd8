// PLACEHOLDER
import type { Format } from '../../asset/format';

export const jpegFormat: Format = {
  id: 'jpeg',
  label: 'jpeg',
  claimsName: () => false,
  matches: () => false,
  load: () => Promise.reject(new Error('placeholder')),
};
