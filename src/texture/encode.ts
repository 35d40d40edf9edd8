import { BLOCK_BYTES } from '../asset/texture';
import { blocksAlong, decodeBlockRow } from './blocks/decode';
import { loadKernels, loadStrip, strideOf } from './kernels/kernels';
import type { CompareOptions, ErrorTally } from './metrics';
import type { Shrinker } from './resize';
import type { AnyImage } from './rgba';

/** Where there is alpha, it is the first half of each block. */
const ENCODERS = {
  bc1: { colour: 'encodeBc1Row', alpha: undefined },
  bc3: { colour: 'encodeBc1Row', alpha: 'encodeRampRow' },
  'etc2-rgb8': { colour: 'encodeEtc2Row', alpha: undefined },
  'etc2-rgba8': { colour: 'encodeEtc2Row', alpha: 'encodeEacRow' },
} as const;

export type EncodedFormat = keyof typeof ENCODERS;

/** With `skipHidden`, the colour of a fully transparent texel gives way to the visible ones in its block. */
export interface EncodeOptions extends CompareOptions {
  isBest?: boolean;
  /** Measures each row of blocks while the source's rows are still in the cache. */
  tally?: ErrorTally;
  /** Is given the source's rows too, which spares the next mip a pass over them. */
  shrinker?: Shrinker;
}

/** The formats without alpha are for opaque images. */
export function encodeBlocks(image: AnyImage, format: EncodedFormat, options: EncodeOptions = {}): Uint8Array {
  const { isBest = false, skipHidden, tally, shrinker } = options;
  const { colour, alpha } = ENCODERS[format];
  const kernels = loadKernels();
  const count = blocksAlong(image.width);
  const blockBytes = BLOCK_BYTES[format];
  const row = kernels.blocks.subarray(0, count * blockBytes);
  const strip = kernels.source.byteOffset;
  const stride = strideOf(image.width);
  const blocks = new Uint8Array(row.length * blocksAlong(image.height));
  for (let top = 0; top < image.height; top += 4) {
    loadStrip(image, top, kernels.source);
    for (let y = 0; y < Math.min(4, image.height - top); y++) shrinker?.addRow(strip + 4 * stride * y);
    if (alpha) {
      if (skipHidden) kernels.fillHiddenRow(strip, 4 * stride, count);
      kernels[alpha](strip, 4 * stride, count, row.byteOffset, isBest);
    }
    // The BC1 encoder knows its own error, which saves decoding. It cannot leave out padding, though.
    const measures = tally !== undefined && format === 'bc1' && image.width % 4 === 0 && top + 4 <= image.height;
    kernels[colour](strip, 4 * stride, count, row.byteOffset + blockBytes - 8, blockBytes, isBest, measures);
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
