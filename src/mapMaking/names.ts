// Names that the commands need before any of the work is loaded.
import { basename, dirname } from 'pathe';

/** Marks a folder of exported terrain planes. */
export const MANIFEST_NAME = 'terrain.json';

/** The copy of the terrain that every reimport starts from. */
export const ORIGINAL_NAME = 'original.bin';

export const MAP_MODES = ['SingleMissions', 'Multiplayer'] as const;

export type MapMode = (typeof MAP_MODES)[number];

/** The mode that a map folder's place gives it, if any. */
export function modeOfFolder(folder: string): MapMode | undefined {
  return MAP_MODES.find((mode) => mode.toLowerCase() === basename(dirname(folder)).toLowerCase());
}
