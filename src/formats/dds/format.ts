// PLACEHOLDER
import type { Format } from '../../asset/format';

export const ddsFormat: Format = {
  id: 'dds',
  label: 'dds',
  claimsName: () => false,
  matches: () => false,
  load: () => Promise.reject(new Error('placeholder')),
};
