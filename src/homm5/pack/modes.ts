// What the commands need without loading the work of packing.
import { basename, dirname } from 'pathe';
import { countOf, formatBytes, formatCount } from '../../asset/description';
import type { Diagnostic } from '../../asset/diagnostics';

export const MAP_MODES = ['SingleMissions', 'Multiplayer'] as const;

export type MapMode = (typeof MAP_MODES)[number];

/** The mode that a map folder's place gives it, if any. */
export function modeOfFolder(folder: string): MapMode | undefined {
  return MAP_MODES.find((mode) => mode.toLowerCase() === basename(dirname(folder)).toLowerCase());
}

/** Members' names, against the archive that was replaced. */
export type Changes = Record<'added' | 'changed' | 'removed', string[]>;

export interface PackResult {
  /** Such as `Maps/Multiplayer/Duel`. */
  mapFolders: string[];
  memberCount: number;
  bytes: number;
  changes?: Changes;
  backup?: string;
  diagnostics: Diagnostic[];
}

export const isMapArchive = (path: string): boolean => /\.h5m$/i.test(path);

/** "Packed … into …: 12 files, 3 MB. Since the last one: 1 added." */
export function packSummary({ mapFolders, memberCount, bytes, changes }: PackResult, output: string): string {
  const what = isMapArchive(output) && mapFolders.length > 0 ? mapFolders.join(', ') : 'the mod';
  const counts = Object.entries(changes ?? {}).flatMap(([how, { length }]) =>
    length > 0 ? `${formatCount(length)} ${how}` : [],
  );
  const since = changes ? ` Since the archive that it replaces: ${counts.join(', ') || 'no change'}.` : '';
  return `Packed ${what} into ${output}: ${countOf(memberCount, 'file')}, ${formatBytes(bytes)}.${since}`;
}

export function changeLines({ changes }: PackResult): string[] {
  return Object.entries(changes ?? {}).flatMap(([how, names]) => names.map((name) => `${how.padEnd(8)} ${name}`));
}
