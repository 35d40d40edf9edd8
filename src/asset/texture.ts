import { countOf, type Description, type Fact, formatCount, type Json } from './description';
import { AssetError, type Diagnostic, type Position } from './diagnostics';

/** What a texture can be written as. */
export const TEXTURE_FORMATS = [
  'bc1',
  'bc2',
  'bc3',
  'bc4',
  'bc5',
  'bc6h',
  'bc7',
  'etc2-rgb8',
  'etc2-rgba8',
  'rgba8',
  'r16',
  'rgba16f',
] as const;

export type TextureFormat = (typeof TEXTURE_FORMATS)[number];

export type BlockFormat = Exclude<TextureFormat, 'rgba8' | 'r16' | 'rgba16f'> | 'bc6h-signed';

/**
 * How a surface's data is laid out. Uncompressed pixels always have four channels, R, G, B, A, with grey copied to the
 * first three and alpha at its maximum where the file has none. `rgba16` holds stored values from 0 to `maxValue`.
 */
export type PixelFormat = 'rgba8' | 'rgba16' | 'rgba32f' | BlockFormat;

export interface Size {
  width: number;
  height: number;
}

/** Rows run top to bottom. */
export interface Surface extends Size {
  data: Uint8Array | Uint16Array | Float32Array;
}

export interface RgbaImage extends Surface {
  data: Uint8Array;
}

export interface RowRange {
  first: number;
  count: number;
}

/** Samples that the format does not allow. The surface holds them clamped, except for floats. */
export interface BadSamples {
  count: number;
  /** A byte for each pixel, in which bit n is set when channel n is bad. */
  mask: Uint8Array;
  /** By row, for the rows that have any: what the file says for each bad sample, at its place among the row's samples. */
  written: Map<number, Float64Array>;
  first: { x: number; y: number } & Position;
}

/** An embedded ICC profile. The texture holds the stored values, since a normal map or a mask may carry one too. */
export interface ColourProfile {
  bytes: Uint8Array;
  /** The texture as it looks, for one that is known to be colour. */
  toSrgb(diagnostics: Diagnostic[]): Texture;
}

export interface Texture {
  kind: 'texture';
  width: number;
  height: number;
  pixelFormat: PixelFormat;
  /** The pixel format in the file's own words: "BC1", "P6, maxval 255", "B8G8R8A8". */
  storedAs: string;
  /** Which channels the file stores. */
  channels: 'l' | 'la' | 'rg' | 'rgb' | 'rgba';
  /** The value in `data` that means full intensity: 255 for bytes, 1 for floats and BC6H. */
  maxValue: number;
  /** The values are data or linear light, not sRGB colour. */
  linear: boolean;
  /** By face or array layer, then by mip. A cube has the faces +X, -X, +Y, -Y, +Z, -Z. */
  surfaces: Surface[][];
  isCube?: boolean;
  /** The layers are the slices of a volume. */
  isVolume?: boolean;
  /** The stored colours are multiplied by alpha. */
  isPremultiplied?: boolean;
  /** Red and green are the x and y of unit vectors, whose z is to be worked out. */
  isNormalMap?: boolean;
  /** The file stores one bit for each pixel, and 1 is black. */
  isInkBitmap?: boolean;
  /** Set when the file ends early, as it does in mid-write. The other rows are zero. */
  finishedRows?: RowRange;
  /** The last sample is text that touches the end of the file, so it may be half written. */
  hasOpenEnd?: boolean;
  badSamples?: BadSamples;
  /** The file stores it turned or mirrored, so a program that reads the file without turning it sees another picture. */
  isTurned?: boolean;
  profile?: ColourProfile;
  /** For a file with several pictures of one scene, such as colour, depth and normals. This texture is one of them. */
  layers?: { names: string[]; shown: number };
  decodeLayer?(index: number): Texture;
  /** What only this format has to tell. */
  facts?: Fact[];
  data?: Record<string, Json>;
}

/** Limits, set above the largest texture that GPUs take. */
export const MAX_TEXTURE_SIDE = 65_535;
export const MAX_TEXTURE_PIXELS = 16_384 * 16_384;

export function isBlockFormat(format: PixelFormat): format is BlockFormat {
  return !format.startsWith('rgba');
}

export function isFloatFormat(format: PixelFormat): boolean {
  return decodedFormat(format) === 'rgba32f';
}

/** What blocks decode to. Any other format is itself. */
export function decodedFormat(format: PixelFormat): Exclude<PixelFormat, BlockFormat> {
  return !isBlockFormat(format) ? format : format.startsWith('bc6h') ? 'rgba32f' : 'rgba8';
}

export function isRowWritten({ finishedRows: rows }: Pick<Texture, 'finishedRows'>, y: number): boolean {
  return !rows || (y >= rows.first && y < rows.first + rows.count);
}

/** The samples of the rows that are written, and the index of the first. */
export function writtenSamples(
  { finishedRows }: Pick<Texture, 'finishedRows'>,
  { width, height, data }: Surface,
): { start: number; data: Surface['data'] } {
  const { first, count } = finishedRows ?? { first: 0, count: height };
  const start = first * width * 4;
  return { start, data: data.subarray(start, start + count * width * 4) };
}

export function mipSide(side: number, mip: number): number {
  return Math.max(1, side >> mip);
}

export function fullMipCount({ width, height }: Size): number {
  return 32 - Math.clz32(Math.max(width, height));
}

/** Call it on a header's sizes, before anything is allocated for them. */
export function checkTextureSize(width: number, height: number, position: Position): void {
  const declared = `The header declares ${formatCount(width)} × ${formatCount(height)} pixels`;
  if (width < 1 || height < 1) throw new AssetError(`${declared}, but each side must be at least 1.`, position);
  if (Math.max(width, height) <= MAX_TEXTURE_SIDE && width * height <= MAX_TEXTURE_PIXELS) return;
  const limits = `${formatCount(MAX_TEXTURE_SIDE)} a side and ${formatCount(MAX_TEXTURE_PIXELS)} in all`;
  throw new AssetError(`${declared}, and the limit is ${limits}. Check the header, or split the image.`, position);
}

/** What a header tells, with no pixels read. */
export interface TextureHeader extends Pick<Texture, 'width' | 'height' | 'storedAs' | 'facts' | 'data'> {
  mipCount?: number;
  faces?: number;
}

export function describeHeader(header: TextureHeader): Description {
  const { width, height, storedAs, mipCount = 1, faces = 1 } = header;
  const size = `${width} × ${height}`;
  return {
    kind: 'texture',
    summary: [size, storedAs, ...(mipCount > 1 ? [countOf(mipCount, 'mip')] : [])].join(' · '),
    facts: [
      { label: 'Size', value: size },
      { label: 'Pixels', value: storedAs },
      { label: 'Mips', value: String(mipCount) },
      ...(header.facts ?? []),
    ],
    data: { width, height, mipCount, faces, pixelFormat: storedAs, ...header.data },
  };
}

export function describeTexture(texture: Texture): Description {
  return describeHeader({ ...texture, mipCount: texture.surfaces[0].length, faces: texture.surfaces.length });
}

const CUBE_FACES = ['+X', '-X', '+Y', '-Y', '+Z', '-Z'];

/** "Layer 2", "Face +X", or in an array of cubes "Cube 1 face +X". */
export function faceName({ isCube, faceCount }: { isCube?: boolean; faceCount: number }, face: number): string {
  if (!isCube) return `Layer ${face}`;
  return `${faceCount > 6 ? `Cube ${Math.floor(face / 6)} face` : 'Face'} ${CUBE_FACES[face % 6]}`;
}
