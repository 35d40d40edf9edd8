import type { Format } from '../../asset/format';
import { containerKind } from '../container/header';
import { reader } from './reader';

export const terrainFormat: Format = {
  id: 'homm5-terrain',
  label: 'HoMM5 terrain',
  kind: 'terrain',
  endings: ['GroundTerrain.bin'],
  matches(head, hasItsName) {
    const kind = containerKind(head);
    return kind === 'terrain' || (kind === 'unknown' && hasItsName);
  },
  reader: () => reader,
};
