import { type RgbaImage, type Size } from '../asset/texture';
import { loadKernels } from './kernels/kernels';
import { blankImage, readRow } from './rgba';

export interface FilterOptions {
  /** The values are averaged as they are. Otherwise they are sRGB colour, which is averaged as light. */
  linear?: boolean;
  /** Linear data whose red, green and blue are a unit vector. */
  normalMap?: boolean;
  /** Colour counts by its alpha. That is the default for sRGB. */
  isAlphaWeighted?: boolean;
}

export function startFilter({ width }: Size, { linear, normalMap, isAlphaWeighted }: FilterOptions): void {
  const kernels = loadKernels();
  const isSrgb = !linear && !normalMap;
  kernels.useCurve(isSrgb, isAlphaWeighted ?? isSrgb);
  kernels.sums.fill(0, 0, 4 * width);
}

/** Turns the kernels' sums into row `y`. */
export function finishRow({ width, data }: RgbaImage, y: number, { normalMap = false }: FilterOptions): void {
  const { sums, shrunk, finishTargetRow } = loadKernels();
  finishTargetRow(sums.byteOffset, width, shrunk.byteOffset, normalMap);
  data.set(shrunk.subarray(0, 4 * width), 4 * width * y);
}

/**
 * A box filter that takes its source a row at a time: each new texel is the mean of exactly the area that it covers.
 * Neither side may grow. Its sums lie in the kernels' memory, so one must finish before the next is made.
 */
export class Shrinker {
  private readonly result: RgbaImage;
  private y = 0;
  /** What row `y` still lacks, in units that make both grids whole: a source row is the result's height in them. */
  private room: number;

  constructor(
    private readonly source: Size,
    { width, height }: Size,
    private readonly options: FilterOptions,
  ) {
    startFilter({ width, height }, options);
    this.result = blankImage(width, height);
    this.room = source.height;
  }

  /** `address` is where the next source row lies in the kernels' memory. */
  addRow(address: number): void {
    const { sums, addSourceRow } = loadKernels();
    const { source } = this;
    const { width, height } = this.result;
    for (let unused = height; unused > 0;) {
      const part = Math.min(this.room, unused);
      addSourceRow(address, source.width, part / source.height, sums.byteOffset, width);
      unused -= part;
      this.room -= part;
      if (this.room > 0) continue;
      finishRow(this.result, this.y++, this.options);
      this.room = source.height;
    }
  }

  /** Reads the source, unless its rows were added. */
  finish(image: RgbaImage): RgbaImage {
    if (this.y === this.result.height) return this.result;
    const { source } = loadKernels();
    for (let y = 0; y < image.height; y++) {
      readRow(image, y, source);
      this.addRow(source.byteOffset);
    }
    return this.result;
  }
}

export function shrink(image: RgbaImage, width: number, height: number, options: FilterOptions): RgbaImage {
  return new Shrinker(image, { width, height }, options).finish(image);
}
