// The names of a map's files, and of the files that their planes are exported to.
import type { Floor } from './terrain';

export const DESCRIPTOR_NAME = 'map.xdb';
export const TAG_NAME = 'map-tag.xdb';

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
