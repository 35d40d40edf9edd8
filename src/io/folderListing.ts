import type { DirectoryEntry } from './fileSystem';

/** Names that fold alike are one file on macOS, and if they differ only in letter case on Windows too. */
export function foldName(name: string): string {
  return name.normalize().toLowerCase();
}

/** A folder's entries, by their names as the disk spells them. */
export class FolderListing {
  readonly entries = new Map<string, DirectoryEntry>();
  private byFoldedName?: Map<string, string>;

  constructor(entries: readonly DirectoryEntry[]) {
    for (const entry of entries) this.entries.set(entry.name, entry);
  }

  /** The entry's name that is exactly `name`, or else that folds like it. */
  spell(name: string): string | undefined {
    if (this.entries.has(name)) return name;
    this.byFoldedName ??= new Map([...this.entries.keys()].map((spelt) => [foldName(spelt), spelt]));
    return this.byFoldedName.get(foldName(name));
  }
}
