// What a format provides. Every file becomes an asset through a reader, and every asset a file through a writer.
import type { ByteSource } from '../io/byteSource';
import type { FileContent, FileSystem } from '../io/fileSystem';
import type { References } from '../io/references';
import type { Progress, Task } from '../io/task';
import type { Asset } from './asset';
import type { AssetKind, Description } from './description';
import type { Diagnostic } from './diagnostics';
import type { Located, PicturePick } from './links';
import type { Material, Model } from './model';
import type { RecordNode } from './records';
import type { RgbaImage, Texture, TextureFormat } from './texture';

export interface DecodeProgress extends Progress {
  /** A small stand-in for a model that is still being read. */
  preview?: Model;
}

/** Where a file's references may lead. */
export interface Environment {
  /** A game's folders and archives, searched after the file's own root. */
  gameData: readonly string[];
  /** Of the names that an archive does not mark as Unicode. */
  codePage?: string;
  /** Each is the top of a project. */
  workspaceFolders?: readonly string[];
  /** In Restricted Mode, the workspace's folders. References stay within them and the file's own folder tree. */
  confinedTo?: readonly string[];
}

export interface OpenContext extends Environment {
  files: FileSystem;
  task: Task<DecodeProgress>;
  /** A viewer is waiting, so previews are worth their cost. */
  wantsPreview?: boolean;
  /** The last decode of this file, from which a decoder may take what has not changed. */
  previous?: Asset;
}

export interface FormatInput extends OpenContext {
  path: string;
  source: ByteSource;
  references: References;
  /** The whole table, for a format that holds other files. */
  formats?: readonly Format[];
  /** Add warnings here, and errors that still leave something to draw. Throw an AssetError for the others. */
  diagnostics: Diagnostic[];
}

/** How a decoder reaches other files without waiting. */
export interface Dependencies {
  /** The file that `name` leads to from `folder`, with either slash and any letter case. */
  find(folder: string, name: string): string | undefined;
  /** Undefined for a file that cannot be read or has more than `maxBytes`. */
  read(path: string, maxBytes?: number): Uint8Array | undefined;
}

export type DecodeContext = Pick<FormatInput, 'path' | 'diagnostics' | 'previous'> & { dependencies: Dependencies };

/** A reader has `decodeBytes`, `decode` or both. With both, they are two ways into one decoder. */
export interface FormatReader {
  /** It waits for nothing, so the library's synchronous callers can use it too. */
  decodeBytes?(bytes: Uint8Array, context: DecodeContext): Asset;
  /** For a file that is streamed, or whose libraries or references must be waited for. */
  decode?(input: FormatInput): Promise<Asset>;
  /** Of a file with one of the `materialExtensions`. It reads no geometry, and may give none if no map is a file. */
  materials?(bytes: Uint8Array, context: DecodeContext): Material[];
  /** How much of such a file `materials` needs, going by its first bytes. Undefined for all of it. */
  materialBytes?(head: Uint8Array): number | undefined;
  /** What the header alone tells, at once however large the file is. */
  peek?(input: FormatInput): Promise<Description>;
  /** Covers the whole file, and never throws for a damaged one: the tree stops at a record marked as the fault. */
  records?(input: FormatInput): Promise<RecordNode>;
  locate?(input: FormatInput, pick: PicturePick): Promise<Located | undefined>;
  /** The same file with nothing in it compressed, whose records can then go further: see catalog/decompressed. */
  decompress?(source: ByteSource): Promise<Uint8Array>;
  /** Draws a terrain or a map into a square of `side` pixels. Textures and models need no help. */
  picture?(
    asset: Extract<Asset, { kind: 'terrain' | 'map' }>,
    side: number,
    open: (path: string) => Promise<{ asset?: Asset; diagnostics: Diagnostic[] }>,
    warnings: Diagnostic[],
  ): Promise<RgbaImage | undefined>;
}

export interface EncodeContext {
  /** Of the file that is being written. */
  path: string;
  /** Name here whatever the format cannot hold. */
  diagnostics: Diagnostic[];
  /** Where a file that the asset refers to is cooked to. */
  cookedPathOf?(sourcePath: string): string | undefined;
}

export interface WriteContext extends EncodeContext, OpenContext {
  /** Throws for a file that is no readable texture. */
  openTexture(path: string): Promise<{ texture: Texture; format: Format }>;
  /** Adds a file beside the one that is being written, and gives the name that it got. */
  addBeside(stem: string, extension: string, bytes: Uint8Array): Promise<string>;
}

/** A writer has one of the two. */
export interface FormatWriter<Written extends Asset = Asset> {
  encodeBytes?(asset: Written, context: EncodeContext): Uint8Array;
  /** For a file that is streamed, that embeds other files or that needs some beside it. */
  encode?(asset: Written, context: WriteContext): Promise<FileContent>;
}

/** What a format's writer can hold. The transforms before it make an asset fit. */
export interface FormatOutput {
  extension: string;
  /** A few words for the list of Export As. */
  hint?: string;
  /** Of a texture. */
  pixelFormats?: readonly TextureFormat[];
  /** It keeps a texture's mips. Otherwise it holds one picture. */
  hasMips?: boolean;
  /** Only a cook writes it, and an export does not. */
  isCookedOnly?: boolean;
  writer(): FormatWriter;
}

interface ListedModels {
  models: { member: string; label: string }[];
  used: ReadonlySet<string>;
}

/** Letter case is ignored. */
export interface FileNames {
  /** With the dot. */
  extensions?: readonly string[];
  /** Of the whole name, such as `Terrain.bin`. */
  endings?: readonly string[];
  /** The last folders of the path, for files that are named by a GUID alone. */
  folders?: readonly string[];
}

/**
 * The light half of a format, in its folder's `format.ts`. What that imports from `./reader` and `./writer` is loaded
 * on first use: see scripts/bundle.ts.
 */
export interface Format extends FileNames {
  /** `format` in `helio info --json`. */
  id: string;
  label: string;
  /** The key and the label under which an archive's description counts its files. */
  countedAs?: { key: string; label: string };
  /** For a format of documents: the models in a folder or an archive, and the folded names of the files that they use. */
  modelsIn?(root: string, files: FileSystem): Promise<ListedModels>;
  /** What its files usually open as, which picks the first viewer and the menus. */
  kind: AssetKind;
  /** The extensions that a click leaves to VS Code's own editors. Helio is then offered as a preview. */
  previewedExtensions?: readonly string[];
  /** The extensions whose files may be text, so that the text editor offers the viewer. */
  textExtensions?: readonly string[];
  /** The extensions of files that are no assets themselves, but are read with this format's. */
  companionExtensions?: readonly string[];
  /** The extensions of the files that define its materials, which tell a cook what each image is for. */
  materialExtensions?: readonly string[];
  /** Its reader keeps references within a game's roots, which stand in for the project. */
  hasOwnRoots?: boolean;
  /** Whether the first `HEAD_BYTES` are this format's. One with no magic number may weigh the name too. */
  matches(head: Uint8Array, hasItsName: boolean): boolean;
  reader(): FormatReader;
  output?: FormatOutput;
  /** Whether a file only serves to edit one of this format's, going by what its folder `holds`. It is no source. */
  isWorkingFile?(name: string, holds: (name: string) => boolean): boolean;
}

export const HEAD_BYTES = 4096;

/** After a file's path, it names what the reader's `decompress` gives. */
export const DECOMPRESSED_SUFFIX = ' (decompressed)';

/** Whether a file's name suggests this format. It is only a hint. */
export function claimsName({ extensions = [], endings = [], folders = [] }: FileNames, path: string): boolean {
  const lower = path.toLowerCase();
  const endsWith = (ending: string): boolean => lower.endsWith(ending.toLowerCase());
  if (extensions.some(endsWith) || endings.some(endsWith)) return true;
  const folder = folders.length > 0 && /^(.*)\/[^/.]+$/.exec(lower.replaceAll('\\', '/'))?.[1];
  return !!folder && folders.some((name) => folder.endsWith(`/${name.toLowerCase()}`));
}

/** `magic` holds one byte in each character. */
export function startsWith(head: Uint8Array, magic: string, offset = 0): boolean {
  return [...magic].every((character, index) => head[offset + index] === character.charCodeAt(0));
}
