import { readRange } from '../../io/byteSource';
import { type FileSystem, withSource } from '../../io/fileSystem';
import { decodeText } from '../../io/text';

const EXCERPT_BYTES = 1200;

/** The start of a text or a script. Undefined for any other file. */
export async function textExcerpt(files: FileSystem, path: string): Promise<string | undefined> {
  if (!/\.(txt|lua|cfg)$/i.test(path)) return undefined;
  return withSource(files, path, async (source) => {
    const text = decodeText(await readRange(source, 0, EXCERPT_BYTES));
    return source.size > EXCERPT_BYTES ? `${text.slice(0, -1)}…` : text;
  }).catch(() => undefined);
}
