// Names that the commands need before any of the work is loaded.
import { basename, dirname } from 'pathe';

export const MAP_MODES = ['SingleMissions', 'Multiplayer'] as const;

export type MapMode = (typeof MAP_MODES)[number];

/** The mode that a map folder's place gives it, if any. */
export function modeOfFolder(folder: string): MapMode | undefined {
  return MAP_MODES.find((mode) => mode.toLowerCase() === basename(dirname(folder)).toLowerCase());
}
