import { mipSide, type RgbaImage } from '../asset/texture';
import { type FilterOptions, shrink } from './resize';
import type { AnyImage } from './rgba';

/** The image itself, then each mip down to 1 x 1. */
export function mipChain<Top extends AnyImage>(image: Top, options: FilterOptions = {}): (Top | RgbaImage)[] {
  const chain: (Top | RgbaImage)[] = [image];
  for (let last = chain[0]; last.width > 1 || last.height > 1; chain.push(last)) {
    last = shrink(last, mipSide(last.width, 1), mipSide(last.height, 1), options);
  }
  return chain;
}
