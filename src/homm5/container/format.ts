import type { Format } from '../../asset/format';
import { containerKind } from './header';

/** Any file in the container that no format before this one takes. */
export const containerFormat: Format = {
  id: 'homm5-container',
  label: 'HoMM5 record container',
  claimsName: (path) => /[\\/]AIGeometries[\\/][^\\/.]+$/i.test(path),
  matches: (head) => containerKind(head) !== undefined,
  load: async () => (await import('./otherFiles')).otherFileReader,
};
