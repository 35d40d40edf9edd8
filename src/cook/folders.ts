import { listOnDisk, statOnDisk } from '../io/disk';
import type { DirectoryEntry, FileStat } from '../io/fileSystem';
import { FolderListing } from '../io/folderListing';
import { memoised } from '../io/memoised';
import { childOf, folderOf, nameOf, withoutExtension } from '../io/paths';
import { isStagedName } from '../io/staging';
import { META_EXTENSION } from './meta';

/** Undefined also where we may not look. That fault is reported by whoever goes on to read the file. */
export function statIfAllowed(path: string): FileStat | undefined {
  try {
    return statOnDisk(path);
  } catch {
    return undefined;
  }
}

/** Folder listings, each read once. They answer "is it there" without a system call for each file. */
export class Folders {
  /** Why a folder could not be listed. It then counts as empty. */
  readonly failures = new Map<string, unknown>();

  readonly listing = memoised((folder) => {
    try {
      return new FolderListing(listOnDisk(folder));
    } catch (error) {
      this.failures.set(folder, error);
      return new FolderListing([]);
    }
  });

  private readonly speltFolder: (folder: string) => string = memoised((folder) => this.spelt(folder));
  private readonly names = (folder: string): string[] => [...this.entries(folder).keys()];
  private readonly temporaryNames = memoised((folder) => this.names(folder).filter((name) => name.endsWith('.tmp')));
  private readonly outputsByStem = memoised((folder) => {
    const outputs = new Map<string, string[]>();
    for (const name of this.names(folder).filter((candidate) => candidate.endsWith(META_EXTENSION))) {
      const output = childOf(folder, withoutExtension(name));
      outputs.set(withoutExtension(output), [...(outputs.get(withoutExtension(output)) ?? []), output]);
    }
    return outputs;
  });

  entries(folder: string): ReadonlyMap<string, DirectoryEntry> {
    return this.listing(folder).entries;
  }

  entryAt(path: string): DirectoryEntry | undefined {
    return this.entries(folderOf(path)).get(nameOf(path));
  }

  hasFile(path: string): boolean {
    return this.entryAt(path)?.type === 'file';
  }

  /** The path with its last step as the listing spells it. */
  listedPath(path: string): string | undefined {
    const name = this.listing(folderOf(path)).spell(nameOf(path));
    return name === undefined ? undefined : childOf(folderOf(path), name);
  }

  /** The path in the letter case that the disk has, where the disk takes any. Paths are compared as text. */
  spelt(path: string): string {
    const [name, parent] = [nameOf(path), folderOf(path)];
    if (name === '' || parent === path || parent === '.') return path;
    const folder = this.speltFolder(parent);
    const listed = this.listing(folder).spell(name) ?? name;
    if (listed === name && folder === parent) return path;
    return childOf(folder, listed === name || statIfAllowed(childOf(folder, name)) ? listed : name);
  }

  /** What a killed cook left on its way to `path`. */
  leftoversOf(path: string): string[] {
    const folder = folderOf(path);
    return this.temporaryNames(folder)
      .filter((name) => isStagedName(name, nameOf(path)))
      .map((name) => childOf(folder, name));
  }

  /** The paths of any extension with this stem that have a `.meta`. */
  outputsWithStem(stem: string): string[] {
    return this.outputsByStem(folderOf(stem)).get(stem) ?? [];
  }
}
