// The bytes of members' names. A folder cannot hold them, so an extraction notes those that packing would get wrong.
import iconv from 'iconv-lite';
import { join } from 'pathe';
import * as z from 'zod';
import { AssetError } from '../../asset/diagnostics';
import { type FileSystem, readFile, writeFile } from '../../io/fileSystem';
import { parseJsonFile } from '../../io/jsonFile';
import { decodeText } from '../../io/text';
import { isSafeMemberName } from './archiveNames';

/** Cyrillic MS-DOS, as in nearly all archives of the games that Helio knows. */
export const DEFAULT_CODE_PAGE = '866';
export const NOTED_NAMES = '.helio-names.json';

export interface StoredName {
  /** One byte in each character. */
  bytes: string;
  /** The archive marks it as UTF-8. */
  isMarked: boolean;
}

/** Its `codePage` is that of the names which an archive does not mark as UTF-8. */
export type ArchiveFiles = FileSystem & { codePage?: string };

function known(codePage: string): string {
  if (iconv.encodingExists(codePage)) return codePage;
  throw new AssetError(`There is no code page ${String(codePage)}. Use one such as 866, 437, 852, gbk or utf-8.`);
}

export function decodeName(bytes: Buffer, codePage = DEFAULT_CODE_PAGE): string {
  return iconv.decode(bytes, known(codePage));
}

/** In the code page where that can spell it. */
export function encodeName(name: string, codePage = DEFAULT_CODE_PAGE): StoredName {
  if (!/[^ -~]/.test(name)) return { bytes: name, isMarked: false };
  const bytes = Buffer.from(iconv.encode(name.normalize(), known(codePage)));
  const isMarked = decodeName(bytes, codePage) !== name.normalize() || bytes.equals(Buffer.from(name));
  return { bytes: (isMarked ? Buffer.from(name) : bytes).toString('latin1'), isMarked };
}

const LEFTOVERS: [pattern: RegExp, what: string][] = [
  [/^\./, 'hidden'],
  [/(~|\.(bak|orig|tmp))$/i, 'a backup'],
  [/^helio\.json$|\.meta$/i, 'used only by Helio'],
  [/\.h5[mucp]$/i, 'a packed map or mod'],
  [/^(cvs|thumbs\.db|desktop\.ini)$/i, 'kept by Windows or by version control'],
];

/** For a file or folder that tools leave behind, what it is. It is packed only if it came out of an archive. */
export function leftoverKind(name: string): string | undefined {
  return LEFTOVERS.find(([pattern]) => pattern.test(name))?.[1];
}

/** By the path below `folder`. */
export async function readNotedNames(files: FileSystem, folder: string): Promise<Map<string, StoredName>> {
  const path = join(folder, NOTED_NAMES);
  if (!(await files.stat(path))) return new Map();
  const bytes = z
    .string()
    .refine((name) => isSafeMemberName(name.replace(/\\(?=\.)|(?<=\.)\\/g, '/')), 'Expected a path');
  const schema = z.array(z.object({ name: z.string(), bytes, isMarked: z.boolean() }));
  const { value, diagnostics } = parseJsonFile(decodeText(await readFile(files, path)), path, schema);
  if (!value) throw new AssetError(diagnostics[0].message, diagnostics[0]);
  return new Map(value.map(({ name, ...stored }) => [name, stored]));
}

export async function noteNames(files: FileSystem, folder: string, names: Map<string, StoredName>): Promise<void> {
  const all = new Map([...(await readNotedNames(files, folder)), ...names]);
  const lines = [...all].map(([name, stored]) => JSON.stringify({ name, ...stored }));
  await writeFile(files, join(folder, NOTED_NAMES), `[\n${lines.join(',\n')}\n]\n`);
}
