import { isAbsolute, join, normalize, relative } from 'pathe';
import { diskNow } from './disk';
import type { FileStat, FileSystem } from './fileSystem';
import { FolderListing } from './folderListing';
import { memoised } from './memoised';
import { childOf, folderOf, nameOf, routeBelow } from './paths';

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
  listing: FolderListing;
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
    const path = yield* this.respell(wanted, folder);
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

  /** Whether something is at `path` whose spelling need not be looked up, in a search that starts at `folder`. */
  protected abstract isSpeltRight(path: string, folder: string): Steps<boolean>;

  /** As the listings spell it, also on a disk that would take any letter case: callers compare paths as text. */
  private *respell(path: string, start: string): Steps<string | undefined> {
    if (path.length > MAX_PATH_LENGTH) return undefined;
    if (path === '.' || path.endsWith('/') || (yield* this.isSpeltRight(path, start))) return path;
    const folder = yield* this.respell(folderOf(path), start);
    if (folder === undefined) return undefined;
    const listed = (yield* ask('listing', folder))?.spell(nameOf(path));
    const spelt = childOf(folder, listed ?? nameOf(path));
    // No listing has a Windows short name, or what lies in a folder that may be entered but not read.
    return listed !== undefined || (yield* ask('stat', spelt)) ? spelt : undefined;
  }
}

/** Finds the files that one file refers to, trusting none of its names, and remembers where it looked. */
export class References extends ReferenceSearch {
  private readonly answers;

  constructor(files: FileSystem, confinedTo?: readonly string[]) {
    super(confinedTo);
    this.answers = {
      stat: (path: string) => files.stat(path),
      realPath: (path: string) => files.realPath(path),
      listing: memoised(async (folder) => new FolderListing(await files.list(folder))),
    };
  }

  /** The regular file that `name` leads to from `folder`, with either kind of slash and letter case ignored. */
  async find(folder: string, name: string): Promise<string | undefined> {
    const steps = this.search(folder, name);
    let step = steps.next();
    while (!step.done) step = steps.next(await this.answers[step.value[0]](step.value[1]).catch(() => undefined));
    return step.value;
  }

  /** A real path has the disk's letter case, and asking for it spares the listing of a game folder of thousands. */
  protected *isSpeltRight(path: string, folder: string): Steps<boolean> {
    if (!(yield* ask('stat', path))) return false;
    if (routeBelow(path, folder) !== undefined) return true;
    return (yield* ask('realPath', path))?.endsWith(routeBelow(folder, path) ?? path) ?? false;
  }
}

/** References on disk, for callers that cannot wait, such as an importer's `readDependency`. */
export class DiskReferences extends ReferenceSearch {
  private readonly answers;

  /** @param home The folder of the file that refers. It and those above it keep the spelling that they have here. */
  constructor(
    private readonly home: string,
    listing: (folder: string) => FolderListing,
    confinedTo?: readonly string[],
  ) {
    super(confinedTo);
    this.answers = { ...diskNow, listing };
  }

  find(folder: string, name: string): string | undefined {
    const steps = this.search(folder, name);
    let step = steps.next();
    while (!step.done) {
      let answer: unknown;
      try {
        answer = this.answers[step.value[0]](step.value[1]);
      } catch {
        // See ask().
      }
      step = steps.next(answer);
    }
    return step.value;
  }

  protected *isSpeltRight(path: string): Steps<boolean> {
    return routeBelow(path, this.home) !== undefined && (yield* ask('stat', path)) !== undefined;
  }
}
