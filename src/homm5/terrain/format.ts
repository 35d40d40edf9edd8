import type { Format } from '../../asset/format';
import { containerKind } from '../container/header';
import { reader } from './reader';
import type { Floor } from './terrain';

/** As the game's editor names them. */
export const TERRAIN_NAMES: Record<Floor, string> = {
  surface: 'GroundTerrain.bin',
  underground: 'UndergroundTerrain.bin',
};

/** The part of a terrain's name that tells its floor. Copies have more around it: `M5.1.UndergroundTerrain.bin`. */
export const FLOOR_IN_NAME = /(under)?ground(?=terrain[^/]*$)/i;

export function floorOfName(path: string): Floor | undefined {
  const match = FLOOR_IN_NAME.exec(path);
  return match ? (match[1] ? 'underground' : 'surface') : undefined;
}

/** Whether the file has exactly the name that the game's editor gives to a floor, or to this one. */
export function hasTerrainName(path: string, floor = floorOfName(path)): boolean {
  return floor !== undefined && `/${path}`.toLowerCase().endsWith(`/${TERRAIN_NAMES[floor].toLowerCase()}`);
}

/** In a folder of exported planes. */
export const PLANE_FILES = {
  manifest: 'terrain.json',
  /** The copy of the terrain that every reimport starts from. */
  original: 'original.bin',
  /** One hash a line: the terrains that reimports from this folder wrote, which a later one may replace. */
  written: 'reimported.sha256',
};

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
