// PLACEHOLDER
import type { Format } from '../../asset/format';

export const tgaFormat: Format = {
  id: 'tga',
  label: 'tga',
  claimsName: () => false,
  matches: () => false,
  load: () => Promise.reject(new Error('placeholder')),
};
