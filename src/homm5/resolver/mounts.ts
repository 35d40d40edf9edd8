import { join } from 'pathe';
import { type ArchiveIndex, openArchive } from '../../formats/zip/archiveIndex';
import { hasArchiveName } from '../../formats/zip/archiveNames';
import { type Diagnostic, toDiagnostic } from '../../asset/diagnostics';
import type { FileSystem } from '../../io/fileSystem';
import type { References } from '../../io/references';
import { listedRootsIn } from './listedRoots';
import { findRootsBelow, rootEvidence, subfolders } from './dataRoots';

/** A folder or an archive whose content is part of the game's one tree of files. */
export interface Mount {
  /** The folder, the archive, or a folder in the archive. */
  root: string;
  archive?: ArchiveIndex;
  /** The folder is no data root, but only holds the open file, so what lies below it is not searched. */
  isLoose?: boolean;
}

/** What the game mounts, by subfolder of its installation. */
const INSTALLED_ARCHIVES: Partial<Record<string, RegExp>> = {
  data: /\.pak$/i,
  // Hammers of Fate keeps its own beside the first game's.
  dataa1: /\.pak$/i,
  maps: /\.h5m$/i,
  usercampaigns: /\.h5c$/i,
  duelpresets: /\.h5p$/i,
  usermods: /\.(h5u|zip)$/i,
};

/** The part of a member's name that comes before its game path. */
export function memberPrefix({ root, archive }: Mount): string {
  return archive ? `${root}/`.slice(archive.path.length + 1) : '';
}

interface MountInput {
  files: FileSystem;
  references: References;
  diagnostics: Diagnostic[];
}

async function mountArchive(path: string, { files, references, diagnostics }: MountInput): Promise<Mount[]> {
  references.tried.add(path);
  try {
    return [{ root: path, archive: await openArchive(files, path) }];
  } catch (error) {
    diagnostics.push({ severity: 'warning', message: `${path} is left out. ${toDiagnostic(error).message}` });
    return [];
  }
}

async function mountFolder(root: string, input: MountInput): Promise<Mount[]> {
  const { files, references } = input;
  const archivesIn = async (folder: string, isWanted: (name: string) => boolean): Promise<Mount[]> => {
    references.tried.add(folder);
    const entries = await files.list(folder).catch(() => []);
    const names = entries.filter(({ name, type }) => type === 'file' && isWanted(name)).map(({ name }) => name);
    const mounts: Mount[] = [];
    for (const name of names.sort()) mounts.push(...(await mountArchive(join(folder, name), input)));
    return mounts;
  };
  const names = await subfolders(files, root);
  // An installation's loose files lie in data/. Its own bin/ and Maps/ hold the program and archives.
  const data = names.find((name) => name.toLowerCase() === 'data');
  const looseRoot = data && (await rootEvidence(files, root)) !== 'sure' ? join(root, data) : root;
  const expansion = names.filter((name) => name.toLowerCase() === 'dataa1').map((name) => join(root, name));
  const archives = await archivesIn(root, hasArchiveName);
  for (const folder of names) {
    const pattern = Object.hasOwn(INSTALLED_ARCHIVES, folder.toLowerCase()) && INSTALLED_ARCHIVES[folder.toLowerCase()];
    if (pattern) archives.push(...(await archivesIn(join(root, folder), (name) => pattern.test(name))));
  }
  // A large mod's folder holds several roots. What lies unpacked in an installation, the game does not read.
  const isInstallation = archives.some((mount) => mount.root.startsWith(`${root}/${data}/`));
  const listed = await listedRootsIn(files, root).catch(() => undefined);
  const below = listed ?? (isInstallation ? [] : await findRootsBelow(files, root));
  return [...[...new Set([looseRoot, ...expansion, ...below])].map((folder) => ({ root: folder })), ...archives];
}

/** One entry of the game data setting: an installation, its data folder, an unpacked root or a single archive. */
export async function mountGameData(path: string, input: MountInput): Promise<Mount[]> {
  const type = (await input.files.stat(path).catch(() => undefined))?.type;
  if (type === 'directory') return mountFolder(path, input);
  if (type === 'file') return mountArchive(path, input);
  input.references.tried.add(path);
  const message = `${path} is named as game data, but there is no such folder or archive.`;
  input.diagnostics.push({ severity: 'warning', message, needsGameData: true });
  return [];
}
