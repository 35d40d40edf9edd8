// Files that another command made from a source, at a place that the user chose. With a .meta they go stale and are
// reimported like a cook's outputs.
import type { Diagnostic } from '../asset/diagnostics';
import type { FormatImport, OpenContext } from '../asset/format';
import { FORMATS } from '../catalog/formats';
import type { Digest } from '../io/digest';
import { type FileSystem, withSource, writeFile } from '../io/fileSystem';
import { folderOf, routeTo } from '../io/paths';
import { digestOfSource } from './digests';
import type { ImporterName } from './options';
import { META_EXTENSION, META_VERSION, type MetaFile, metaText } from './meta';
import { IMPORTED } from './status';

export interface ImportNote {
  /** One of a format's `imports`. */
  importer: { id: string; version: number };
  source: string;
  output: string;
  /** The other files that were read. */
  dependencies?: readonly string[];
  /** A reimport keeps what the user changed in the output, so an edit is not in its way. */
  keepsEdits?: boolean;
}

const importOf = (id: string): FormatImport | undefined =>
  FORMATS.flatMap(({ imports = [] }) => imports).find((known) => known.id === id);

/** Stands in for an importer where outputs are judged. `reimport` does the work. */
export function importerOfImport(id: string): ImporterName | undefined {
  const known = importOf(id);
  return known && { id, version: known.version, options: [] };
}

/** Writes the output again, and its .meta. */
export function reimport(id: string, source: string, output: string, context: OpenContext): Promise<Diagnostic[]> {
  return importOf(id)!.run(source, output, context);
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
