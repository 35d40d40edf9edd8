// PLACEHOLDER
import type { Format } from '../asset/format';

export const archiveFormat: Format = {
  id: 'zip',
  label: 'zip',
  claimsName: () => false,
  matches: () => false,
  load: () => Promise.reject(new Error('placeholder')),
};
