import { mipSide, type RgbaImage } from '../asset/texture';
import { loadKernels } from './kernels/kernels';
import { blankImage, readRow } from './rgba';

export interface FilterOptions {
  /** The channels are independent data. Otherwise they are sRGB colour, averaged as light and weighted by alpha. */
  linear?: boolean;
  /** Linear data whose red, green and blue are a unit vector. */
  normalMap?: boolean;
}

type Size = Pick<RgbaImage, 'width' | 'height'>;

/**
 * A box filter that takes its source a row at a time: each new texel is the mean of exactly the area that it covers.
 * Neither side may grow. Its sums lie in the kernels' memory, so one must finish before the next is made.
 */
export class Shrinker {
  readonly result: RgbaImage;
  private y = 0;
  /** What row `y` still lacks, in units that make both grids whole: a source row is the result's height in them. */
  private room: number;

  constructor(
    private readonly source: Size,
    { width, height }: Size,
    private readonly options: FilterOptions,
  ) {
    const kernels = loadKernels();
    kernels.useCurve(!options.linear && !options.normalMap);
    kernels.sums.fill(0, 0, 4 * width);
    this.result = blankImage(width, height);
    this.room = source.height;
  }

  /** `address` is where the next source row lies in the kernels' memory. */
  addRow(address: number): void {
    const { sums, shrunk, addSourceRow, finishTargetRow } = loadKernels();
    const { source } = this;
    const { width, height, data } = this.result;
    for (let unused = height; unused > 0;) {
      const part = Math.min(this.room, unused);
      addSourceRow(address, source.width, part / source.height, sums.byteOffset, width);
      unused -= part;
      this.room -= part;
      if (this.room > 0) continue;
      finishTargetRow(sums.byteOffset, width, shrunk.byteOffset, this.options.normalMap ?? false);
      data.set(shrunk.subarray(0, 4 * width), 4 * width * this.y++);
      this.room = source.height;
    }
  }

  addImage(image: RgbaImage): RgbaImage {
    const { source } = loadKernels();
    for (let y = 0; y < image.height; y++) {
      readRow(image, y, source);
      this.addRow(source.byteOffset);
    }
    return this.result;
  }
}

export function shrink(image: RgbaImage, width: number, height: number, options: FilterOptions): RgbaImage {
  return new Shrinker(image, { width, height }, options).addImage(image);
}

/** The filter that makes the mip after `image`, unless that is 1 x 1. */
export function nextMipFilter(image: RgbaImage, options: FilterOptions): Shrinker | undefined {
  if (image.width === 1 && image.height === 1) return undefined;
  return new Shrinker(image, { width: mipSide(image.width, 1), height: mipSide(image.height, 1) }, options);
}

/** The image itself, then each mip down to 1 x 1. */
export function mipChain(image: RgbaImage, options: FilterOptions = {}): RgbaImage[] {
  const next = nextMipFilter(image, options)?.addImage(image);
  return next ? [image, ...mipChain(next, options)] : [image];
}
