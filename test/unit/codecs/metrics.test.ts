import fc from 'fast-check';
import { Vector3 } from 'three';
import { expect, test } from 'vitest';
import { compareImages } from '../../../src/texture/metrics';
import { anyImage, imageOf, texelsOf } from './images';

test('PSNR follows its formula, over alpha too only when alpha is used', () => {
  fc.assert(
    fc.property(anyImage(19), fc.boolean(), (noise, isOpaque) => {
      const alter = (change: (byte: number) => number) => ({
        ...noise,
        data: noise.data.map((byte, at) => (isOpaque && at % 4 === 3 ? 255 : change(byte))),
      });
      const [a, b] = [alter((byte) => byte), alter((byte) => 255 - byte)];
      const error = a.data.reduce((sum, byte, at) => sum + (byte - b.data[at]) ** 2, 0);
      expect(compareImages(a, b).psnr).toBeCloseTo(
        10 * Math.log10((255 ** 2 * a.data.length * (isOpaque ? 0.75 : 1)) / error),
        9,
      );
    }),
  );
});

test('the worst block is found, also where the edge cuts it', () => {
  const marked = imageOf(10, 7, (x, y) => [x === 9 && y === 6 ? 9 : x === 1 ? 4 : 0, 0, 0]);
  expect(
    compareImages(
      imageOf(10, 7, () => [0, 0, 0]),
      marked,
    ).worstBlock,
  ).toEqual({ x: 8, y: 4 });
  expect(compareImages(marked, marked)).toEqual({ psnr: Infinity, channelPsnr: Infinity, worstBlock: undefined });
});

test('skipHidden leaves out the colour under alpha 0, but not a change of alpha', () => {
  const texel = (...colour: number[]) => imageOf(1, 1, () => colour);
  expect(compareImages(texel(9, 9, 9, 0), texel(0, 0, 0, 0)).psnr).toBeLessThan(Infinity);
  expect(compareImages(texel(9, 9, 9, 0), texel(0, 0, 0, 0), { skipHidden: true }).psnr).toBe(Infinity);
  expect(compareImages(texel(9, 9, 9, 0), texel(0, 0, 0, 255), { skipHidden: true }).psnr).toBeCloseTo(
    10 * Math.log10(4),
  );
});

test('the angle of a normal map is the mean of its texels’ angles, however far they turn', () => {
  const vectorsOf = (image) => texelsOf(image).map((texel) => texel.slice(0, 3).map((byte) => byte - 127.5));
  fc.assert(
    fc.property(anyImage(9), fc.nat(255), (image, mask) => {
      const other = { ...image, data: image.data.map((byte) => byte ^ mask) };
      const [ours, theirs] = [image, other].map(vectorsOf);
      const angles = ours.map((vector, at) => new Vector3(...vector).angleTo(new Vector3(...theirs[at])));
      const mean = (angles.reduce((sum, angle) => sum + angle) / angles.length) * (180 / Math.PI);
      expect(compareImages(image, other, { isNormalMap: true }).angle).toBeCloseTo(mean, 1);
    }),
  );
});
