// The importer interface: what the package exports, and what other extensions' importers implement.
import type { Diagnostic } from '../asset/diagnostics';
import type { TextureFormat } from '../asset/texture';
import type { MipQuality } from '../texture/metrics';
import type { Resize, Role } from '../texture/settings';

export type { MipQuality };

/** What materials use an image for. Where they disagree, the first of these wins. */
export const SLOTS = [
  'diffuse-and-data',
  'diffuse-cutout',
  'diffuse-blended',
  'diffuse',
  // The material has no transparency, but its format has no way to say that the map's alpha is none.
  'diffuse-solid',
  'diffuse-opaque',
  'normal',
  'bump',
  'data',
  'color',
] as const;

export type Slot = (typeof SLOTS)[number];

/** options.ts says what each one means. */
export interface CookOptions {
  target: 'desktop' | 'mobile';
  compress: boolean;
  quality: 'default' | 'best';
  mips: boolean;
  role: Role | 'auto';
  colorSpace: 'srgb' | 'linear';
  normalMap: boolean;
  format: TextureFormat | readonly TextureFormat[] | null;
  container: string;
  maxSize: number | null;
  resize: Resize;
  premultiply: boolean;
  flipGreen: boolean;
  alphaIsData: boolean;
  alphaCutoff: number;
  cube: boolean;
  creaseAngle: number | null;
  /** No setting: a cook finds it in the materials that name the image. */
  slot: Slot | null;
}

export const DEFAULT_OPTIONS: Readonly<CookOptions> = {
  target: 'desktop',
  compress: true,
  quality: 'default',
  mips: true,
  role: 'auto',
  colorSpace: 'srgb',
  normalMap: false,
  format: null,
  container: 'htex',
  maxSize: null,
  resize: 'none',
  premultiply: false,
  flipGreen: false,
  alphaIsData: false,
  alphaCutoff: 0.5,
  cube: false,
  creaseAngle: null,
  slot: null,
};

/** An absent option has its value in `DEFAULT_OPTIONS`. Paths are absolute, with forward slashes. */
export interface ImportContext extends Partial<CookOptions> {
  target: CookOptions['target'];
  compress: boolean;
  /** Where the payload will be written. Paths inside a payload are relative to this file. */
  outputPath?: string;
  /**
   * The regular file that `name` leads to from `folder`, with either kind of slash and letter case ignored. The output
   * goes stale when the answer changes, but not when that file's content does.
   */
  findDependency?(folder: string, name: string): string | undefined;
  /**
   * A file's bytes, or undefined when there is none. A relative path starts at the source's folder. The output goes
   * stale when the file changes, appears or disappears.
   */
  readDependency?(path: string): Uint8Array | undefined;
  /**
   * Where another source, such as a material's texture, is cooked to. That source is then cooked along with this one.
   * Undefined when it has no cooked form, so that the payload should refer to the file itself.
   */
  cookedPathOf?(sourcePath: string): string | undefined;
}

/** A field that does not apply is 0. */
export interface AssetMeta {
  kind: 'texture' | 'mesh';
  /** `bc1`, `rgba8`, `interleaved` and so on. */
  format: string;
  width: number;
  height: number;
  mipCount: number;
  vertexCount: number;
  triangleCount: number;
  sourceBytes: number;
  payloadBytes: number;
}

/** What a texture was cooked as. */
export interface FoundRole {
  name: Role;
  /** A clause, such as "its pixels are unit vectors". */
  reason: string;
  alphaIsData?: boolean;
}

export interface ImportedAsset {
  importerId: string;
  importerVersion: number;
  /** With the dot. */
  runtimeExt: string;
  payload: Uint8Array;
  meta: AssetMeta;
  /** Files that the payload depends on, besides those read through `readDependency`. */
  dependencies?: string[];
  /** With an error among them, nothing is written. */
  diagnostics?: Diagnostic[];
  /** One entry for each mip of a lossy texture, largest first. */
  quality?: MipQuality[];
  role?: FoundRole;
}

export interface Importer {
  id: string;
  /** Raise it whenever the output bytes change: that makes earlier outputs stale. */
  version: number;
  /** With the dot. */
  extensions: readonly string[];
  /** The `runtimeExt` of every result. Without it, `outputPath` is unknown until the source has been cooked once. */
  runtimeExt?: string;
  /** The options that change this importer's output. When absent, all of them do. */
  options?: readonly (keyof CookOptions)[];
  /** Throws for a source that cannot be cooked, preferably an `AssetError` with the position. */
  import(source: Uint8Array, path: string, context: ImportContext): ImportedAsset;
}
