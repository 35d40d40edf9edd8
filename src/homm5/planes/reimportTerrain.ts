import { join } from 'pathe';
import { enclosingArchiveNames } from '../../formats/zip/archiveNames';
import { AssetError, type Diagnostic } from '../../asset/diagnostics';
import type { Floor } from '../terrain/terrain';
import { containerKind } from '../container/header';
import { floorOfName, PLANE_FILES } from '../terrain/names';
import { parseTerrain, tilePathsIn } from '../terrain/parse';
import { writeTerrain } from '../terrain/write';
import { digestOf } from '../../io/digest';
import { type FileSystem, readFile, throughLink, writeFile } from '../../io/fileSystem';
import { decodeText } from '../../io/text';
import { PLANE_NAMES } from './planes';
import { applyPlanes } from './applyPlanes';
import { keepBackup } from '../mod/backup';
import { listChanges, type PlaneChange } from './changes';
import { readManifest } from './manifest';
import { updateTileList } from './updateTileList';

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

interface Painted {
  floor: Floor;
  bytes: Uint8Array;
  report: Pick<ReimportResult, 'changes' | 'diagnostics'>;
  /** The hashes of what reimports from the folder wrote. */
  written: string;
  /** Whether a terrain is the original, or one of those. */
  isKnown: (bytes: Uint8Array) => boolean;
}

const sha256 = (bytes: Uint8Array): string => digestOf(bytes).sha256;
const readIfThere = async (files: FileSystem, path: string): Promise<Uint8Array | undefined> =>
  (await files.stat(path)) && readFile(files, path);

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

/** The terrain that the images stand for now. */
async function paintedTerrain(files: FileSystem, folder: string): Promise<Painted> {
  const manifest = await readManifest(files, folder);
  const file = join(folder, PLANE_FILES.original);
  const originalBytes = await readIfThere(files, file);
  if (!originalBytes)
    throw new AssetError('The copy of the original terrain is missing. Export the planes again.', { file });
  const diagnostics: Diagnostic[] = [];
  const original = parseTerrain(originalBytes, file);
  const edited = await applyPlanes(files, folder, manifest, original, diagnostics);
  const written = decodeText((await readIfThere(files, join(folder, PLANE_FILES.written))) ?? new Uint8Array());
  return {
    floor: manifest.floor,
    bytes: writeTerrain(edited.terrain, originalBytes),
    report: { changes: listChanges(original, edited), diagnostics },
    written,
    isKnown: (bytes) => sha256(bytes) === sha256(originalBytes) || written.includes(sha256(bytes)),
  };
}

export async function reimportTerrain(
  { folder, output, force }: ReimportRequest,
  files: FileSystem,
): Promise<ReimportResult> {
  if (await files.isSameFile(output, join(folder, PLANE_FILES.original)))
    throw new AssetError('Every reimport starts from this copy, so it cannot be the output.', { file: output });
  const { floor, bytes, report, written, isKnown } = await paintedTerrain(files, folder);
  const previous = await readOutput(files, output, floor);
  if (previous && Buffer.compare(previous, bytes) === 0) return { ...report, outcome: 'unchanged' };
  if (previous && !isKnown(previous) && !force) return { ...report, outcome: 'refused' };

  const backup = previous && (await keepBackup(files, output, previous));
  // Noted first: after a kill between the two writes, either version of the terrain is still known as ours.
  await writeFile(files, join(folder, PLANE_FILES.written), `${written}${sha256(bytes)}\n`);
  await writeFile(files, await throughLink(files, output), bytes);
  report.diagnostics.push(...(await updateTileList(files, output, previous ? tilePathsIn(previous) : [])));
  return { ...report, outcome: 'written', backup };
}

/**
 * The files in a folder that an export of planes owns, and whether they hold paint that no reimport has written.
 * Undefined for a folder without planes.
 */
export async function planeFilesOf(
  files: FileSystem,
  folder: string,
): Promise<{ names: string[]; isPainted: boolean } | undefined> {
  const manifest =
    (await files.stat(join(folder, PLANE_FILES.original))) &&
    (await readManifest(files, folder).catch(() => undefined));
  if (!manifest) return undefined;
  const images = [...PLANE_NAMES.map((name) => `${name}.png`), ...manifest.layers.map(({ image }) => image)];
  // Images that a reimport would refuse have been painted too.
  const isPainted = await paintedTerrain(files, folder).then(
    ({ bytes, isKnown }) => !isKnown(bytes),
    () => true,
  );
  return { names: [...Object.values(PLANE_FILES), ...images], isPainted };
}
