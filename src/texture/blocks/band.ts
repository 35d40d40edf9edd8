// Encodes a band of an image's rows, on this thread.
import type { BlockFormat, RgbaImage, Surface } from '../../asset/texture';
import { CODECS } from '../codecs';
import { loadFloatStrip, loadKernels, loadStrip, strideOf } from '../kernels/kernels';
import { type CompareOptions, type ErrorSums, ErrorTally } from '../metrics';
import type { Shrinker } from '../mips';
import { blocksAlong, decodeBlockRow } from './decode';

export interface EncodeOptions {
  isBest?: boolean;
  /** The colour of a fully transparent texel gives way to the visible ones in its block. */
  skipHidden?: boolean;
  /** Measures each row of blocks while the source's rows are still in the cache. */
  tally?: ErrorTally;
  /** Is given the source's rows too, which spares the next mip a pass over them. */
  shrinker?: Shrinker;
}

/** The rows from `top`, a multiple of 4, up to `bottom`. */
export interface Band {
  top: number;
  bottom: number;
}

/** A band as an image of its own, for another thread. */
export interface BandRequest extends Surface, Pick<EncodeOptions, 'isBest' | 'skipHidden'> {
  format: BlockFormat;
  compare?: CompareOptions;
}

export interface BandResult {
  /** The blocks. */
  data: Uint8Array;
  errors?: ErrorSums;
}

/** The bytes that the blocks of an image's first `rows` take. */
export function blockBytesOf(format: BlockFormat, width: number, rows: number): number {
  return blocksAlong(width) * blocksAlong(rows) * CODECS[format].blockBytes;
}

/** `blocks` are the whole image's. */
export function encodeBand(
  image: Surface,
  band: Band,
  format: BlockFormat,
  { isBest = false, skipHidden, tally, shrinker }: EncodeOptions,
  blocks: Uint8Array,
): void {
  const { encode, blockBytes, channels } = CODECS[format];
  const kernels = loadKernels();
  const count = blocksAlong(image.width);
  const row = kernels.blocks.subarray(0, count * blockBytes);
  const hasFloats = format === 'bc6h';
  const strip = (hasFloats ? kernels.floats : kernels.source).byteOffset;
  const stride = strideOf(image.width);
  const rowBytes = (hasFloats ? 16 : 4) * stride;
  // The BC1 encoder knows its own error, which saves decoding.
  const measures = format === 'bc1' && tally !== undefined && !tally.options.isNormalMap;
  for (let top = band.top; top < band.bottom; top += 4) {
    const rows = Math.min(4, image.height - top);
    if (hasFloats) loadFloatStrip(image, top, kernels.floats);
    else loadStrip(image as RgbaImage, top, kernels.source);
    for (let y = 0; y < rows; y++) shrinker?.addRow(strip + rowBytes * y);
    if (skipHidden && channels === 'rgba') kernels.fillHiddenRow(strip, rowBytes, count);
    kernels[encode!](strip, rowBytes, count, row.byteOffset, isBest, image.width, measures ? rows : 0);
    blocks.set(row, (top / 4) * row.length);
    if (measures) {
      tally.addMeasuredRow(top);
    } else if (tally) {
      decodeBlockRow(format, row, kernels.other, stride);
      tally.addStrips(top);
    }
  }
}

export function encodeSentBand(request: BandRequest): BandResult {
  const { width, height, format, compare, isBest, skipHidden } = request;
  const data = new Uint8Array(blockBytesOf(format, width, height));
  const tally = compare && new ErrorTally(request, compare);
  encodeBand(request, { top: 0, bottom: height }, format, { isBest, skipHidden, tally }, data);
  return { data, errors: tally?.sums };
}
