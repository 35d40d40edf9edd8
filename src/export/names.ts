import { formatNamed } from '../catalog/identify';
import type { DirectoryEntry } from '../io/fileSystem';
import { foldName } from '../io/folderListing';
import { withoutExtension } from '../io/paths';

/** Names that would cook to one output, as `a.png` and `a.ppm` would, have one key. */
export const nameKey = (name: string): string => {
  const kind = formatNamed(name)?.kind;
  return foldName(kind ? `${withoutExtension(name)}/${kind}` : name);
};

/** For a new file among `entries`: it replaces none of them, and leaves each cookable. */
export function suggestedName(entries: readonly DirectoryEntry[], stem: string, extension: string): string {
  const taken = new Set(entries.map(({ name }) => nameKey(name)));
  let name = stem + extension;
  for (let turn = 1; taken.has(nameKey(name)); turn++) name = `${stem}-export${turn > 1 ? `-${turn}` : ''}${extension}`;
  return name;
}
