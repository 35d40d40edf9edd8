import type { ByteSource } from '../io/byteSource';
import type { FileSystem } from '../io/fileSystem';
import type { References } from '../io/references';
import type { Progress, Task } from '../io/task';
import type { Asset } from './asset';
import type { Description } from './description';
import type { Diagnostic } from './diagnostics';
import type { Located, PicturePick } from './links';
import type { Model } from './model';
import type { RecordNode } from './records';

export interface DecodeProgress extends Progress {
  /** A small stand-in for a model that is still being read. */
  preview?: Model;
}

/** Where a file's references may lead. */
export interface Environment {
  /** HoMM5 game folders and archives, searched after the file's own root. */
  gameData: readonly string[];
  /** In Restricted Mode, the workspace's folders. References stay within them and the file's own folder tree. */
  confinedTo?: readonly string[];
}

export interface OpenContext extends Environment {
  files: FileSystem;
  task: Task<DecodeProgress>;
  /** A viewer is waiting, so previews are worth their cost. */
  wantsPreview?: boolean;
}

export interface FormatInput extends OpenContext {
  path: string;
  source: ByteSource;
  references: References;
  /** Add warnings here, and errors that still leave something to draw. Throw an AssetError for the others. */
  diagnostics: Diagnostic[];
}

export interface FormatReader {
  decode(input: FormatInput): Promise<Asset>;
  /** What the header alone tells, at once however large the file is. */
  peek?(input: FormatInput): Promise<Description>;
  /** Covers the whole file, and never throws for a damaged one: the tree stops at a record marked as the fault. */
  records?(input: FormatInput): Promise<RecordNode>;
  locate?(input: FormatInput, pick: PicturePick): Promise<Located | undefined>;
}

/** How many bytes from the start of a file `Format.matches` sees. */
export const HEAD_BYTES = 4096;

export interface NameTest {
  (path: string): boolean;
  /** Where the test goes by these alone. */
  extensions?: readonly string[];
}

/** The light half of a format, which is always loaded. */
export interface Format {
  /** `format` in `helio info --json`. */
  id: string;
  label: string;
  /** Whether a file's name suggests this format. It is only a hint. */
  claimsName: NameTest;
  /** Whether the bytes are this format's. A format with no magic number may weigh the name too. */
  matches(head: Uint8Array, path: string): boolean;
  load(): Promise<FormatReader>;
}

export function hasExtension(...extensions: string[]): NameTest {
  const test: NameTest = (path) => extensions.some((extension) => path.toLowerCase().endsWith(extension));
  return Object.assign(test, { extensions });
}

/** `magic` holds one byte in each character. */
export function startsWith(head: Uint8Array, magic: string, offset = 0): boolean {
  return [...magic].every((character, index) => head[offset + index] === character.charCodeAt(0));
}
