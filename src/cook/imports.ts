// Files that another command made from a source, at a place that the user chose. With a .meta they go stale and are
// reimported like a cook's outputs.
import type { Digest } from '../io/digest';
import { type FileSystem, withSource, writeFile } from '../io/fileSystem';
import { folderOf, routeTo } from '../io/paths';
import { digestOfSource } from './digests';
import { META_EXTENSION, META_VERSION, type MetaFile, metaText } from './meta';
import { IMPORTED } from './status';

interface ImportNote {
  /** One of `IMPORT_COMMANDS`. */
  importer: { id: string; version: number };
  source: string;
  output: string;
  /** The other files that were read. */
  dependencies?: readonly string[];
  /** A reimport keeps what the user changed in the output, so an edit is not in its way. */
  keepsEdits?: boolean;
}

/** Writes the .meta of an output that has just been written. */
export async function recordImport(note: ImportNote, files: FileSystem): Promise<void> {
  const { importer, source, output, dependencies = [], keepsEdits } = note;
  const digestOf = (path: string): Promise<Digest> => withSource(files, path, digestOfSource);
  const describe = async (path: string): Promise<MetaFile['source']> => ({
    path: routeTo(folderOf(output), path),
    ...(await digestOf(path)),
  });
  const meta: MetaFile = {
    metaVersion: META_VERSION,
    importer,
    source: await describe(source),
    output: await digestOf(output),
    options: {},
    dependencies: dependencies.length > 0 ? await Promise.all([...new Set(dependencies)].map(describe)) : undefined,
    imported: { keepsEdits },
    meta: { format: IMPORTED },
  };
  await writeFile(files, output + META_EXTENSION, metaText(meta));
}
