import type { Environment } from '../asset/format';
import { diskNow } from '../io/disk';
import { memoised } from '../io/memoised';
import { childOf, folderOf, isInside, nameOf } from '../io/paths';
import { ReferenceSearch } from '../io/references';
import { PROJECT_MARKS, projectOf } from '../io/project';
import type { Folders } from './folders';

/** Where a file may lead cooking: anywhere, or in Restricted Mode into the workspace and its own folder tree. */
export class Access {
  private readonly referencesIn = memoised(
    (folder) =>
      new ReferenceSearch(
        { ...diskNow, listing: this.folders.listing },
        this.confinedTo && [...this.confinedTo, folder],
      ),
  );

  /** With links followed, as far as the path exists. */
  private readonly realPath = memoised((path): string => {
    try {
      return diskNow.realPath(path);
    } catch {
      const parent = folderOf(path);
      return parent === path ? path : childOf(this.realPath(parent), nameOf(path));
    }
  });

  private readonly confinedTo?: readonly string[];

  constructor(
    private readonly folders: Folders,
    private readonly environment: Partial<Environment>,
  ) {
    this.confinedTo = environment.confinedTo;
  }

  /** Whether a cook may copy from, or write beside, a path that `file` gave us. It may also in `namedRoot`. */
  isInProjectOf(file: string, path: string, namedRoot?: string): boolean {
    const isTop = (folder: string): boolean =>
      PROJECT_MARKS.some((name) => this.folders.entries(folder).has(name)) ||
      !!this.environment.workspaceFolders?.includes(folder);
    const holds = (root: string): boolean => isInside(root, path) && isInside(this.realPath(root), this.realPath(path));
    return holds(projectOf(file, isTop)) || (namedRoot !== undefined && holds(namedRoot));
  }

  referencesOf(file: string): ReferenceSearch {
    return this.referencesIn(folderOf(file));
  }

  /** Whether a file in the folder `from` may lead us into `folder`. */
  allowsFolder(from: string, folder: string): boolean {
    if (!this.confinedTo) return true;
    const roots = [...this.confinedTo, from];
    // The text first, so that the disk is not asked about a place outside.
    if (!roots.some((root) => isInside(root, folder))) return false;
    return roots.some((root) => isInside(this.realPath(root), this.realPath(folder)));
  }

  /** Whether a file's path that `file` gave us may be read or written. */
  allows(file: string, path: string): boolean {
    if (!this.confinedTo) return true;
    if (!this.allowsFolder(folderOf(file), folderOf(path))) return false;
    return !this.folders.entryAt(path)?.isLink || this.allowsFolder(folderOf(file), path);
  }

  /** Whether a file that we came across may be read: it is no link that leads out. */
  allowsReading(file: string): boolean {
    return this.allows(file, file);
  }
}
