import { isAbsolute, join, normalize } from 'pathe';
import type { FileStat, FileSystem } from './fileSystem';
import { FolderListing } from './folderListing';
import { childOf, folderOf, isInside, nameOf, routeBelow } from './paths';

/** No file system takes a longer one, and the search for its letter case recurses once for each folder in it. */
const MAX_PATH_LENGTH = 4096;

/** A network share, a device namespace or a URL. Even asking whether one exists may send credentials away. */
export function isRemoteReference(name: string): boolean {
  return /^[\\/]{2}|^[\\/]\?\?[\\/]|^[a-z][a-z\d+.-]+:/i.test(name);
}

/** What a search asks about files. Each may throw: a place that we may not look at holds nothing for us. */
interface Answers {
  stat(path: string): FileStat | undefined;
  listing(folder: string): FolderListing;
  realPath(path: string): string;
}

/** Ends a search that needs an answer which must be waited for. */
class Unanswered extends Error {
  constructor(readonly answered: Promise<unknown>) {
    super();
  }
}

/** Finds the files that one file refers to, trusting none of its names, and remembers where it looked. */
export class ReferenceSearch {
  /** Every place that was tried, found or not: a change at any of them may change the result. */
  readonly tried = new Set<string>();

  /** @param confinedTo In Restricted Mode, the only folders that references may lead into. */
  constructor(
    private readonly answers: Answers,
    private readonly confinedTo?: readonly string[],
  ) {}

  /** Going by the path's text alone. */
  mayLeadTo(path: string): boolean {
    return this.confinedTo?.some((root) => isInside(root, path)) ?? true;
  }

  /** The regular file that `name` leads to from `folder`, with either kind of slash and letter case ignored. */
  findNow(folder: string, name: string): string | undefined {
    if (name === '' || name.includes('\0') || isRemoteReference(name)) return undefined;
    const wanted = isAbsolute(name) ? normalize(name) : join(folder, name);
    if (!this.mayLeadTo(wanted)) return undefined;
    this.tried.add(wanted);
    const path = this.respell(wanted, folder);
    if (path === undefined || this.ask('stat', path)?.type !== 'file' || !this.staysConfined(path)) return undefined;
    this.tried.add(path);
    return path;
  }

  private ask<Question extends keyof Answers>(
    question: Question,
    path: string,
  ): ReturnType<Answers[Question]> | undefined {
    try {
      return this.answers[question](path) as ReturnType<Answers[Question]>;
    } catch (error) {
      if (error instanceof Unanswered) throw error;
      return undefined;
    }
  }

  private staysConfined(path: string): boolean {
    const leadsInto = (folder: string): boolean => {
      const [root, target] = [this.ask('realPath', folder), this.ask('realPath', path)];
      return root !== undefined && target !== undefined && isInside(root, target);
    };
    return this.confinedTo?.some(leadsInto) ?? true;
  }

  /** A real path has the disk's letter case, and asking for it spares the listing of a game folder of thousands. */
  private isSpeltRight(path: string, start: string): boolean {
    if (!this.ask('stat', path)) return false;
    if (routeBelow(path, start) !== undefined) return true;
    return this.ask('realPath', path)?.endsWith(routeBelow(start, path) ?? path) ?? false;
  }

  /** As the listings spell it, also on a disk that would take any letter case: callers compare paths as text. */
  private respell(path: string, start: string): string | undefined {
    if (path.length > MAX_PATH_LENGTH) return undefined;
    if (path === '.' || path.endsWith('/') || this.isSpeltRight(path, start)) return path;
    const folder = this.respell(folderOf(path), start);
    if (folder === undefined) return undefined;
    const listed = this.ask('listing', folder)?.spell(nameOf(path));
    const spelt = childOf(folder, listed ?? nameOf(path));
    // No listing has a Windows short name, or what lies in a folder that may be entered but not read.
    return listed !== undefined || this.ask('stat', spelt) ? spelt : undefined;
  }
}

/** Gives what `fetch` has answered, and else starts it and throws `Unanswered`. A failure answers undefined. */
function remembered<Answer>(fetch: (path: string) => Promise<Answer>): (path: string) => Answer {
  const answers = new Map<string, Answer | Unanswered | undefined>();
  return (path) => {
    if (!answers.has(path)) {
      const keep = (answer?: Answer): unknown => answers.set(path, answer);
      answers.set(path, new Unanswered(fetch(path).then(keep, () => keep())));
    }
    const answer = answers.get(path);
    if (answer instanceof Unanswered) throw answer;
    return answer as Answer;
  };
}

/** The same search on any file system. It starts again each time that an answer has arrived. */
export class References extends ReferenceSearch {
  constructor(files: FileSystem, confinedTo?: readonly string[]) {
    super(
      {
        stat: remembered((path) => files.stat(path)),
        realPath: remembered((path) => files.realPath(path)),
        listing: remembered(async (folder) => new FolderListing(await files.list(folder))),
      },
      confinedTo,
    );
  }

  async find(folder: string, name: string): Promise<string | undefined> {
    for (;;) {
      try {
        return this.findNow(folder, name);
      } catch (error) {
        if (!(error instanceof Unanswered)) throw error;
        await error.answered;
      }
    }
  }
}

interface Surroundings {
  files: FileSystem;
  gameData: readonly string[];
  confinedTo?: readonly string[];
}

/** Even where references are confined, they may lead into the game's data and the file's own folder. */
export function referencesOf(path: string, { files, confinedTo, gameData }: Surroundings): References {
  return new References(files, confinedTo && [...confinedTo, ...gameData, folderOf(path)]);
}
