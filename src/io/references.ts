import { dirname, isAbsolute, join, normalize, parse, relative } from 'pathe';
import { diskNow } from './disk';
import type { DirectoryEntry, FileStat, FileSystem } from './fileSystem';

/** No file system takes a longer one, and the search for its letter case recurses once for each folder in it. */
const MAX_PATH_LENGTH = 4096;

export function isInside(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route !== '..' && !route.startsWith('../') && !isAbsolute(route);
}

/** A network share, a device namespace or a URL. Even asking whether one exists may send credentials away. */
export function isRemoteReference(name: string): boolean {
  return /^[\\/]{2}|^[\\/]\?\?[\\/]|^[a-z][a-z\d+.-]+:/i.test(name);
}

interface Answers {
  stat: FileStat | undefined;
  list: DirectoryEntry[];
  realPath: string;
}

/** The search is written once, as steps that ask about files, and is run either at once or asynchronously. */
type Steps<Result> = Generator<[question: keyof Answers, path: string], Result, unknown>;

/** A place that we may not look at holds nothing for us, so a failed question has the answer undefined. */
function* ask<Question extends keyof Answers>(question: Question, path: string): Steps<Answers[Question] | undefined> {
  return (yield [question, path]) as Answers[Question] | undefined;
}

abstract class ReferenceSearch {
  /** Every place that was tried, found or not: a change at any of them may change the result. */
  readonly tried = new Set<string>();
  private readonly listings = new Map<string, Map<string, string>>();

  /** @param confinedTo In Restricted Mode, the only folders that references may lead into. */
  constructor(private readonly confinedTo?: readonly string[]) {}

  /** Going by the path's text alone. */
  mayLeadTo(path: string): boolean {
    return this.confinedTo?.some((root) => isInside(root, path)) ?? true;
  }

  protected *search(folder: string, name: string): Steps<string | undefined> {
    if (name === '' || name.includes('\0') || isRemoteReference(name)) return undefined;
    const wanted = isAbsolute(name) ? normalize(name) : join(folder, name);
    if (!this.mayLeadTo(wanted)) return undefined;
    this.tried.add(wanted);
    const path = yield* this.respell(wanted);
    if (path === undefined || (yield* ask('stat', path))?.type !== 'file') return undefined;
    if (!(yield* this.staysConfined(path))) return undefined;
    this.tried.add(path);
    return path;
  }

  private *staysConfined(path: string): Steps<boolean> {
    if (!this.confinedTo) return true;
    const target = yield* ask('realPath', path);
    for (const folder of this.confinedTo) {
      const root = yield* ask('realPath', folder);
      if (root !== undefined && target !== undefined && isInside(root, target)) return true;
    }
    return false;
  }

  private *respell(path: string): Steps<string | undefined> {
    if (path.length > MAX_PATH_LENGTH) return undefined;
    if (yield* ask('stat', path)) return path;
    const parent = dirname(path);
    const folder = parent === path || parent === '.' ? undefined : yield* this.respell(parent);
    if (folder === undefined) return undefined;
    const names =
      this.listings.get(folder) ?? new Map((yield* ask('list', folder))?.map(({ name }) => [name.toLowerCase(), name]));
    this.listings.set(folder, names);
    const name = names.get(parse(path).base.toLowerCase());
    return name === undefined ? undefined : join(folder, name);
  }
}

/** Finds the files that one file refers to, trusting none of its names, and remembers where it looked. */
export class References extends ReferenceSearch {
  constructor(
    private readonly files: FileSystem,
    confinedTo?: readonly string[],
  ) {
    super(confinedTo);
  }

  /** The regular file that `name` leads to from `folder`, with either kind of slash and letter case ignored. */
  async find(folder: string, name: string): Promise<string | undefined> {
    const steps = this.search(folder, name);
    let step = steps.next();
    while (!step.done) step = steps.next(await this.files[step.value[0]](step.value[1]).catch(() => undefined));
    return step.value;
  }
}

/** References on disk, for callers that cannot wait, such as an importer's `readDependency`. */
export class DiskReferences extends ReferenceSearch {
  find(folder: string, name: string): string | undefined {
    const steps = this.search(folder, name);
    let step = steps.next();
    while (!step.done) {
      let answer: unknown;
      try {
        answer = diskNow[step.value[0]](step.value[1]);
      } catch {
        // See ask().
      }
      step = steps.next(answer);
    }
    return step.value;
  }
}
