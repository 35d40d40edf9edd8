import type { Format } from '../../asset/format';
import { containerKind } from '../container/header';
import { PLANE_FILES, TERRAIN_NAMES } from './names';
import { reader } from './reader';

export const terrainFormat: Format = {
  id: 'homm5-terrain',
  label: 'HoMM5 terrain',
  kind: 'terrain',
  countedAs: { key: 'terrainCount', label: 'Terrains' },
  endings: [TERRAIN_NAMES.surface],
  hasOwnRoots: true,
  matches(head, hasItsName) {
    const kind = containerKind(head);
    return kind === 'terrain' || (kind === 'unknown' && hasItsName);
  },
  reader: () => reader,
  // Other programs have files named terrain.json too, and an added layer's image may have any name.
  isWorkingFile: (name, holds) =>
    holds(PLANE_FILES.manifest) &&
    holds(PLANE_FILES.original) &&
    (Object.values(PLANE_FILES).includes(name) || /\.png$/i.test(name)),
};
