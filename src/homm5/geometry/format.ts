import type { Format } from '../../asset/format';
import { containerKind } from '../container/header';
import { reader } from './reader';

export const geometryFormat: Format = {
  id: 'homm5-geometry',
  label: 'HoMM5 geometry',
  kind: 'mesh',
  countedAs: { key: 'geometryCount', label: 'Geometry files' },
  folders: ['bin/Geometries'],
  hasOwnRoots: true,
  matches(head, hasItsName) {
    const kind = containerKind(head);
    return kind === 'geometry' || (kind === 'unknown' && hasItsName);
  },
  reader: () => reader,
};
