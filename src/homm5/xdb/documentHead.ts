import { type ByteSource, readRange } from '../../io/byteSource';
import { type FileSystem, withSource } from '../../io/fileSystem';
import { decodeText } from '../../io/text';
import { ROOT_SEARCH_LENGTH, rootElementName } from './documentTypes';

export async function readHeadText(source: ByteSource): Promise<string> {
  return decodeText(await readRange(source, 0, ROOT_SEARCH_LENGTH));
}

/** The root element's name, or undefined for a file that cannot be read. */
export function documentTypeAt(files: FileSystem, path: string): Promise<string | undefined> {
  return withSource(files, path, readHeadText).then(rootElementName, () => undefined);
}
