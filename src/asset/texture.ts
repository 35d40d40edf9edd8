import { countOf, type Description, type Fact, type Json } from './description';

/** Bytes in each 4 x 4 block. */
export const BLOCK_BYTES = {
  bc1: 8,
  bc2: 16,
  bc3: 16,
  bc4: 8,
  bc5: 16,
  bc7: 16,
  'etc2-rgb8': 8,
  'etc2-rgba8': 16,
} as const;

export type BlockFormat = keyof typeof BLOCK_BYTES;

/**
 * How a surface's data is laid out. Uncompressed pixels always have four channels, R, G, B, A, with grey copied to the
 * first three and alpha at its maximum where the file has none. `rgba16` holds stored values from 0 to `maxValue`.
 */
export type PixelFormat = 'rgba8' | 'rgba16' | 'rgba32f' | BlockFormat;

/** Rows run top to bottom. Alpha is not premultiplied. */
export interface Surface {
  width: number;
  height: number;
  data: Uint8Array | Uint16Array | Float32Array;
}

export interface RgbaImage extends Surface {
  data: Uint8Array;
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
  /** The value in `data` that means full intensity: 255 for `rgba8` and blocks, 1 for floats. */
  maxValue: number;
  /** The values are data or linear light, not sRGB colour. */
  linear: boolean;
  /** By face or array layer, then by mip. A cube has the faces +X, -X, +Y, -Y, +Z, -Z. */
  surfaces: Surface[][];
  isCube?: boolean;
  /** What only this format has to tell. */
  facts?: Fact[];
  data?: Record<string, Json>;
}

/** Limits, set above the largest texture that GPUs take. */
export const MAX_TEXTURE_SIDE = 65_535;
export const MAX_TEXTURE_PIXELS = 16_384 * 16_384;

export function isBlockFormat(format: PixelFormat): format is BlockFormat {
  return format in BLOCK_BYTES;
}

export function mipSide(side: number, mip: number): number {
  return Math.max(1, side >> mip);
}

export function describeTexture(texture: Texture): Description {
  const { width, height, storedAs, surfaces } = texture;
  const mipCount = surfaces[0].length;
  const size = `${width} × ${height}`;
  return {
    kind: 'texture',
    summary: [size, storedAs, ...(mipCount > 1 ? [countOf(mipCount, 'mip')] : [])].join(' · '),
    facts: [
      { label: 'Size', value: size },
      { label: 'Pixels', value: storedAs },
      { label: 'Mips', value: String(mipCount) },
      ...(texture.facts ?? []),
    ],
    data: { width, height, mipCount, faces: surfaces.length, pixelFormat: storedAs, ...texture.data },
  };
}
