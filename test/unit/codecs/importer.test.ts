import fc from 'fast-check';
import { expect, test } from 'vitest';
import { photoLike } from '../../../bench/inputs/photo';
import { AssetError } from '../../../src/asset/diagnostics';
import type { RgbaImage } from '../../../src/asset/texture';
import { expectKind } from '../../../src/catalog/open';
import type { ImportContext } from '../../../src/cook/importer';
import { textureImporter } from '../../../src/cook/importers/texture';
import { encodeBlocks } from '../../../src/texture/blocks/encode';
import { compareImages } from '../../../src/texture/metrics';
import { toRgba8 } from '../../../src/texture/pixels';
import { openBytes } from '../../support/assets';
import { describeCorpus, readCorpus } from '../../support/corpus';
import { anyImage, imageOf, mipChain, texelAt } from './images';

const pam = ({ width, height, data }: RgbaImage) =>
  Buffer.concat([
    Buffer.from(`P7\nWIDTH ${width}\nHEIGHT ${height}\nDEPTH 4\nMAXVAL 255\nTUPLTYPE RGB_ALPHA\nENDHDR\n`),
    data,
  ]);

const cook = (source: Uint8Array, options: Partial<ImportContext> = {}) =>
  textureImporter.import(source, '/a.pam', { target: 'desktop', compress: true, ...options });

const open = async (payload: Uint8Array) => expectKind(await openBytes('a.htex', payload), 'texture');

test('a 256 x 256 texture has the sizes of the layout', () => {
  const source = pam(photoLike(256, 256));
  expect(cook(source).payload.length).toBe(43_756);
  expect(cook(source, { compress: false }).meta).toMatchObject({ format: 'rgba8', mipCount: 9, payloadBytes: 349_576 });
  expect(cook(source, { mips: false }).meta).toMatchObject({ mipCount: 1, payloadBytes: 20 + 32_768 });
});

test.each([
  ['desktop', 255, 'bc1'],
  ['desktop', 254, 'bc3'],
  ['mobile', 255, 'etc2-rgb8'],
  ['mobile', 254, 'etc2-rgba8'],
] as const)('%s with a last alpha of %i is %s, with the PSNR that the file has', async (target, alpha, format) => {
  const image = photoLike(37, 22);
  image.data[image.data.length - 1] = alpha;
  const { payload, meta, quality } = cook(pam(image), { target });
  const texture = await open(payload);
  expect([meta.format, texture.pixelFormat]).toEqual([format, format]);
  expect(quality).toEqual(mipChain(image).map((mip, index) => compareImages(mip, toRgba8(texture, 0, index))));
});

test('the encoded mips are those of mipChain, hidden colours and all', () => {
  fc.assert(
    fc.property(anyImage(13), fc.boolean(), (noise, linear) => {
      const image = { ...noise, data: noise.data.map((byte, at) => (at % 8 === 3 ? 0 : byte)) };
      const blocks = Buffer.concat(
        mipChain(image, { linear }).map((mip) => encodeBlocks(mip, 'bc3', { skipHidden: !linear })),
      );
      expect(
        blocks.equals(
          cook(pam(image), { role: linear ? 'data' : 'color', format: 'bc3' }).payload.subarray(-blocks.length),
        ),
      ).toBe(true);
    }),
    { numRuns: 30 },
  );
});

test('uncompressed output keeps every byte, and the colour space decides the mips and the flag', async () => {
  const image = imageOf(2, 1, (x) => (x ? [255, 128, 128, 255] : [128, 128, 255, 0]));
  const lastMip = async (options: Partial<ImportContext>) => {
    const texture = await open(cook(pam(image), { compress: false, ...options }).payload);
    expect(toRgba8(texture)).toEqual(image);
    return [texture.linear, ...texelAt(toRgba8(texture, 0, 1), 0, 0)];
  };
  expect(await lastMip({ role: 'color' })).toEqual([false, 255, 128, 128, 128]);
  expect(await lastMip({ colorSpace: 'linear' })).toEqual([true, 192, 128, 192, 128]);
  expect(await lastMip({ normalMap: true })).toEqual([true, 218, 128, 218, 128]);
});

test.each([true, false])(
  'a P6, which is read row by row, cooks like the same pixels as PAM (compress: %s)',
  (compress) => {
    const image = photoLike(37, 22);
    const ppm = Buffer.concat([Buffer.from('P6\n# note\n37 22\n255\n'), image.data.filter((_, at) => at % 4 < 3)]);
    const [{ payload, quality }, general] = [cook(ppm, { compress }), cook(pam(image), { compress })];
    expect([payload, quality]).toEqual([general.payload, general.quality]);
  },
);

test('the widest and the tallest image cook', async () => {
  for (const [width, height] of [
    [65_535, 1],
    [1, 65_535],
  ]) {
    const texture = await open(cook(pam({ width, height, data: new Uint8Array(4 * 65_535).fill(132) })).payload);
    expect(texture.surfaces[0].length).toBe(16);
    expect(texelAt(toRgba8(texture), width - 1, height - 1)).toEqual([132, 132, 132, 132]);
  }
});

test.each([
  ['cut short', 'P6 2 2 255 abcdefghi'],
  ['above maxval', 'P3 1 1 255 0 256 0'],
  ['negative', 'P3 1 1 255 0 -1 0'],
  ['not an image', 'hello'],
])('a source that is %s is refused', (_, text) => {
  expect(() => cook(Buffer.from(text))).toThrow(AssetError);
});

test('floats are kept, or clamped with a warning where the format is given, and NaN is refused', () => {
  const pfm = (...values: number[]) =>
    Buffer.concat([Buffer.from('PF 1 1 -1\n'), new Uint8Array(Float32Array.from(values).buffer)]);
  expect(cook(pfm(0, 0.5, 4))).toMatchObject({ meta: { format: 'bc6h' }, diagnostics: [] });
  expect(cook(pfm(0, 0.5, 1), { format: 'bc1' }).diagnostics).toEqual([]);
  expect(cook(pfm(-1, 0.5, 4), { format: 'bc1' }).diagnostics).toEqual([
    { severity: 'warning', message: expect.stringContaining('2 samples') },
  ]);
  expect(() => cook(pfm(0, NaN, 1))).toThrow(AssetError);
});

describeCorpus('the reference importer’s files', () => {
  test('have the header and offsets that we write', () => {
    for (const [name, compress] of [
      ['glow-bc1.htex', true],
      ['glow-rgba8.htex', false],
    ] as const) {
      const [ours, theirs] = [cook(readCorpus('cooked/glow.ppm'), { compress }).payload, readCorpus('cooked', name)];
      expect([ours.length, ours.subarray(0, 52)]).toEqual([theirs.length, theirs.subarray(0, 52)]);
    }
  });

  test('open', async () => {
    const glow = imageOf(256, 256, (x, y) => [x, y, 128]);
    expect(compareImages(glow, toRgba8(await open(readCorpus('cooked/glow-rgba8.htex')))).psnr).toBe(Infinity);
    expect(compareImages(glow, toRgba8(await open(readCorpus('cooked/glow-bc1.htex')))).psnr).toBeGreaterThan(30);
    expect((await open(readCorpus('cooked/spot.htex'))).surfaces[0].length).toBe(10);
  });
});
