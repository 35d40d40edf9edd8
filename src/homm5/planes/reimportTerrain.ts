import { join } from 'pathe';
import { enclosingArchiveNames } from '../../formats/zip/archiveNames';
import { AssetError, type Diagnostic } from '../../asset/diagnostics';
import type { Floor } from '../terrain/terrain';
import { containerKind } from '../container/header';
import { floorOfName, PLANE_FILES } from '../terrain/format';
import { parseTerrain } from '../terrain/parse';
import { writeTerrain } from '../terrain/write';
import { digestOf } from '../../io/digest';
import { type FileSystem, readFile, throughLink, writeFile } from '../../io/fileSystem';
import { resolve } from '../../io/paths';
import { decodeText } from '../../io/text';
import { applyPlanes } from './applyPlanes';
import { keepBackup } from '../mod/backup';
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
const readIfThere = async (files: FileSystem, path: string): Promise<Uint8Array | undefined> =>
  (await files.stat(path)) && readFile(files, path);

/** The terrain that the folder was exported from. */
export async function exportedTerrainPath(files: FileSystem, folder: string): Promise<string> {
  return resolve(folder, (await readManifest(files, folder)).terrain);
}

/** Mistakes in naming the output, which not even `force` lets through. Gives what the output holds now. */
async function readOutput(files: FileSystem, output: string, floor: Floor): Promise<Uint8Array | undefined> {
  const refuse = (message: string): AssetError => new AssetError(message, { file: output });
  for (const name of enclosingArchiveNames(output)) {
    if ((await files.stat(name))?.type === 'file')
      throw refuse('Archives are read-only. Extract the map, reimport into the extracted terrain, then pack it.');
  }
  if ((floorOfName(output) ?? floor) !== floor)
    throw refuse(`The planes are of the ${floor}, but this is the other floor’s file.`);
  const previous = await readIfThere(files, output);
  if (previous?.length && containerKind(previous) !== 'terrain')
    throw refuse('This file is no terrain, so it is not replaced. Name a .bin file.');
  return previous;
}

export async function reimportTerrain(
  { folder, output, force }: ReimportRequest,
  files: FileSystem,
): Promise<ReimportResult> {
  const manifest = await readManifest(files, folder);
  const originalPath = join(folder, PLANE_FILES.original);
  const originalBytes = await readIfThere(files, originalPath);
  if (!originalBytes)
    throw new AssetError('The copy of the original terrain is missing. Export the planes again.', {
      file: originalPath,
    });
  if (await files.isSameFile(output, originalPath))
    throw new AssetError('Every reimport starts from this copy, so it cannot be the output.', { file: output });

  const diagnostics: Diagnostic[] = [];
  const original = parseTerrain(originalBytes, originalPath);
  const edited = await applyPlanes(files, folder, manifest, original, diagnostics);
  const bytes = writeTerrain(edited.terrain, originalBytes);
  const report = { changes: listChanges(original, edited), diagnostics };

  const previous = await readOutput(files, output, manifest.floor);
  if (previous && Buffer.compare(previous, bytes) === 0) return { ...report, outcome: 'unchanged' };
  const written = decodeText((await readIfThere(files, join(folder, PLANE_FILES.written))) ?? new Uint8Array());
  const isOurs = !previous || sha256(previous) === sha256(originalBytes) || written.includes(sha256(previous));
  if (!isOurs && !force) return { ...report, outcome: 'refused' };

  const backup = previous && (await keepBackup(files, output, previous));
  // Noted first: after a kill between the two writes, either version of the terrain is still known as ours.
  await writeFile(files, join(folder, PLANE_FILES.written), `${written}${sha256(bytes)}\n`);
  await writeFile(files, await throughLink(files, output), bytes);
  return { ...report, outcome: 'written', backup };
}
