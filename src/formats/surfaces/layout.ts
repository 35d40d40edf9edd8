// What DDS, KTX2 and .htex have in common: a header, then raw surfaces at known offsets.
import { countOf, type Fact, formatCount } from '../../asset/description';
import { AssetError, type Diagnostic, type Severity } from '../../asset/diagnostics';
import {
  type BlockFormat,
  isBlockFormat,
  MAX_TEXTURE_PIXELS,
  mipSide,
  type PixelFormat,
  type Size,
  type Surface,
  type Texture,
} from '../../asset/texture';
import { blocksAlong } from '../../texture/blocks/decode';
import { canBeSrgb, CODECS, formatLabel } from '../../texture/codecs';

/** How a file stores its pixels. */
export interface Storage extends Pick<
  Texture,
  'pixelFormat' | 'storedAs' | 'channels' | 'maxValue' | 'linear' | 'isNormalMap'
> {
  /** Of one pixel, or of one block. */
  unitBytes: number;
  /** Turns whole units into `pixelFormat`, and may reuse their bytes. Absent where they are that already. */
  convert?(bytes: Uint8Array<ArrayBuffer>): Surface['data'];
  /** For blocks that no GPU takes as they are. */
  finish?(texture: Texture): Texture;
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
export interface Layout extends Pick<Texture, 'isCube' | 'isVolume' | 'isPremultiplied' | 'facts' | 'data'> {
  storage: Storage;
  /** By face, then by mip, which is their order in the file. */
  surfaces: StoredSurface[][];
  /** How bad it is when the file ends before its last mip. */
  missingMips: Severity;
  diagnostics: Diagnostic[];
}

export const PREMULTIPLIED: Fact = { label: 'Alpha', value: 'Premultiplied, shown as stored' };

export const VOLUME_WITHOUT_MIPS: Diagnostic = {
  severity: 'info',
  message: 'The slices of this volume are shown without their mips.',
};

/** Direct3D's own limit on the layers of an array and the slices of a volume. */
const MAX_LAYERS = 2048;
/** Over all layers. It leaves room for a cube of 8192 x 8192 faces. */
const MAX_LAYERED_PIXELS = 2 * MAX_TEXTURE_PIXELS;

/** @param count Of layers, faces or slices. */
export function checkLayers(count: number, { width, height }: Size, offset: number): void {
  if (count <= MAX_LAYERS && count * width * height <= MAX_LAYERED_PIXELS) return;
  const limits = `The limit is ${formatCount(MAX_LAYERS)} layers and ${formatCount(MAX_LAYERED_PIXELS)} pixels in all.`;
  throw new AssetError(`The header declares ${countOf(count, 'layer')} of ${width} × ${height}. ${limits}`, { offset });
}

export function plainStorage(pixelFormat: BlockFormat | 'rgba8', storedAs = formatLabel(pixelFormat)): Storage {
  const { channels, maxValue, blockBytes: unitBytes } = CODECS[pixelFormat];
  return {
    pixelFormat,
    storedAs,
    channels,
    maxValue,
    linear: !canBeSrgb(pixelFormat),
    isNormalMap: pixelFormat === 'bc5',
    unitBytes,
  };
}

/** How many pixels, or blocks, cover a side. */
export function unitsAlong(format: PixelFormat, side: number): number {
  return isBlockFormat(format) ? blocksAlong(side) : side;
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
