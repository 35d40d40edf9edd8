import { join } from 'pathe';
import { enclosingArchiveOnDisk } from '../../formats/zip/onDisk';
import { AssetError, type Diagnostic } from '../../asset/diagnostics';
import type { Floor } from '../../asset/terrain';
import { containerKind } from '../container/header';
import { floorByName, parseTerrain } from '../terrain/parse';
import { ORIGINAL_NAME, WRITTEN_NAME } from '../terrain/planeFolder';
import { writeTerrain } from '../terrain/write';
import { digestOf } from '../../io/digest';
import { disk, readOnDisk, statOnDisk } from '../../io/disk';
import { throughLink, writeFile } from '../../io/fileSystem';
import { resolve } from '../../io/paths';
import { decodeText } from '../../io/text';
import { applyPlanes } from './applyPlanes';
import { keepBackup } from './backup';
import { listChanges, type PlaneChange } from './changes';
import { readManifest } from './manifest';

export interface ReimportRequest {
  folder: string;
  output: string;
  /** Replace a terrain that something else has changed. */
  force?: boolean;
}

export interface ReimportResult {
  /** `refused`: something else changed the output since the export, and it was left alone. */
  outcome: 'written' | 'unchanged' | 'refused';
  /** Against the original. */
  changes: PlaneChange[];
  backup?: string;
  diagnostics: Diagnostic[];
}

const sha256 = (bytes: Uint8Array): string => digestOf(bytes).sha256;
const readIfThere = (path: string): Uint8Array | undefined => statOnDisk(path) && readOnDisk(path);

/** The terrain that the folder was exported from. */
export function exportedTerrainPath(folder: string): string {
  return resolve(folder, readManifest(folder).terrain);
}

/** Mistakes in naming the output, which not even `force` lets through. Gives what the output holds now. */
function readOutput(output: string, floor: Floor): Uint8Array | undefined {
  const refuse = (message: string): AssetError => new AssetError(message, { file: output });
  if (enclosingArchiveOnDisk(output) !== undefined) {
    throw refuse('Archives are read-only. Extract the map, reimport into the extracted terrain, then pack it.');
  }
  if ((floorByName(output) ?? floor) !== floor)
    throw refuse(`The planes are of the ${floor}, but this is the other floor’s file.`);
  const previous = readIfThere(output);
  if (previous?.length && containerKind(previous) !== 'terrain')
    throw refuse('This file is no terrain, so it is not replaced. Name a .bin file.');
  return previous;
}

export async function reimportTerrain({ folder, output, force }: ReimportRequest): Promise<ReimportResult> {
  const manifest = readManifest(folder);
  const originalPath = join(folder, ORIGINAL_NAME);
  const originalBytes = readIfThere(originalPath);
  if (!originalBytes)
    throw new AssetError('The copy of the original terrain is missing. Export the planes again.', {
      file: originalPath,
    });
  if (await disk.isSameFile(output, originalPath))
    throw new AssetError('Every reimport starts from this copy, so it cannot be the output.', { file: output });

  const diagnostics: Diagnostic[] = [];
  const original = parseTerrain(originalBytes, originalPath);
  const edited = applyPlanes(folder, manifest, original, diagnostics);
  const bytes = writeTerrain(edited.terrain, originalBytes);
  const report = { changes: listChanges(original, edited), diagnostics };

  const previous = readOutput(output, manifest.floor);
  if (previous && Buffer.compare(previous, bytes) === 0) return { ...report, outcome: 'unchanged' };
  const written = decodeText(readIfThere(join(folder, WRITTEN_NAME)) ?? new Uint8Array());
  const isOurs = !previous || sha256(previous) === sha256(originalBytes) || written.includes(sha256(previous));
  if (!isOurs && !force) return { ...report, outcome: 'refused' };

  const backup = previous && (await keepBackup(output, previous));
  // Noted first: after a kill between the two writes, either version of the terrain is still known as ours.
  await writeFile(disk, join(folder, WRITTEN_NAME), `${written}${sha256(bytes)}\n`);
  await writeFile(disk, await throughLink(disk, output), bytes);
  return { ...report, outcome: 'written', backup };
}
