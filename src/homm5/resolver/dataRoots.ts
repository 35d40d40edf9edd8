// Which folder the paths that start with a slash are counted from. Nothing marks it, so its subfolders are the evidence.
import { basename, dirname, join } from 'pathe';
import { hasArchiveName } from '../../formats/zip/archiveNames';
import type { FileSystem } from '../../io/fileSystem';
import { childOf, isSkippedName } from '../../io/paths';

/** These occur at a data root and hardly anywhere else. */
const SURE_SIGNS = /^(mapobjects|_\(model\))$/i;
/** These also occur deeper, as in `Effects/_(Effect)/Characters`. */
const HINTS = /^(maps|textures|characters|effects|arenas|gamemechanics|usercampaigns|ui|text)$/i;
/** These lie at the top too, but so often deeper or in other projects that they count only in a search from above. */
const WEAK_HINTS = /^(sounds|lights|cameras|campaigns|dialogscenes|scenes|cutscenes|rmg|_\(.*\))$/i;
const BINARY_FOLDERS = /^(geometries|aigeometries|skeletons|animations)$/i;

/** A search from above looks at this many folders, this far down. */
const MAX_SEARCHED_FOLDERS = 5000;
const MAX_ROOT_DEPTH = 4;

/** Whether a folder of this name lies at the top of a data root. */
const isTopFolder = (name: string): boolean => [SURE_SIGNS, HINTS, /^bin$/i].some((sign) => sign.test(name));

export const isDataFolder = (name: string): boolean => isTopFolder(name) || WEAK_HINTS.test(name);

export async function subfolders(files: FileSystem, folder: string): Promise<string[]> {
  const entries = await files.list(folder).catch(() => []);
  return entries.filter(({ type }) => type === 'directory').map(({ name }) => name);
}

export async function rootEvidence(files: FileSystem, folder: string): Promise<'sure' | 'hint' | undefined> {
  const names = await subfolders(files, folder);
  const bin = names.find((name) => name.toLowerCase() === 'bin');
  if (bin && (await subfolders(files, join(folder, bin))).some((name) => BINARY_FOLDERS.test(name))) return 'sure';
  if (names.some((name) => SURE_SIGNS.test(name))) return basename(folder).startsWith('_(') ? 'hint' : 'sure';
  return names.some((name) => HINTS.test(name)) ? 'hint' : undefined;
}

export interface OwnRoots {
  /** The likeliest first. Empty for a loose file. */
  folders: string[];
  /** The archive that they lie in, which is one of them. */
  archive?: string;
}

/** The folders above `path` that may be its data root. The search stops at a sure one, or at the file's archive. */
export async function findOwnRoots(
  files: FileSystem,
  path: string,
  mayLook: (folder: string) => boolean,
): Promise<OwnRoots> {
  const above: string[] = [];
  let archive: string | undefined;
  for (let folder = dirname(path); !archive && dirname(folder) !== folder; folder = dirname(folder)) {
    if (hasArchiveName(folder) && (await files.stat(folder))?.type === 'file') archive = folder;
    above.push(folder);
  }
  // Most archives are a root, which the path alone shows. That spares building the folders of a large one.
  const top = archive && path.slice(archive.length + 1).split('/')[0];
  if (archive && top && isTopFolder(top)) return { folders: [archive], archive };
  const hinted: string[] = [];
  for (const folder of archive ? above : above.filter(mayLook)) {
    const evidence = folder === archive ? 'sure' : await rootEvidence(files, folder);
    if (evidence === 'hint') hinted.push(folder);
    if (evidence !== 'sure') continue;
    // An archive that only wraps a mod's folder is not its root.
    const isWrapper = folder === archive && hinted.length > 0 && !(await rootEvidence(files, folder));
    return { folders: isWrapper ? [...hinted, folder] : [folder, ...hinted], archive };
  }
  // `Textures` may hold a folder `UI`, and a map its own `Textures`. Neither is a root for that.
  const isLikely = (folder: string): boolean =>
    !isTopFolder(basename(folder)) && isTopFolder(path.slice(folder.length + 1).split('/')[0]);
  return { folders: [...hinted.filter(isLikely), ...hinted.filter((folder) => !isLikely(folder))] };
}

/** The data roots at or below `top`, by path. */
export async function findRootsBelow(files: FileSystem, top: string): Promise<string[]> {
  const roots: string[] = [];
  const queue = [{ folder: top, depth: 0 }];
  for (const { folder, depth } of queue) {
    const entries = await files.list(folder).catch(() => []);
    const names = entries.flatMap(({ name, type, isLink }) => (type === 'directory' && !isLink ? name : []));
    const evidence = names.some(isTopFolder) ? await rootEvidence(files, folder) : undefined;
    if (evidence || names.some((name) => WEAK_HINTS.test(name))) roots.push(folder);
    if (evidence === 'sure' || depth === MAX_ROOT_DEPTH) continue;
    for (const name of names) {
      if (queue.length < MAX_SEARCHED_FOLDERS && !isDataFolder(name) && !isSkippedName(name))
        queue.push({ folder: childOf(folder, name), depth: depth + 1 });
    }
  }
  return roots.sort();
}

/**
 * The roots that a folder which the user named stands for: the one that it is a part of, or those at and below it.
 * @param own The root of a file in that folder. A mere hint may point to a home folder that holds one named Maps.
 */
export async function rootsAt(files: FileSystem, folder: string, own: string): Promise<string[]> {
  const isPart = isDataFolder(folder.slice(own.length + 1).split('/')[0]);
  const isSure = isPart && (isDataFolder(basename(folder)) || (await rootEvidence(files, own)) === 'sure');
  return isSure ? [own] : findRootsBelow(files, folder);
}
