// Encodes an image in bands, which spare cores share. The bytes are the same whichever thread makes them.
import type { BlockFormat, Surface } from '../../asset/texture';
import { shareOut } from '../../io/shareOut';
import { loadKernels } from '../kernels/kernels';
import type { Shrinker } from '../mips';
import { readRow, sampleArrayOf } from '../rgba';
import { type Band, type BandRequest, type BandResult, blockBytesOf, encodeBand, type EncodeOptions } from './band';

/** About a millisecond of BC1, which is many times the cost of a message. */
const BAND_TEXELS = 1 << 17;

/** A copy for another thread. */
function copyOf(image: Surface, { top, bottom }: Band, shrinker?: Shrinker): Surface {
  const [width, height] = [image.width, bottom - top];
  const data = new (sampleArrayOf(image))(4 * width * height);
  const words = new Int32Array(data.buffer);
  const row = loadKernels().source.subarray(0, words.length / height);
  for (let y = top; y < bottom; y++) {
    readRow(image, y, row);
    shrinker?.addRow(row.byteOffset);
    words.set(row, (y - top) * row.length);
  }
  return { width, height, data };
}

export function encodeBlocks(image: Surface, format: BlockFormat, options: EncodeOptions = {}): Uint8Array {
  const { width, height } = image;
  const { maxValue, isBest, skipHidden, tally, shrinker } = options;
  const blocks = new Uint8Array(blockBytesOf(format, width, height));
  const step = 4 * Math.ceil(BAND_TEXELS / 4 / width);
  const bands: Band[] = [];
  for (let top = 0; top < height; top += step) bands.push({ top, bottom: Math.min(height, top + step) });
  shareOut<Band, BandResult>(bands, {
    task: 'encodeBand',
    // The shrinker has had the rows of a band that was sent.
    doHere: (band, isRepeat) =>
      encodeBand(image, band, format, isRepeat ? { ...options, shrinker: undefined } : options, blocks),
    requestFor: (band): BandRequest => ({
      ...copyOf(image, band, shrinker),
      format,
      maxValue,
      isBest,
      skipHidden,
      compare: tally?.options,
    }),
    take({ top }, { data, errors }) {
      blocks.set(data, blockBytesOf(format, width, top));
      if (errors) tally?.addBand(errors, top);
    },
  });
  return blocks;
}
