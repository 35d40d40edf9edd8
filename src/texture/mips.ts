import { mipSide, type RgbaImage } from '../asset/texture';
import { type FilterOptions, Shrinker } from './resize';
import type { AnyImage } from './rgba';

/** The filter that makes the mip after `image`, unless that is 1 x 1. */
export function nextMipFilter(image: AnyImage, options: FilterOptions): Shrinker | undefined {
  if (image.width === 1 && image.height === 1) return undefined;
  return new Shrinker(image, { width: mipSide(image.width, 1), height: mipSide(image.height, 1) }, options);
}

/** The image itself, then each mip down to 1 x 1. */
export function mipChain(image: RgbaImage, options: FilterOptions = {}): RgbaImage[] {
  const next = nextMipFilter(image, options)?.addImage(image);
  return next ? [image, ...mipChain(next, options)] : [image];
}
