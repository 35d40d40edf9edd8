import { mipSide, type RgbaImage } from '../asset/texture';
import { type FilterOptions, shrink } from './resize';

/** The image itself, then each mip down to 1 x 1. */
export function mipChain(image: RgbaImage, options: FilterOptions = {}): RgbaImage[] {
  const chain = [image];
  for (let last = image; last.width > 1 || last.height > 1; chain.push(last)) {
    last = shrink(last, mipSide(last.width, 1), mipSide(last.height, 1), options);
  }
  return chain;
}
