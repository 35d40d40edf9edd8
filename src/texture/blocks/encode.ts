import type { BlockFormat, RgbaImage, Surface } from '../../asset/texture';
import { CODECS } from '../codecs';
import { loadFloatStrip, loadKernels, loadStrip, strideOf } from '../kernels/kernels';
import type { ErrorTally } from '../metrics';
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

/** BC6H takes floats, and the other formats bytes. */
export function encodeBlocks(image: Surface, format: BlockFormat, options: EncodeOptions = {}): Uint8Array {
  const { isBest = false, skipHidden, tally, shrinker } = options;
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
  const blocks = new Uint8Array(row.length * blocksAlong(image.height));
  for (let top = 0; top < image.height; top += 4) {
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
  return blocks;
}
