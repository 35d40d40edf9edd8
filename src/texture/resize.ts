import type { RgbaImage } from '../asset/texture';
import { loadKernels, loadRow } from './kernels/kernels';
import { type AnyImage, blankImage } from './rgba';

export interface FilterOptions {
  /** The channels are independent data. Otherwise they are sRGB colour, averaged as light and weighted by alpha. */
  linear?: boolean;
  /** Linear data whose red, green and blue are a unit vector. */
  normalMap?: boolean;
}

/** A box filter: each new texel is the mean of exactly the area that it covers. Neither side may grow. */
export function shrink(image: AnyImage, width: number, height: number, options: FilterOptions): RgbaImage {
  const { linear = false, normalMap = false } = options;
  const { source, other: sums, blocks, addSourceRow, finishTargetRow, useCurve } = loadKernels();
  const targetRow = blocks.subarray(0, 4 * width);
  const result = blankImage(width, height);
  useCurve(!linear && !normalMap);
  sums.fill(0, 0, 4 * width);
  // Heights are in units that make both grids whole: a source row is `height` high, and a target row `image.height`.
  for (let y = 0, from = 0, unused = 0; y < height; y++) {
    for (let room = image.height; room > 0;) {
      if (unused === 0) {
        loadRow(image, from++, source);
        unused = height;
      }
      const part = Math.min(room, unused);
      addSourceRow(source.byteOffset, image.width, part / image.height, sums.byteOffset, width);
      room -= part;
      unused -= part;
    }
    finishTargetRow(sums.byteOffset, width, targetRow.byteOffset, normalMap);
    result.data.set(targetRow, y * targetRow.length);
  }
  return result;
}
