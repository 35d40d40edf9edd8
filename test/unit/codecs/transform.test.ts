import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { photoLike } from '../../../bench/inputs/photo';
import { fullMipCount, mipSide, type Texture, TEXTURE_FORMATS, type TextureFormat } from '../../../src/asset/texture';
import { cubeOf } from '../../../src/texture/cube';
import { encodeTexture, sourceMips } from '../../../src/texture/encode';
import { shrink } from '../../../src/texture/mips';
import { decodeSurface, rescale, toRgba8 } from '../../../src/texture/pixels';
import { resample } from '../../../src/texture/resample';
import { imageOfRows, readRow, sampleArrayOf, toLight, toSrgb } from '../../../src/texture/rgba';
import { type EncodeSettings, RESIZES, ROLES } from '../../../src/texture/settings';
import { moreCorpus } from '../../support/corpus';
import { decodeImage } from '../../support/images';
import { anyImage, imageOf, largestDifference, texelAt, texelsOf, textureOf } from './images';

type Painter = (x: number, y: number) => number[];

const bytes = (side: number, paint: Painter) => textureOf([imageOf(side, side, paint)]);

function deep(side: number, maxValue: number, paint: Painter) {
  const data = new (maxValue === 1 ? Float32Array : Uint16Array)(4 * side * side).fill(maxValue);
  for (let at = 0; at < side * side; at++) data.set(paint(at % side, Math.floor(at / side)), 4 * at);
  const pixelFormat = maxValue === 1 ? 'rgba32f' : 'rgba16';
  return textureOf([{ width: side, height: side, data }], { pixelFormat, maxValue, linear: maxValue === 1 });
}

const noiseAt: Painter = (x, y) => [...createHash('md5').update(`${x} ${y}`).digest().subarray(0, 3)];
const OPAQUE = bytes(8, (x) => [200, 9 * x, 0]);
const TRANSLUCENT = bytes(8, (x) => [200, 0, 0, 30 * x]);
const GREY = bytes(8, (x) => [x, x, x]);
const NORMALS = bytes(8, (x) => [128 + 5 * x, 128, 250]);
const BRIGHT = deep(8, 1, (x) => [10 * x, 1, 0.5]);
const OLD_RUNTIME: TextureFormat[] = ['bc1', 'bc3', 'rgba8'];

test.each<[string, Texture, EncodeSettings, TextureFormat, RegExp?]>([
  ['opaque colour', OPAQUE, {}, 'bc1'],
  ['colour with alpha', TRANSLUCENT, {}, 'bc3'],
  ['colour that BC1 ruins', bytes(68, noiseAt), {}, 'bc7'],
  ['a tiny one that BC7 ruins too', bytes(8, noiseAt), {}, 'rgba8'],
  ['the same with one format named', bytes(8, noiseAt), { format: 'bc1' }, 'bc1'],
  ['a large one for an old runtime', bytes(68, noiseAt), { format: OLD_RUNTIME }, 'bc1'],
  ['alpha for a runtime without BC3', TRANSLUCENT, { format: ['bc1', 'rgba8'] }, 'rgba8'],
  ['alpha forced into BC1', TRANSLUCENT, { format: 'bc1' }, 'bc1', /Left out alpha/],
  ['premultiplied colour', { ...TRANSLUCENT, isPremultiplied: true }, {}, 'bc3', /source is premultiplied/],
  ['normals', NORMALS, { role: 'normal' }, 'bc5'],
  ['normals for an old runtime', NORMALS, { role: 'normal', format: OLD_RUNTIME }, 'rgba8'],
  ['normals in object space', bytes(8, (x) => [128, 128, x < 4 ? 1 : 255]), { role: 'normal' }, 'bc7'],
  ['normals with a height in alpha', bytes(8, (x) => [128, 128, 255, x]), { role: 'normal' }, 'bc7'],
  ['grey data', GREY, { role: 'data' }, 'bc4'],
  ['grey data with a faint tint', bytes(8, (x) => [30 * x, 30 * x + 1, 30 * x + 6]), { role: 'data' }, 'bc4'],
  ['faint data in two channels', bytes(8, (x, y) => [125 + x, 125 + y, 128]), { role: 'data' }, 'bc7'],
  ['16-bit grey data', deep(8, 65_535, (x) => [x, x, x]), { role: 'data' }, 'r16'],
  ['other data', OPAQUE, { role: 'data' }, 'bc7'],
  ['other data forced into BC4', OPAQUE, { role: 'data', format: 'bc4' }, 'bc4', /Left out green and blue/],
  ['data beyond 1', BRIGHT, { role: 'data' }, 'rgba16f'],
  ['light', BRIGHT, {}, 'bc6h'],
  ['light without compression', BRIGHT, { compress: false }, 'rgba16f'],
  ['light for a phone', BRIGHT, { target: 'mobile' }, 'rgba16f'],
  ['light with alpha', deep(4, 1, () => [2, 2, 2, 0.5]), {}, 'rgba16f'],
  ['a signed field', deep(8, 1, (x) => [x - 4, 0, 0]), {}, 'rgba16f'],
  ['a sun', deep(4, 1, () => [1e6, 1, 1]), {}, 'bc6h', /Clamped 16 samples outside 0 to 65,504/],
  ['light for an old runtime', BRIGHT, { format: OLD_RUNTIME }, 'rgba8', /Clamped 56 samples outside 0 to 1/],
])('%s gets its format', (_, source, settings, format, warning) => {
  const encoded = encodeTexture(source, settings);
  expect([encoded.format, encoded.diagnostics.map(({ message }) => message)]).toEqual([
    format,
    warning ? [expect.stringMatching(warning)] : [],
  ]);
});

test('a value that is not finite is refused with its pixel', () => {
  expect(() => encodeTexture(deep(4, 1, (x, y) => [x === 2 && y === 3 ? NaN : 0, 0, 0]))).toThrow(
    /1 sample .* pixel 2, 3/,
  );
});

function coverageErrors(source: Texture, settings: EncodeSettings) {
  const { texture } = encodeTexture(source, { ...settings, role: 'cutout' });
  const shareOf = ({ data }: { data: Uint8Array }) =>
    data.filter((value, at) => at % 4 === 3 && value > 255 * (settings.alphaCutoff ?? 0.5)).length / (data.length / 4);
  const wanted = shareOf(toRgba8(source));
  const mips = texture.surfaces[0].filter(({ width, height }) => Math.min(width, height) >= 16);
  return mips.map((_, mip) => Math.abs(shareOf(toRgba8(texture, 0, mip)) - wanted));
}

test.each<EncodeSettings>([{}, { alphaCutoff: 0.25 }, { target: 'mobile' }, { format: 'bc7' }, { maxSize: 50 }])(
  'a cutout keeps its coverage with %o',
  (settings) => {
    const patterns: Painter[] = [
      (x, y) => [30, 160, 40, noiseAt(x, y)[0] < 59 ? 255 : 0],
      (x) => [30, 160, 40, x % 4 ? 0 : 255],
    ];
    for (const pattern of patterns)
      expect(Math.max(...coverageErrors(bytes(128, pattern), settings))).toBeLessThan(0.01);
  },
);

test('normals are made unit length before z is dropped, and their damage is an angle', () => {
  const short = bytes(4, () => [160, 128, 160]);
  const { texture, quality } = encodeTexture(short, { role: 'normal' });
  expect([texelAt(toRgba8(texture), 0, 0), texture.linear, texture.isNormalMap]).toEqual([
    [218, 129, 0, 255],
    true,
    true,
  ]);
  expect(quality![0].angle).toBeLessThan(0.5);
  const flipped = encodeTexture(
    bytes(4, () => [128, 218, 218]),
    { role: 'normal', flipGreen: true, compress: false },
  );
  expect(texelAt(toRgba8(flipped.texture), 0, 0)).toEqual([128, 37, 218, 255]);
  const xyOnly = encodeTexture(
    bytes(4, () => [218, 128, 2]),
    { role: 'normal', compress: false },
  );
  expect(texelAt(toRgba8(xyOnly.texture), 0, 0)).toEqual([218, 128, 217, 255]);
});

test('float normals may run from -1 to 1', () => {
  const { texture, diagnostics } = encodeTexture(
    deep(4, 1, () => [-0.6, 0, 0.8]),
    { role: 'normal' },
  );
  expect([texelAt(toRgba8(texture), 0, 0), diagnostics]).toEqual([[51, 128, 0, 255], []]);
});

test('the angle is the mean of the angles between the normals', () => {
  const source = bytes(16, (x, y) => [...noiseAt(x, y).slice(0, 2), 255]);
  const settings = { role: 'normal', format: 'bc1' } as const;
  const { texture, quality } = encodeTexture(source, settings);
  const [before, after] = [sourceMips(source, settings), texture].map((side) =>
    texelsOf(toRgba8(side)).map((texel) => texel.slice(0, 3).map((byte) => byte - 127.5)),
  );
  const angles = before.map((a, at) =>
    Math.acos(
      Math.min(
        1,
        a.reduce((dot, value, axis) => dot + value * after[at][axis], 0) / Math.hypot(...a) / Math.hypot(...after[at]),
      ),
    ),
  );
  expect(quality![0].angle).toBeCloseTo((angles.reduce((sum, angle) => sum + angle) * 180) / Math.PI / 256, 2);
});

test('alpha as data keeps the colour under it, and still filters as sRGB', () => {
  const source = bytes(4, (x) => (x % 2 ? [0, 255, 0, 255] : [255, 0, 0, 0]));
  const { texture } = encodeTexture(source, { alphaIsData: true });
  expect([texelAt(toRgba8(texture), 0, 0), texture.linear]).toEqual([[255, 0, 0, 0], false]);
  expect(texelAt(toRgba8(sourceMips(source, { alphaIsData: true }), 0, 1), 0, 0)).toEqual([188, 188, 0, 128]);
});

test('premultiplying is done on light, once, and leaves no colour under alpha 0', () => {
  const source = bytes(4, (x) => [255, 255, 255, x % 2 ? 255 : 0]);
  const { texture } = encodeTexture(source, { premultiply: true });
  expect(texelAt(toRgba8(texture), 0, 0)).toEqual([0, 0, 0, 0]);
  const plain = encodeTexture(source, { premultiply: true, compress: false }).texture;
  expect(texelAt(toRgba8(plain, 0, 1), 0, 0)).toEqual([188, 188, 188, 128]);
  expect(toRgba8(encodeTexture(plain, { premultiply: true, compress: false }).texture, 0, 1)).toEqual(
    toRgba8(plain, 0, 1),
  );
});

test.each<[EncodeSettings, number[]]>([
  [{ maxSize: 50 }, [50, 15]],
  [{ maxSize: 500 }, [101, 30]],
  [{ resize: 'power-of-two' }, [128, 32]],
  [{ resize: 'power-of-two', maxSize: 100 }, [64, 32]],
  [{ resize: 'whole-blocks' }, [100, 32]],
  [{ resize: 'whole-blocks', maxSize: 50 }, [48, 16]],
])('101 × 30 with %o is %o, and a flat colour stays', (settings, size) => {
  const source = textureOf([imageOf(101, 30, () => [7, 99, 201, 77])]);
  const { texture } = encodeTexture(source, { ...settings, compress: false });
  expect(toRgba8(texture)).toEqual(imageOf(size[0], size[1], () => [7, 99, 201, 77]));
});

test('bytes and deep values are resized alike, and shrink as mips do', () => {
  const side = fc.integer({ min: 1, max: 12 });
  fc.assert(
    fc.property(
      anyImage(9),
      side,
      side,
      fc.boolean(),
      fc.boolean(),
      (image, width, height, linear, isAlphaWeighted) => {
        const options = { linear, isAlphaWeighted };
        const { data } = resample(image, { width, height }, 255, options);
        const wide = resample(rescale(image, 255, 65_535), { width, height }, 65_535, options);
        expect(largestDifference(rescale(wide, 65_535, 255).data, data)).toBeLessThanOrEqual(1);
        if (width <= image.width && height <= image.height)
          expect(shrink(image, width, height, options).data).toEqual(data);
      },
    ),
  );
});

test('any size and settings give a whole chain, which is the one that sourceMips gives', () => {
  const settings = fc.record({
    role: fc.constantFrom(...ROLES),
    format: fc.constantFrom(...TEXTURE_FORMATS),
    resize: fc.constantFrom(...RESIZES),
    maxSize: fc.option(fc.integer({ min: 1, max: 9 })),
    premultiply: fc.boolean(),
  });
  const sizesOf = ({ surfaces }: Texture) => surfaces[0].map(({ width, height }) => [width, height]);
  fc.assert(
    fc.property(anyImage(6), settings, (image, asked) => {
      const { texture } = encodeTexture(textureOf([image]), asked);
      const chain = Array.from({ length: fullMipCount(texture) }, (_, mip) =>
        [texture.width, texture.height].map((side) => mipSide(side, mip)),
      );
      expect([sizesOf(texture), sizesOf(sourceMips(textureOf([image]), asked))]).toEqual([chain, chain]);
    }),
    { numRuns: 300 },
  );
});

test('a side that grows is interpolated', () => {
  const { data } = resample(
    imageOf(2, 2, (x, y) => [200 * x, 200 * y, 0]),
    { width: 4, height: 4 },
    255,
    { linear: true },
  );
  const steps = [0, 50, 150, 200];
  expect(data).toEqual(imageOf(4, 4, (x, y) => [steps[x], steps[y], 0]).data);
});

test('PSNR is measured in the source’s own precision, and R16 loses nothing', () => {
  const ramp = deep(32, 65_535, (x, y) => Array(3).fill(30_000 + 16 * x + (y >> 1)));
  const psnrAs = (format?: TextureFormat) => encodeTexture(ramp, { role: 'data', format }).quality![0].psnr;
  // Rounding to 8 bits leaves a twelfth of a step squared.
  for (const format of ['bc4', 'rgba8'] as const) expect(psnrAs(format)).toBeCloseTo(10 * Math.log10(12 * 255 ** 2), 0);
  expect(psnrAs()).toBe(Infinity);
  expect(encodeTexture(ramp, { role: 'data' }).texture.surfaces[0][1].data[0]).toBe(30_008);
});

test('the worst channel is told apart from the mean, and one that is not kept does not count', () => {
  const source = bytes(16, (x, y) => [0, 0, 0, noiseAt(x, y)[0]]);
  const [{ psnr, channelPsnr }] = encodeTexture(source, { role: 'data', format: 'bc3' }).quality!;
  expect(psnr - channelPsnr).toBeCloseTo(10 * Math.log10(4));
  expect(encodeTexture(source, { role: 'data', format: 'bc4' }).quality![0].psnr).toBe(Infinity);
});

test('floats are averaged as they are, and sRGB colour becomes light in a float format', () => {
  const { texture } = encodeTexture(
    deep(2, 1, (x) => [x ? 1000 : 0, 1, -2]),
    { compress: false },
  );
  expect([...texture.surfaces[0][1].data]).toEqual([500, 1, -2, 1]);
  const grey = encodeTexture(
    bytes(4, () => [188, 188, 188]),
    { format: 'bc6h' },
  ).texture;
  expect(decodeSurface(grey).data[0]).toBeCloseTo(0.503, 3);
});

test('a source in blocks keeps them and its own mips, and gets the mips that it lacks', () => {
  const painted = textureOf([photoLike(16, 16), imageOf(8, 8, () => [255, 0, 0])]);
  const blocks = encodeTexture(painted, { format: 'bc7', lastMipSide: 8 }).texture;
  const again = encodeTexture(blocks).texture;
  expect(again.surfaces[0].slice(0, 2)).toEqual(blocks.surfaces[0]);
  expect(texelAt(toRgba8(again, 0, 4), 0, 0)).toEqual([255, 0, 0, 255]);
  expect(encodeTexture(blocks, { maxSize: 8 }).texture.surfaces[0][0]).toEqual(blocks.surfaces[0][1]);
});

test.each<EncodeSettings>([
  {},
  { role: 'cutout' },
  { role: 'normal', flipGreen: true },
  { role: 'data' },
  { premultiply: true },
  { maxSize: 9 },
])('an image of rows is never made whole for %o', (settings) => {
  const image = imageOf(18, 18, (x, y) => [9 * x, 9 * y, 200, 15 * x]);
  const wide = { ...image, data: Uint16Array.from(image.data, (value) => 256 * value) };
  for (const [whole, rest] of [
    [image, {}],
    [wide, { pixelFormat: 'rgba16', maxValue: 65_535 }],
  ] as const) {
    const rows = imageOfRows(18, 18, (y, target) => readRow(whole, y, target), sampleArrayOf(whole));
    const options = { ...settings, format: 'bc7' } as const;
    expect(encodeTexture(textureOf([rows], rest), options)).toEqual(encodeTexture(textureOf([whole], rest), options));
    expect(Object.getOwnPropertyDescriptor(rows, 'data')!.get).toBeDefined();
  }
});

test.for(['bc1', 'bc7', 'rgba8'] as const)(
  'the PSNR of a 16-bit source as %s is that of its decoded texels',
  (format) => {
    const data = new Uint16Array(4 * 21 * 10).map((_, at) => (at % 4 < 3 ? at * 61 + ((at * at) % 3000) : 65_535));
    const source = textureOf([{ width: 21, height: 10, data }], { pixelFormat: 'rgba16', maxValue: 65_535 });
    const { texture, quality } = encodeTexture(source, { format });
    const error = [...toRgba8(texture).data].reduce((sum, byte, at) => sum + (byte / 255 - data[at] / 65_535) ** 2, 0);
    expect(quality![0].psnr).toBeCloseTo(10 * Math.log10((3 * 21 * 10) / error), 3);
  },
);

test('16-bit colours are averaged as light, and rounded to the nearest value', () => {
  const data = new Uint16Array(4 * 4096).map((_, at) => (at % 4 < 3 ? Math.floor((at * at * at) / 2 ** 26) : 65_535));
  const mip = resample({ width: 4096, height: 1, data }, { width: 2048, height: 1 }, 65_535, {});
  const lightAt = (at) => toLight(data[at] / 65_535);
  const exact = Array.from(mip.data, (_, at) => {
    const from = 2 * at - (at % 4);
    return 65_535 * toSrgb((lightAt(from) + lightAt(from + 4)) / 2);
  });
  expect(largestDifference(mip.data, exact)).toBeLessThan(0.55);
});

test('the faces of a cube must match', () => {
  expect(() => cubeOf([...Array(5).fill(OPAQUE), bytes(4, noiseAt)])).toThrow(/face 6 is 4 × 4 and the first is 8 × 8/);
  expect(() => cubeOf([...Array(5).fill(OPAQUE), BRIGHT])).toThrow(/one kind of value/);
  const mixed = cubeOf([...Array(5).fill(OPAQUE), deep(8, 65_535, () => [1, 2, 3])]);
  expect(toRgba8(mixed, 4)).toEqual(toRgba8(OPAQUE));
});

test('each face of a cube is converted by its own profile, if it is colour', () => {
  const profile = { bytes: new Uint8Array(), toSrgb: () => GREY };
  const cube = cubeOf([OPAQUE, { ...OPAQUE, profile }, ...Array(4).fill(OPAQUE)]);
  const facesAs = (role: 'color' | 'data') =>
    encodeTexture(cube, { role, compress: false }).texture.surfaces.map(([top]) => top);
  expect(facesAs('color')).toEqual([OPAQUE, GREY, OPAQUE, OPAQUE, OPAQUE, OPAQUE].map((face) => toRgba8(face)));
  expect(facesAs('data')).toEqual(Array(6).fill(toRgba8(OPAQUE)));
});

moreCorpus.describe('real cutouts', () => {
  test.each(['grass.png', 'tree.tga'])('%s keeps its coverage', (name) => {
    expect(Math.max(...coverageErrors(decodeImage(moreCorpus.read('art', name), name), {}))).toBeLessThan(0.01);
  });
});
