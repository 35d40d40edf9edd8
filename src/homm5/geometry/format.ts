import type { Format } from '../../asset/format';
import { containerKind } from '../container/header';

const claimsName = (path: string): boolean => /[\\/]bin[\\/]geometries[\\/][^\\/.]+$/i.test(path);

export const geometryFormat: Format = {
  id: 'homm5-geometry',
  label: 'HoMM5 geometry',
  claimsName,
  matches(head, path) {
    const kind = containerKind(head);
    return kind === 'geometry' || (kind === 'unknown' && claimsName(path));
  },
  load: async () => (await import('./reader')).geometryReader,
};
