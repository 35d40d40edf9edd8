import { dirname, isAbsolute, join, normalize, parse, relative } from 'pathe';
import type { FileSystem } from './fileSystem';

export function isInside(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route !== '..' && !route.startsWith('../') && !isAbsolute(route);
}

/** A network share, a device namespace or a URL. Even asking whether one exists may send credentials away. */
export function isRemoteReference(name: string): boolean {
  return /^[\\/]{2}|^[\\/]\?\?[\\/]|^[a-z][a-z\d+.-]+:/i.test(name);
}

/** Finds the files that one file refers to, trusting none of its names, and remembers where it looked. */
export class References {
  /** Every place that was tried, found or not: a change at any of them may change the result. */
  readonly tried = new Set<string>();
  private readonly listings = new Map<string, Promise<Map<string, string>>>();

  /** @param confinedTo In Restricted Mode, the only folders that references may lead into. */
  constructor(
    private readonly files: FileSystem,
    private readonly confinedTo?: readonly string[],
  ) {}

  /** The regular file that `name` leads to from `folder`, with either kind of slash and letter case ignored. */
  async find(folder: string, name: string): Promise<string | undefined> {
    if (name === '' || name.includes('\0') || isRemoteReference(name)) return undefined;
    const wanted = isAbsolute(name) ? normalize(name) : join(folder, name);
    if (this.confinedTo && !this.confinedTo.some((root) => isInside(root, wanted))) return undefined;
    this.tried.add(wanted);
    const path = await this.respell(wanted);
    if (path === undefined || (await this.files.stat(path))?.type !== 'file') return undefined;
    if (!(await this.staysConfined(path))) return undefined;
    this.tried.add(path);
    return path;
  }

  private async staysConfined(path: string): Promise<boolean> {
    if (!this.confinedTo) return true;
    const target = await this.files.realPath(path);
    const roots = await Promise.allSettled(this.confinedTo.map((root) => this.files.realPath(root)));
    return roots.some((root) => root.status === 'fulfilled' && isInside(root.value, target));
  }

  private async respell(path: string): Promise<string | undefined> {
    if (await this.files.stat(path).catch(() => undefined)) return path;
    const parent = dirname(path);
    const folder = parent === path || parent === '.' ? undefined : await this.respell(parent);
    const name = folder === undefined ? undefined : (await this.namesIn(folder)).get(parse(path).base.toLowerCase());
    return folder === undefined || name === undefined ? undefined : join(folder, name);
  }

  private namesIn(folder: string): Promise<Map<string, string>> {
    let names = this.listings.get(folder);
    if (!names) {
      names = this.files.list(folder).then(
        (entries) => new Map(entries.map(({ name }) => [name.toLowerCase(), name])),
        () => new Map<string, string>(), // A folder that we may not read holds nothing for us.
      );
      this.listings.set(folder, names);
    }
    return names;
  }
}
