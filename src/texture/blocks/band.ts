// Encodes a band of an image's rows, on this thread.
import type { BlockFormat, Surface } from '../../asset/texture';
import { CODECS } from '../codecs';
import { loadFloatStrip, loadKernels, loadStrip, strideOf } from '../kernels/kernels';
import { type CompareOptions, ErrorTally } from '../metrics';
import type { Shrinker } from '../mips';
import { blocksAlong, decodeBlockRow, decodeFloatBlockRow } from './decode';

export interface EncodeOptions {
  /** Of the image's values. By default that of the format: 1 for BC6H, which takes floats, and else 255. */
  maxValue?: number;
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
export interface BandRequest extends Surface, Pick<EncodeOptions, 'maxValue' | 'isBest' | 'skipHidden'> {
  format: BlockFormat;
  compare?: CompareOptions;
}

export interface BandResult {
  /** The blocks. */
  data: Uint8Array;
  errors?: ErrorTally['rows'];
}

/** The bytes that the blocks of an image's first `rows` take. */
export function blockBytesOf(format: BlockFormat, width: number, rows: number): number {
  return blocksAlong(width) * blocksAlong(rows) * CODECS[format].blockBytes;
}

/** Compares the row of blocks that was just made with the strip that it was made from. */
function measure(
  tally: ErrorTally,
  top: number,
  format: BlockFormat,
  row: Uint8Array,
  stride: number,
  maxValue: number,
): void {
  const { other, otherFloats } = loadKernels();
  if (format === 'bc6h') {
    decodeFloatBlockRow(format, row, otherFloats, stride);
    return tally.addFloatStrips(top, maxValue, 1);
  }
  decodeBlockRow(format, row, other, stride);
  if (maxValue === 255) return tally.addStrips(top);
  otherFloats.set(new Uint8Array(other.buffer, other.byteOffset, 16 * stride));
  tally.addFloatStrips(top, maxValue, 255);
  tally.addAngles(top);
}

/** `blocks` are the whole image's. */
export function encodeBand(
  image: Surface,
  band: Band,
  format: BlockFormat,
  { maxValue = CODECS[format].maxValue, isBest = false, skipHidden, tally, shrinker }: EncodeOptions,
  blocks: Uint8Array,
): void {
  const { encode, blockBytes, channels } = CODECS[format];
  const kernels = loadKernels();
  const count = blocksAlong(image.width);
  const row = kernels.blocks.subarray(0, count * blockBytes);
  const takesFloats = format === 'bc6h';
  const strip = (takesFloats ? kernels.floats : kernels.source).byteOffset;
  const stride = strideOf(image.width);
  const rowBytes = (takesFloats ? 16 : 4) * stride;
  // The BC1 encoder knows its own error, which saves decoding.
  const measures = format === 'bc1' && maxValue === 255 && tally !== undefined && !tally.options.isNormalMap;
  for (let top = band.top; top < band.bottom; top += 4) {
    const rows = Math.min(4, image.height - top);
    if (maxValue === 255) loadStrip(image, top, kernels.source);
    else loadFloatStrip(image, top, kernels.floats);
    if (maxValue !== 255 && !takesFloats) kernels.roundToBytes(kernels.floats.byteOffset, 4 * stride, maxValue, strip);
    for (let y = 0; y < rows; y++) shrinker?.addRow(strip + rowBytes * y);
    if (skipHidden && channels === 'rgba') kernels.fillHiddenRow(strip, rowBytes, count);
    kernels[encode!](strip, rowBytes, count, row.byteOffset, isBest, image.width, measures ? rows : 0);
    blocks.set(row, (top / 4) * row.length);
    if (measures) tally.addMeasuredRow(top);
    else if (tally) measure(tally, top, format, row, stride, maxValue);
  }
}

export function encodeSentBand(request: BandRequest): BandResult {
  const { width, height, format, compare } = request;
  const data = new Uint8Array(blockBytesOf(format, width, height));
  const tally = compare && new ErrorTally(request, compare);
  encodeBand(request, { top: 0, bottom: height }, format, { ...request, tally }, data);
  return { data, errors: tally?.rows };
}
