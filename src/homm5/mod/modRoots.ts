// Tells the user's mod from the game.
import type { OpenContext } from '../../asset/format';
import { enclosingArchiveNames } from '../../formats/zip/archiveNames';
import { childOf, routeBelow } from '../../io/paths';
import { rootEvidence, rootsAt, subfolders } from '../resolver/dataRoots';
import { listedRootsIn } from '../resolver/listedRoots';
import { Resolver, resolverInput } from '../resolver/resolver';

/** Whether a file lies in an archive or in the game's folder, where nothing is ever written. */
export async function belongsToGame(path: string, context: OpenContext, mod?: string): Promise<boolean> {
  const { files, gameData } = context;
  for (const name of enclosingArchiveNames(path)) if ((await files.stat(name))?.type === 'file') return true;
  const resolver = await Resolver.for(resolverInput(path, context));
  const { root } = resolver.ownMounts[0];
  if ((await files.stat(childOf(root, 'data.pak'))) || (await files.stat(childOf(root, 'data/data.pak')))) return true;
  if (mod !== undefined && routeBelow(mod, path) !== undefined) return false;
  return (
    !resolver.hasListedRoots &&
    gameData.some((folder) => routeBelow(folder.toLowerCase(), path.toLowerCase()) !== undefined)
  );
}

/** The user's own data roots at or below these folders, in order, or else those that the folders lie in. */
export async function modRoots(folders: string[], context: OpenContext): Promise<string[]> {
  const roots: string[] = [];
  for (const folder of folders) {
    const [own] = (await Resolver.for(resolverInput(`${folder}/_`, context))).ownMounts;
    for (const root of (await listedRootsIn(context.files, folder)) ?? (await rootsAt(context.files, folder, own.root)))
      if (!(await belongsToGame(`${root}/_`, context))) roots.push(root);
  }
  return roots;
}

/** Where the game looks for mods, if an installation is among the game data. */
export async function userModsFolder(_: undefined, { files, gameData }: OpenContext): Promise<string | undefined> {
  for (const folder of gameData.map((path) => path.replace(/\/data$/i, ''))) {
    const names = await subfolders(files, folder);
    const spelt = (wanted: string): string | undefined => names.find((one) => one.toLowerCase() === wanted);
    if (spelt('data')) return `${folder}/${spelt('usermods') ?? 'UserMODs'}`;
  }
  return undefined;
}

/** The mod whose top is one of these folders, or that one lies in. Roots further down could be anybody's. */
export async function modAround(folders: string[], context: OpenContext): Promise<string | undefined> {
  for (const folder of folders) {
    const { root } = (await Resolver.for(resolverInput(`${folder}/_`, context))).ownMounts[0];
    const isRoot = (await rootEvidence(context.files, root)) === 'sure';
    const mod = (await listedRootsIn(context.files, folder))?.at(0) ?? (isRoot ? root : undefined);
    if (mod !== undefined && !(await belongsToGame(`${mod}/_`, context))) return mod;
  }
  return undefined;
}

/** Where new files are suggested. An artist's folder that merely holds one named `textures` comes last. */
export async function likeliestMod(folders: string[], context: OpenContext): Promise<string | undefined> {
  const roots = await modRoots(folders, context);
  for (const root of roots) if ((await rootEvidence(context.files, root)) === 'sure') return root;
  return roots.at(0);
}
