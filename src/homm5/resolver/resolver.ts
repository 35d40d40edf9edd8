// Turns the game's paths into files, for the editor and the command line alike.
import { dirname, join, normalize } from 'pathe';
import { toDiagnostic } from '../../asset/diagnostics';
import type { FormatInput, OpenContext } from '../../asset/format';
import { openArchive } from '../../formats/zip/archiveIndex';
import { FolderListing, foldName } from '../../io/folderListing';
import { childOf, routeBelow, routeTo, upwardsFrom } from '../../io/paths';
import { isRemoteReference, referencesOf } from '../../io/references';
import { findOwnRoots, findRootsBelow } from './dataRoots';
import { CONFIG_NAME, listedRootsIn } from './listedRoots';
import { memberPrefix, type Mount, mountGameData } from './mounts';

export interface ResolverInput extends Pick<
  FormatInput,
  'path' | 'files' | 'references' | 'diagnostics' | 'gameData' | 'workspaceFolders' | 'task'
> {
  /** For the roots whose files the caller has listed: the path of each, by its folded game path. */
  listedFiles?: ReadonlyMap<string, ReadonlyMap<string, string>>;
}

export function resolverInput(path: string, context: OpenContext): ResolverInput {
  return { ...context, path, references: referencesOf(path, context), diagnostics: [] };
}

export interface GameFile {
  path: string;
  /** From the data root, without a leading slash. */
  gamePath: string;
}

export interface Copy extends GameFile {
  /** The folder or archive that holds it. */
  root: string;
  modifiedMs: number;
  /** It lies in one of the mod's own roots, which come before the game data however old it is. */
  isOwn: boolean;
}

/** The game path that an href's file part names, from the document at `from`. It may start with `../`. */
export function gamePathOf(name: string, from: string): string | undefined {
  const path = name.trim().replaceAll('\\', '/');
  if (path === '' || /[:\0]/.test(path) || isRemoteReference(path)) return undefined;
  const whole = path.startsWith('/') ? path.slice(1) : from.slice(0, from.lastIndexOf('/') + 1) + path;
  // A check meets a hundred thousand of these, and nearly all are normal already.
  if (!/(^|\/)\.{0,2}(\/|$)/.test(whole)) return whole;
  return path.startsWith('/') ? normalize(path).slice(1) : join(dirname(from), path);
}

/** The list in the nearest helio.json. One that is faulty is named, and roots are then found as without it. */
async function listedRootsFor({ path, files, references, diagnostics }: ResolverInput): Promise<string[] | undefined> {
  for (const folder of upwardsFrom(dirname(path))) {
    if (!references.mayLeadTo(folder)) break;
    if (!(await files.stat(childOf(folder, CONFIG_NAME)).catch(() => undefined))) continue;
    references.tried.add(childOf(folder, CONFIG_NAME));
    return listedRootsIn(files, folder).catch(
      (error: unknown) => void diagnostics.push({ ...toDiagnostic(error), severity: 'warning' }),
    );
  }
  return undefined;
}

/**
 * Looks in the open file's own root first, then in the mod's other roots, then in the game data, where the newest copy
 * wins. Roots that helio.json lists are searched in its order. Letter case is ignored.
 */
export class Resolver {
  private readonly winners = new Map<string, Promise<Copy | undefined>>();
  private readonly topListings = new Map<string, FolderListing>();
  private mountedMod?: Promise<readonly Mount[]>;
  private mountedGameData?: Promise<Mount[]>;

  private constructor(
    readonly input: ResolverInput,
    /** The open file. */
    readonly file: GameFile,
    readonly ownMounts: readonly Mount[],
    /** All of the mod's roots, where their order is given. */
    private readonly listedMounts?: readonly Mount[],
  ) {}

  static async for(input: ResolverInput): Promise<Resolver> {
    const { path, files, references } = input;
    const roots = await findOwnRoots(files, path, (folder) => references.mayLeadTo(folder));
    const archive = roots.archive === undefined ? undefined : await openArchive(files, roots.archive);
    const listed = archive ? undefined : (await listedRootsFor(input))?.map((root) => ({ root }));
    const holder = listed?.filter(({ root }) => routeBelow(root, path)).sort((a, b) => b.root.length - a.root.length);
    const mounts: Mount[] = holder?.length ? holder.slice(0, 1) : roots.folders.map((root) => ({ root, archive }));
    if (mounts.length === 0) mounts.push({ root: dirname(path), isLoose: true });
    const all = listed && (holder?.length ? listed : [...mounts, ...listed]);
    return new Resolver(input, { path, gamePath: routeTo(mounts[0].root, path) }, mounts, all);
  }

  /** For work on whole roots, which are searched in this order. */
  static inRoots(input: ResolverInput, mounts: readonly Mount[]): Resolver {
    return new Resolver(input, { path: input.path, gamePath: '' }, mounts.slice(0, 1), mounts);
  }

  get hasListedRoots(): boolean {
    return this.listedMounts !== undefined;
  }

  /** The file's own roots, and the others of its workspace folder. */
  modMounts(): Promise<readonly Mount[]> {
    const search = async (): Promise<Mount[]> => {
      const { files, workspaceFolders = [], gameData, path } = this.input;
      const top = workspaceFolders.find((folder) => routeBelow(folder, path) !== undefined);
      const isTaken = (root: string): boolean =>
        this.ownMounts.some((mount) => mount.root === root && !mount.isLoose) ||
        gameData.some((folder) => routeBelow(folder, root) !== undefined);
      const others = top === undefined ? [] : (await findRootsBelow(files, top)).filter((root) => !isTaken(root));
      return [...this.ownMounts, ...others.map((root) => ({ root }))];
    };
    return (this.mountedMod ??= this.listedMounts ? Promise.resolve(this.listedMounts) : search());
  }

  /** Mounted on first use, so that a chain which its own root completes lists no archive. */
  gameMounts(): Promise<Mount[]> {
    const mountAll = async (): Promise<Mount[]> => {
      const byRoot = new Map<string, Mount>();
      for (const path of this.input.gameData) {
        for (const mount of await mountGameData(path, this.input)) byRoot.set(mount.root, mount);
      }
      for (const { root, isLoose } of await this.modMounts()) if (!isLoose) byRoot.delete(root);
      return [...byRoot.values()];
    };
    return (this.mountedGameData ??= mountAll());
  }

  /** Every place that is searched. */
  async allMounts(): Promise<Mount[]> {
    const others = (await this.modMounts()).filter(({ root }) => !this.ownMounts.some((own) => own.root === root));
    return [this.ownMounts[0], ...others, ...(await this.gameMounts())];
  }

  /** @param name From the data root if it starts with a slash, else from the folder of `from`. */
  async find(name: string, from: GameFile = this.file): Promise<GameFile | undefined> {
    const gamePath = gamePathOf(name, from.gamePath);
    if (gamePath === undefined) return undefined;
    if (gamePath.startsWith('../')) {
      const path = await this.input.references.find(dirname(from.path), name);
      return path === undefined ? undefined : { path, gamePath };
    }
    const key = gamePath.toLowerCase();
    const winner = this.winners.get(key) ?? this.findWinner(gamePath);
    this.winners.set(key, winner);
    return winner;
  }

  /** The game file for a path that an earlier search gave. */
  async fileAt(path: string): Promise<GameFile> {
    this.input.references.tried.add(path);
    const holds = ({ root }: Mount): boolean => path.toLowerCase().startsWith(`${root.toLowerCase()}/`);
    // The innermost, because an archive may lie in a mounted folder.
    const roots = [...this.ownMounts, ...(await this.allMounts())].filter(holds).map(({ root }) => root);
    const root = roots.sort((first, second) => second.length - first.length).at(0);
    return { path, gamePath: root ? path.slice(root.length + 1) : routeTo(this.ownMounts[0].root, path) };
  }

  /** Every copy of a game path, the winner first. */
  async copies(gamePath: string): Promise<Copy[]> {
    if (gamePath.startsWith('../')) return [];
    const all = [
      ...(await this.copiesIn(await this.modMounts(), gamePath, true)),
      ...(await this.gameCopies(gamePath)),
    ];
    return all.filter(({ path }, index) => all.findIndex((copy) => copy.path === path) === index);
  }

  /** The newest first. */
  async gameCopies(gamePath: string): Promise<Copy[]> {
    const copies = await this.copiesIn(await this.gameMounts(), gamePath, false);
    return copies.sort((first, second) => second.modifiedMs - first.modifiedMs);
  }

  private async findWinner(gamePath: string): Promise<Copy | undefined> {
    // The other roots are searched for only when the own one lacks a file.
    const own = this.listedMounts ? undefined : (await this.copiesIn(this.ownMounts, gamePath, true, 1)).at(0);
    return (
      own ??
      (await this.copiesIn(await this.modMounts(), gamePath, true, 1)).at(0) ??
      (await this.gameCopies(gamePath)).at(0)
    );
  }

  private async copiesIn(mounts: readonly Mount[], gamePath: string, isOwn: boolean, most = Infinity): Promise<Copy[]> {
    const { files, references, listedFiles } = this.input;
    const copies: Copy[] = [];
    const [key, top] = [foldName(gamePath), gamePath.split('/', 1)[0]];
    for (const mount of mounts) {
      if (copies.length === most) break;
      const { root, archive } = mount;
      const listed = isOwn && listedFiles?.get(root);
      if (listed) {
        const path = listed.get(key);
        if (path !== undefined) copies.push({ path, gamePath, root, modifiedMs: 0, isOwn });
      } else if (archive) {
        references.tried.add(archive.path);
        const member = archive.member(memberPrefix(mount) + gamePath);
        if (!member) continue;
        copies.push({ path: `${archive.path}/${member.name}`, gamePath, root, modifiedMs: member.modifiedMs, isOwn });
      } else if (mount === this.ownMounts[0] || (await this.holdsAtTop(root, top))) {
        const path = await references.find(root, gamePath);
        const stat = path === undefined ? undefined : await files.stat(path);
        if (path !== undefined && stat) copies.push({ path, gamePath, root, modifiedMs: stat.modifiedMs, isOwn });
      }
    }
    return copies;
  }

  /** Most roots lack most paths, which one listing tells for all. */
  private async holdsAtTop(root: string, name: string): Promise<boolean> {
    const listing = this.topListings.get(root) ?? new FolderListing(await this.input.files.list(root).catch(() => []));
    this.topListings.set(root, listing);
    const holds = listing.spell(name) !== undefined;
    if (!holds) this.input.references.tried.add(childOf(root, name));
    return holds;
  }
}
