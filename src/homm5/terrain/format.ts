import { type Format, hasExtension } from '../../asset/format';
import { containerKind } from '../container/header';

const claimsName = hasExtension('groundterrain.bin');

export const terrainFormat: Format = {
  id: 'homm5-terrain',
  label: 'HoMM5 terrain',
  claimsName,
  matches(head, path) {
    const kind = containerKind(head);
    return kind === 'terrain' || (kind === 'unknown' && claimsName(path));
  },
  load: async () => (await import('./reader')).terrainReader,
};
