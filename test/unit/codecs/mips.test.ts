import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { RgbaImage, Texture } from '../../../src/asset/texture';
import { fitWithin, toRgba8 } from '../../../src/texture/pixels';
import { anyColour, anyImage, imageOf, largestDifference, mipChain, texelAt, texelsOf, textureOf } from './images';

const toLight = (byte: number) => (byte / 255 <= 0.04045 ? byte / 255 / 12.92 : ((byte / 255 + 0.055) / 1.055) ** 2.4);
const toByte = (light: number) => 255 * (light <= 0.0031308 ? 12.92 * light : 1.055 * light ** (1 / 2.4) - 0.055);

/** The definition: enlarge to a common grid, then average. */
function exactMip(image: RgbaImage, width: number, height: number, linear: boolean) {
  return imageOf(width, height, (x, y) => {
    const covered = texelsOf(
      imageOf(image.width, image.height, (u, v) =>
        texelAt(image, Math.floor((x * image.width + u) / width), Math.floor((y * image.height + v) / height)),
      ),
    );
    const sum = (value: (texel: number[]) => number) => covered.reduce((total, texel) => total + value(texel), 0);
    const alpha = sum((texel) => texel[3]);
    const weight = (texel: number[]) => (alpha > 0 ? texel[3] / alpha : 1 / covered.length);
    const mean = (channel: number) =>
      linear || channel === 3
        ? sum((texel) => texel[channel]) / covered.length
        : toByte(sum((texel) => weight(texel) * toLight(texel[channel])));
    return [0, 1, 2, 3].map((channel) => Math.round(mean(channel)));
  });
}

test('each mip is the mean of the area that it covers, for odd sides too', () => {
  fc.assert(
    fc.property(anyImage(9), fc.boolean(), fc.boolean(), (drawn, linear, isOpaque) => {
      const image = { ...drawn, data: drawn.data.map((byte, at) => (isOpaque && at % 4 === 3 ? 255 : byte)) };
      const chain = mipChain(image, { linear });
      expect(chain.length).toBe(1 + Math.floor(Math.log2(Math.max(image.width, image.height))));
      for (const [index, { width, height, data }] of chain.slice(1).entries()) {
        expect([width, height]).toEqual([image.width, image.height].map((side) => Math.max(1, side >> (index + 1))));
        expect(largestDifference(data, exactMip(chain[index], width, height, linear).data)).toBeLessThanOrEqual(1);
      }
    }),
  );
});

test('black and white average to 188 as colour and to 128 as data', () => {
  const checker = imageOf(2, 2, (x, y) => Array(3).fill(255 * (x ^ y)));
  expect(texelAt(mipChain(checker)[1], 0, 0)).toEqual([188, 188, 188, 255]);
  expect(texelAt(mipChain(checker, { linear: true })[1], 0, 0)).toEqual([128, 128, 128, 255]);
});

test('every flat value survives the whole chain', () => {
  for (let value = 0; value < 256; value++) {
    const chain = mipChain(imageOf(10, 6, () => Array(4).fill(value)));
    expect(texelAt(chain.at(-1)!, 0, 0)).toEqual(Array(4).fill(value));
  }
});

test('the colour of transparent texels never reaches a visible one', () => {
  fc.assert(
    fc.property(anyImage(20), anyColour, (noise, colour) => {
      const image = imageOf(noise.width, noise.height, (x, y) => {
        const texel = texelAt(noise, x, y);
        return texel[3] % 2 ? [...texel.slice(0, 3), 0] : [...colour, 255];
      });
      const visible = mipChain(image)
        .flatMap(texelsOf)
        .filter((texel) => texel[3] > 0);
      expect(visible.filter((texel) => largestDifference(texel.slice(0, 3), colour) > 0)).toEqual([]);
    }),
    { numRuns: 40 },
  );
});

test('the mips of a normal map hold unit vectors', () => {
  const ridge = imageOf(2, 2, (x) => [x ? 218 : 37, 128, 218]);
  expect(texelAt(mipChain(ridge, { normalMap: true })[1], 0, 0)).toEqual([128, 128, 255, 255]);
  fc.assert(
    fc.property(anyImage(9), (image) => {
      for (const texel of mipChain(image, { normalMap: true }).slice(1).flatMap(texelsOf)) {
        expect(Math.abs(Math.hypot(...texel.slice(0, 3).map((byte) => byte / 127.5 - 1)) - 1)).toBeLessThan(0.008);
      }
    }),
  );
});

test('fitWithin keeps the shape, never enlarges, and starts from the smallest mip that is large enough', () => {
  const texture = textureOf([0, 1, 2, 3].map((mip) => imageOf(64 >> mip, 16 >> mip, () => [mip, 0, 0])));
  expect(fitWithin(texture, 100)).toEqual(texture.surfaces[0][0]);
  expect(fitWithin(texture, 20)).toEqual(imageOf(20, 5, () => [1, 0, 0]));
  expect(fitWithin(texture, 1)).toEqual(imageOf(1, 1, () => [3, 0, 0]));
});

test('toRgba8 scales and clamps 16-bit and float values', () => {
  const convert = (data: Uint16Array | Float32Array, rest: Partial<Texture>) => [
    ...toRgba8(textureOf([{ width: 1, height: 1, data }], rest)).data,
  ];
  expect(convert(Uint16Array.of(0, 512, 1023, 2000), { pixelFormat: 'rgba16', maxValue: 1023 })).toEqual([
    0, 128, 255, 255,
  ]);
  expect(convert(Float32Array.of(-1, 0.5, NaN, Infinity), { pixelFormat: 'rgba32f', maxValue: 1 })).toEqual([
    0, 128, 0, 255,
  ]);
});
