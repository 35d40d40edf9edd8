import { AssetError } from '../asset/diagnostics';
import { claimsName, type Format, startsWith } from '../asset/format';
import { hexText } from '../asset/records';
import { FORMATS } from './formats';

type Stranger = [magic: string, what: string];

const COMPILER_OBJECTS: Stranger[] = [
  ['\x64\x86', 'a compiler’s object file (COFF, x64)'],
  ['\x4c\x01', 'a compiler’s object file (COFF, x86)'],
  ['\x64\xaa', 'a compiler’s object file (COFF, ARM64)'],
  ['\0\0\xff\xff', 'a compiler’s object file (COFF)'],
  ['\x7fELF', 'a compiler’s object file (ELF)'],
  ['\xcf\xfa\xed\xfe', 'a compiler’s object file (Mach-O)'],
  ['BC\xc0\xde', 'a compiler’s object file (LLVM bitcode)'],
];

/** Other programs' files that turn up under our extensions, by their first bytes. */
const STRANGERS: Stranger[] = [
  ...COMPILER_OBJECTS,
  ['PACK', 'a Quake archive'],
  ['LSPK', 'a Larian archive'],
  ['Rar!', 'a RAR archive'],
  ['7z\xbc\xaf', 'a 7-Zip archive'],
  ['\x1f\x8b', 'a gzip file'],
  ['GIF8', 'a GIF image'],
  ['version https://git-lfs', 'a Git LFS pointer (run `git lfs pull` to fetch the real file)'],
];

export function isCompilerObject(head: Uint8Array): boolean {
  return COMPILER_OBJECTS.some(([magic]) => startsWith(head, magic));
}

/** A name is a hint and the bytes decide. Throws an AssetError that says what the file is instead. */
export function identify(head: Uint8Array, path: string): Format {
  const stranger = STRANGERS.find(([magic]) => startsWith(head, magic))?.[1];
  const format =
    stranger === undefined
      ? FORMATS.find((candidate) => candidate.matches(head, claimsName(candidate, path)))
      : undefined;
  if (format) return format;
  if (head.length === 0) throw new AssetError('The file is empty.', { unfinished: true });
  const expected = formatNamed(path)?.label ?? 'a format that Helio reads';
  if (stranger !== undefined) throw new AssetError(`This is ${stranger}, not ${expected}.`);
  const first = hexText(head.subarray(0, 8));
  throw new AssetError(`This is not ${expected}: it starts with the bytes ${first}.`, { offset: 0 });
}

/** The format that a file's name suggests. */
export function formatNamed(path: string): Format | undefined {
  return FORMATS.find((format) => claimsName(format, path));
}

export function formatWithId(id: string | undefined): Format | undefined {
  return FORMATS.find((format) => format.id === id);
}

/** Whether a file's name makes it worth a look. */
export function looksLikeAsset(path: string): boolean {
  return formatNamed(path) !== undefined;
}
