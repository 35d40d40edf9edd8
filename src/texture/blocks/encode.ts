// Encodes an image in bands, which spare cores share. The bytes are the same whichever thread makes them.
import type { BlockFormat, RgbaImage, Surface } from '../../asset/texture';
import { loadKernels } from '../kernels/kernels';
import type { Shrinker } from '../mips';
import { readRow } from '../rgba';
import { type Band, blockBytesOf, encodeBand, type EncodeOptions } from './band';
import { bandThreads } from './bandThreads';

/** About a millisecond of BC1, which is many times the cost of a message. */
const BAND_TEXELS = 1 << 17;
/** Threads start only for an image whose first third takes longer, since they take as long again to be ready. */
const PATIENCE_MS = 15;

/** A copy for another thread. */
function copyOf(image: Surface, { top, bottom }: Band, hasFloats: boolean, shrinker?: Shrinker): Surface {
  const [width, height] = [image.width, bottom - top];
  if (hasFloats) return { width, height, data: image.data.slice(4 * width * top, 4 * width * bottom) };
  const texels = new Int32Array(width * height);
  const row = loadKernels().source.subarray(0, width);
  for (let y = top; y < bottom; y++) {
    readRow(image as RgbaImage, y, row);
    shrinker?.addRow(row.byteOffset);
    texels.set(row, (y - top) * width);
  }
  return { width, height, data: new Uint8Array(texels.buffer) };
}

/** BC6H takes floats, and the other formats bytes. */
export function encodeBlocks(image: Surface, format: BlockFormat, options: EncodeOptions = {}): Uint8Array {
  const { width, height } = image;
  const { isBest, skipHidden, tally, shrinker } = options;
  const blocks = new Uint8Array(blockBytesOf(format, width, height));
  const sent = new Map<number, Band>();
  const collect = (): void => {
    for (const result of bandThreads.results()) {
      const band = sent.get(result.id);
      if (!band) continue;
      sent.delete(result.id);
      blocks.set(result.blocks, blockBytesOf(format, width, band.top));
      if (result.errors) tally?.add(result.errors, band.top);
    }
  };

  const step = 4 * Math.ceil(BAND_TEXELS / 4 / width);
  const start = performance.now();
  for (let top = 0; top < height; top += step) {
    const band = { top, bottom: Math.min(height, top + step) };
    if (3 * top < height && performance.now() - start > PATIENCE_MS) bandThreads.start();
    collect();
    if (band.bottom < height && bandThreads.haveRoom()) {
      const copy = copyOf(image, band, format === 'bc6h', shrinker);
      sent.set(bandThreads.send({ image: copy, format, isBest, skipHidden, compare: tally?.options }), band);
    } else {
      encodeBand(image, band, format, options, blocks);
    }
  }
  // Doing the rest again takes no longer than waiting, and a thread that has died then loses nothing.
  for (const [id, band] of [...sent].reverse()) {
    collect();
    if (sent.delete(id)) encodeBand(image, band, format, { isBest, skipHidden, tally }, blocks);
  }
  return blocks;
}
