// What DDS and .htex have in common: a header, then raw surfaces at known offsets.
import type { Diagnostic, Severity } from '../../asset/diagnostics';
import { isBlockFormat, mipSide, type PixelFormat, type Surface, type Texture } from '../../asset/texture';
import { blocksAlong } from '../../texture/blocks/decode';
import { CODECS, formatLabel, type TextureFormat } from '../../texture/codecs';

/** How a file stores its pixels. */
export interface Storage extends Pick<Texture, 'pixelFormat' | 'storedAs' | 'channels' | 'maxValue' | 'linear'> {
  /** Of one pixel, or of one block. */
  unitBytes: number;
  /** Turns whole units into `pixelFormat`, and may reuse their bytes. Absent where they are that already. */
  convert?(bytes: Uint8Array<ArrayBuffer>): Surface['data'];
}

export interface StoredSurface {
  face: number;
  mip: number;
  width: number;
  height: number;
  offset: number;
  size: number;
}

/** What a header declares, which the file may not hold in full. */
export interface Layout extends Pick<Texture, 'isCube' | 'facts' | 'data'> {
  storage: Storage;
  /** By face, then by mip, which is their order in the file. */
  surfaces: StoredSurface[][];
  /** How bad it is when the file ends before its last mip. */
  missingMips: Severity;
  diagnostics: Diagnostic[];
}

export function plainStorage(pixelFormat: TextureFormat, storedAs = formatLabel(pixelFormat)): Storage {
  const { channels, maxValue, blockBytes: unitBytes } = CODECS[pixelFormat];
  return { pixelFormat, storedAs, channels, maxValue, linear: channels === 'l' || channels === 'rg', unitBytes };
}

/** How many pixels, or blocks, cover a side. */
export function unitsAlong(format: PixelFormat, side: number): number {
  return isBlockFormat(format) ? blocksAlong(side) : side;
}

export function fullMipCount(width: number, height: number): number {
  return 32 - Math.clz32(Math.max(width, height));
}

/** The sides and the byte count of one mip. */
export function measureMip(
  { pixelFormat, unitBytes }: Storage,
  top: { width: number; height: number },
  mip: number,
): Pick<StoredSurface, 'mip' | 'width' | 'height' | 'size'> {
  const width = mipSide(top.width, mip);
  const height = mipSide(top.height, mip);
  return { mip, width, height, size: unitsAlong(pixelFormat, width) * unitsAlong(pixelFormat, height) * unitBytes };
}
