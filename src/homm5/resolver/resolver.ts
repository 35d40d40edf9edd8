// Turns the game's paths into files, for the editor and the command line alike.
import { dirname, join, normalize, relative } from 'pathe';
import { openArchive } from '../../formats/zip/archiveIndex';
import type { FormatInput } from '../../asset/format';
import { isRemoteReference } from '../../io/references';
import { findOwnRoots } from './dataRoots';
import { memberPrefix, type Mount, mountGameData } from './mounts';

export type ResolverInput = Pick<FormatInput, 'path' | 'files' | 'references' | 'diagnostics' | 'gameData' | 'task'>;

export interface GameFile {
  path: string;
  /** From the data root, without a leading slash. */
  gamePath: string;
}

export interface Copy extends GameFile {
  /** The folder or archive that holds it. */
  root: string;
  modifiedMs: number;
  /** It lies in the open file's own root, which comes before the game data however old it is. */
  isOwn: boolean;
}

/** The game path that an href's file part names, from the document at `from`. It may start with `../`. */
export function gamePathOf(name: string, from: string): string | undefined {
  const path = name.trim().replaceAll('\\', '/');
  if (path === '' || /[:\0]/.test(path) || isRemoteReference(path)) return undefined;
  return path.startsWith('/') ? normalize(path).slice(1) : join(dirname(from), path);
}

/** Looks in the open file's own root first, then in the game data, where the newest copy wins. Case is ignored. */
export class Resolver {
  private readonly winners = new Map<string, Promise<Copy | undefined>>();
  private mountedGameData?: Promise<Mount[]>;

  private constructor(
    private readonly input: ResolverInput,
    /** The open file. */
    readonly file: GameFile,
    readonly ownMounts: readonly Mount[],
  ) {}

  static async for(input: ResolverInput): Promise<Resolver> {
    const { path, files, references } = input;
    const roots = await findOwnRoots(files, path, (folder) => references.mayLeadTo(folder));
    const archive = roots.archive === undefined ? undefined : await openArchive(files, roots.archive);
    const mounts: Mount[] = roots.folders.map((root) => ({ root, archive }));
    if (mounts.length === 0) mounts.push({ root: dirname(path), isLoose: true });
    return new Resolver(input, { path, gamePath: relative(mounts[0].root, path) }, mounts);
  }

  /** Mounted on first use, so that a chain which its own root completes lists no archive. */
  gameMounts(): Promise<Mount[]> {
    const mountAll = async (): Promise<Mount[]> => {
      const byRoot = new Map<string, Mount>();
      for (const path of this.input.gameData) {
        for (const mount of await mountGameData(path, this.input)) byRoot.set(mount.root, mount);
      }
      for (const { root, isLoose } of this.ownMounts) if (!isLoose) byRoot.delete(root);
      return [...byRoot.values()];
    };
    return (this.mountedGameData ??= mountAll());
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
    const roots = [...this.ownMounts, ...(await this.gameMounts())].filter(holds).map(({ root }) => root);
    const root = roots.sort((first, second) => second.length - first.length).at(0);
    return { path, gamePath: root ? path.slice(root.length + 1) : relative(this.ownMounts[0].root, path) };
  }

  /** Every copy of a game path, the winner first. */
  async copies(gamePath: string): Promise<Copy[]> {
    if (gamePath.startsWith('../')) return [];
    const all = [...(await this.copiesIn(this.ownMounts, gamePath)), ...(await this.gameCopies(gamePath))];
    return all.filter(({ path }, index) => all.findIndex((copy) => copy.path === path) === index);
  }

  private async findWinner(gamePath: string): Promise<Copy | undefined> {
    return (await this.copiesIn(this.ownMounts, gamePath)).at(0) ?? (await this.gameCopies(gamePath)).at(0);
  }

  private async gameCopies(gamePath: string): Promise<Copy[]> {
    const copies = await this.copiesIn(await this.gameMounts(), gamePath);
    return copies.sort((first, second) => second.modifiedMs - first.modifiedMs);
  }

  private async copiesIn(mounts: readonly Mount[], gamePath: string): Promise<Copy[]> {
    const { files, references } = this.input;
    const copies: Copy[] = [];
    const isOwn = mounts === this.ownMounts;
    for (const mount of mounts) {
      const { root, archive } = mount;
      if (archive) {
        references.tried.add(archive.path);
        const member = archive.member(memberPrefix(mount) + gamePath);
        if (!member) continue;
        copies.push({ path: `${archive.path}/${member.name}`, gamePath, root, modifiedMs: member.modifiedMs, isOwn });
      } else {
        const path = await references.find(root, gamePath);
        const stat = path === undefined ? undefined : await files.stat(path);
        if (path !== undefined && stat) copies.push({ path, gamePath, root, modifiedMs: stat.modifiedMs, isOwn });
      }
    }
    return copies;
  }
}
