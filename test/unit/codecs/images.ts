import fc from 'fast-check';
import { type BlockFormat, mipSide, type RgbaImage, type Texture } from '../../../src/asset/texture';
import { decodeBlocks } from '../../../src/texture/blocks/decode';
import type { EncodeOptions } from '../../../src/texture/blocks/band';
import { encodeBlocks } from '../../../src/texture/blocks/encode';
import { type FilterOptions, shrink } from '../../../src/texture/mips';

/** Alpha is 255 where `colour` gives three channels. */
export function imageOf(width: number, height: number, colour: (x: number, y: number) => number[]): RgbaImage {
  const data = new Uint8Array(width * height * 4).fill(255);
  for (let at = 0; at < width * height; at++) data.set(colour(at % width, Math.floor(at / width)), 4 * at);
  return { width, height, data };
}

export const texelAt = ({ width, data }: RgbaImage, x: number, y: number) => [
  ...data.subarray(4 * (y * width + x), 4 * (y * width + x + 1)),
];

export const texelsOf = (image: RgbaImage) =>
  Array.from({ length: image.width * image.height }, (_, at) => texelAt(image, at, 0));

export function largestDifference(a: ArrayLike<number>, b: ArrayLike<number>) {
  let largest = a.length === b.length ? 0 : Infinity;
  for (let at = 0; at < a.length; at++) largest = Math.max(largest, Math.abs(a[at] - b[at]));
  return largest;
}

export function roundTrip(image: RgbaImage, format: BlockFormat, options?: EncodeOptions) {
  return decodeBlocks(format, encodeBlocks(image, format, options), image.width, image.height);
}

export const anyImage = (maxSide: number) =>
  fc.tuple(fc.integer({ min: 1, max: maxSide }), fc.integer({ min: 1, max: maxSide })).chain(([width, height]) => {
    const length = width * height * 4;
    return fc.uint8Array({ minLength: length, maxLength: length }).map((data): RgbaImage => ({ width, height, data }));
  });

export const anyColour = fc.array(fc.integer({ min: 0, max: 255 }), { minLength: 3, maxLength: 3 });

export const textureOf = (surfaces: Texture['surfaces'][0], rest: Partial<Texture> = {}): Texture => ({
  kind: 'texture',
  width: surfaces[0].width,
  height: surfaces[0].height,
  pixelFormat: 'rgba8',
  storedAs: '',
  channels: 'rgba',
  maxValue: 255,
  linear: false,
  surfaces: [surfaces],
  ...rest,
});

/** The image itself, then each mip down to 1 x 1. */
export function mipChain(image: RgbaImage, options: FilterOptions = {}): RgbaImage[] {
  const { width, height } = image;
  if (width === 1 && height === 1) return [image];
  return [image, ...mipChain(shrink(image, mipSide(width, 1), mipSide(height, 1), options), options)];
}
