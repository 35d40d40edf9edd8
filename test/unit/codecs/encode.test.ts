import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { photoLike } from '../../../bench/inputs/photo';
import type { BlockFormat } from '../../../src/asset/texture';
import { halfToFloat } from '../../../src/asset/numbers';
import { explainBlock } from '../../../src/texture/blockInfo';
import { decodeFloatBlocks } from '../../../src/texture/blocks/decode';
import { encodeBlocks } from '../../../src/texture/blocks/encode';
import { compareImages, ErrorTally } from '../../../src/texture/metrics';
import { toRgba8 } from '../../../src/texture/pixels';
import { describeCorpus, expected, moreCorpus, readCorpus } from '../../support/corpus';
import { decodeImage } from '../../support/images';
import { anyColour, anyImage, imageOf, largestDifference, roundTrip, texelAt, texelsOf } from './images';

const FORMATS: BlockFormat[] = ['bc1', 'bc3', 'bc7', 'etc2-rgb8', 'etc2-rgba8'];
const psnrOf = (...[image, ...rest]: Parameters<typeof roundTrip>) =>
  compareImages(image, roundTrip(image, ...rest)).psnr;

const levels = (bits: number) =>
  Array.from({ length: 1 << bits }, (_, level) => (level << (8 - bits)) | (level >> (2 * bits - 8)));
const mixes = (bits: number, steps: number) =>
  levels(bits).flatMap((a) => levels(bits).map((b) => Math.floor(((steps - 1) * a + b) / steps)));
const signed = (steps: number[]) => steps.flatMap((step) => [step, -step]);
const stepped = (bits: number) => (step: number) =>
  Array(3).fill(levels(bits).map((level) => Math.min(255, Math.max(0, level + step))));
const ETC_STEPS = signed([2, 8, 5, 17, 9, 29, 13, 42, 18, 60, 24, 80, 33, 106, 47, 183]);

/** Each way in which a format makes one colour, as the values that red, green and blue can then take. */
const FLAT_MODES: Partial<Record<BlockFormat, number[][][]>> = {
  bc1: [2, 3].map((steps) => [5, 6, 5].map((bits) => mixes(bits, steps))),
  bc3: [[5, 6, 5].map((bits) => mixes(bits, 3))],
  'etc2-rgb8': [
    ...ETC_STEPS.map(stepped(5)),
    ...[...ETC_STEPS, ...signed([0, 3, 6, 11, 16, 23, 32, 41, 64])].map(stepped(4)),
    [6, 7, 6].map(levels),
  ],
};

test.each(Object.entries(FLAT_MODES))('a flat colour is as near as %s allows', (format, modes) => {
  const errorOf = (colour: number[], values: number[][]) =>
    colour.reduce(
      (sum, wanted, channel) => sum + Math.min(...values[channel].map((value) => (value - wanted) ** 2)),
      0,
    );
  fc.assert(
    fc.property(anyColour, (colour) => {
      const [first, ...others] = texelsOf(
        roundTrip(
          imageOf(3, 2, () => colour),
          format as BlockFormat,
        ),
      );
      expect(others).toEqual(Array(5).fill(first));
      expect(
        errorOf(
          colour,
          first.map((value) => [value]),
        ),
      ).toBe(Math.min(...modes.map((mode) => errorOf(colour, mode))));
    }),
    { numRuns: 400 },
  );
});

describe.each(FORMATS)('%s', (format) => {
  test('keeps shallow gradients smooth', () => {
    const image = imageOf(256, 64, (x, y) => [60 + (x >> 2), 90 + (y >> 1), 200 - ((x + y) >> 3)]);
    const decoded = roundTrip(image, format);
    expect(largestDifference(image.data, decoded.data)).toBeLessThanOrEqual(3);
    expect(compareImages(image, decoded).psnr).toBeGreaterThan(46);
  });

  test('keeps an edge between red and green, whichever way it runs', () => {
    const image = imageOf(16, 16, (x, y) => (3 * x > 2 * y + 5 ? [255, 0, 0] : [0, 255, 0]));
    expect(largestDifference(image.data, roundTrip(image, format).data)).toBeLessThanOrEqual(2);
  });

  test('keeps any two colours, however few texels have one of them', () => {
    const extreme = fc.array(fc.constantFrom(0, 1, 128, 254, 255), { minLength: 3, maxLength: 3 });
    const colour = fc.oneof(anyColour, extreme);
    const pattern = fc.oneof(
      fc.nat(0xffff),
      fc.nat(15).map((texel) => 1 << texel),
    );
    fc.assert(
      fc.property(colour, colour, pattern, fc.boolean(), (one, other, bits, isBest) => {
        const image = imageOf(4, 4, (x, y) => ((bits >> (4 * y + x)) & 1 ? one : other));
        // Half a level of 5 or 4 bits in each channel.
        expect(psnrOf(image, format, { isBest })).toBeGreaterThanOrEqual(
          20 * Math.log10(255 / (format.startsWith('bc') ? 4 : 8)),
        );
      }),
      { numRuns: 500 },
    );
  });

  test('keeps black text on white', () => {
    const image = imageOf(16, 16, (x, y) => Array(3).fill((x * y) % 3 === 1 ? 0 : 255));
    expect(psnrOf(image, format)).toBe(Infinity);
  });

  test('encodes the last rows and columns of every size as well as the rest', () => {
    for (const width of [1, 2, 3, 5, 17, 19]) {
      for (const height of [1, 2, 3, 6, 7]) {
        const image = imageOf(width, height, (x, y) => [200 - 3 * x - 2 * y, 150 - 3 * x - 2 * y, 120 - 3 * x - 2 * y]);
        expect(largestDifference(image.data, roundTrip(image, format).data)).toBeLessThanOrEqual(6);
      }
    }
  });

  test('is better at best quality', () => {
    const image = photoLike(128, 128);
    expect(psnrOf(image, format)).toBeGreaterThan(32);
    expect(psnrOf(image, format, { isBest: true })).toBeGreaterThan(psnrOf(image, format) + 0.1);
  });

  test('gives the same bytes whatever was encoded before, and tallies the error that decoding shows', () => {
    fc.assert(
      fc.property(anyImage(21), anyImage(21), fc.boolean(), fc.boolean(), (noise, other, isBest, skipHidden) => {
        const image = imageOf(noise.width, noise.height, (x, y) =>
          texelAt(noise, x < 4 ? 0 : x, x < 4 ? 0 : y).slice(0, format === 'bc1' ? 3 : 4),
        );
        const tally = new ErrorTally(image, { skipHidden });
        const first = encodeBlocks(image, format, { isBest, skipHidden, tally });
        encodeBlocks(other, format);
        expect(encodeBlocks(image, format, { isBest, skipHidden })).toEqual(first);
        expect(tally.result()).toEqual(
          compareImages(image, roundTrip(image, format, { isBest, skipHidden }), { skipHidden }),
        );
      }),
      { numRuns: 50 },
    );
  });
});

test('BC1 never uses the transparent entry, and BC3 never depends on the three-colour mode', () => {
  const nearlyFlat = anyImage(12).map((image) => ({ ...image, data: image.data.map((byte) => 100 + (byte & 3)) }));
  fc.assert(
    fc.property(fc.oneof(anyImage(12), nearlyFlat), fc.boolean(), (image, isBest) => {
      expect(texelsOf(roundTrip(image, 'bc1', { isBest })).filter((texel) => texel[3] !== 255)).toEqual([]);
      const block = encodeBlocks(image, 'bc3', { isBest });
      const colours = (format: 'bc1' | 'bc3', bytes: Uint8Array) =>
        explainBlock(format, bytes).texels.map((texel) => texel.slice(0, 3));
      expect(colours('bc1', block.subarray(8))).toEqual(colours('bc3', block));
    }),
  );
});

test('ETC2 takes the planar mode for a gradient in two hues', () => {
  const block = encodeBlocks(
    imageOf(4, 4, (x, y) => [40 + 9 * x, 50 + 9 * y, 128]),
    'etc2-rgb8',
  );
  expect(explainBlock('etc2-rgb8', block).parts[0].mode).toBe('planar');
});

describe.each(['bc3', 'etc2-rgba8'] as const)('%s alpha', (format) => {
  test('is exact where it is flat', () => {
    const image = imageOf(1024, 4, (x) => [0, 0, 0, x >> 2]);
    expect(largestDifference(roundTrip(image, format).data, image.data)).toBe(0);
  });

  test('keeps 0 and 255, and the rest within a palette step', () => {
    const alpha = fc.oneof(fc.constantFrom(0, 255), fc.integer({ min: 0, max: 255 }));
    fc.assert(
      fc.property(
        fc.array(alpha, { minLength: 16, maxLength: 16 }),
        fc.integer({ min: 0, max: 5 }),
        fc.boolean(),
        fc.boolean(),
        (drawn, shift, isInverted, isBest) => {
          const alphas = drawn.map((value) => (isInverted ? 255 - (value >> shift) : value >> shift));
          const decoded = texelsOf(
            roundTrip(
              imageOf(4, 4, (x, y) => [0, 0, 0, alphas[4 * y + x]]),
              format,
              { isBest },
            ),
          );
          for (const [at, wanted] of alphas.entries()) {
            expect(Math.abs(decoded[at][3] - wanted)).toBeLessThanOrEqual(wanted % 255 === 0 ? 0 : 1 + (48 >> shift));
          }
        },
      ),
      { numRuns: 300 },
    );
  });

  test('keeps hidden colours from tinting the visible ones in their block', () => {
    const image = imageOf(4, 4, (x, y) => ((x + y) % 2 ? [60 * x, 255, 255 - 80 * y, 0] : [200, 30, 30, 255]));
    expect(
      largestDifference(texelAt(roundTrip(image, format, { skipHidden: true }), 0, 0), [200, 30, 30, 255]),
    ).toBeLessThanOrEqual(2);
  });
});

test('BC2 has the nearest of its sixteen levels for each alpha', () => {
  const image = imageOf(16, 16, (x, y) => [0, 0, 0, 16 * y + x]);
  expect(texelsOf(roundTrip(image, 'bc2')).map((texel) => texel[3])).toEqual(
    texelsOf(image).map((texel) => 17 * Math.round(texel[3] / 17)),
  );
});

test.each([
  ['bc4', 1],
  ['bc5', 2],
  ['bc7', 4],
] as const)('every flat value is exact in %s', (format, channels) => {
  const image = imageOf(1024, 4, (x) => [x >> 2, 255 - (x >> 2), (7 * (x >> 2)) & 255, (13 * (x >> 2)) & 255]);
  const kept = (texels: number[][]) => texels.flatMap((texel) => texel.slice(0, channels));
  for (const isBest of [false, true])
    expect(largestDifference(kept(texelsOf(roundTrip(image, format, { isBest }))), kept(texelsOf(image)))).toBe(0);
});

test('BC7 keeps a block opaque or transparent, whatever its neighbours are', () => {
  fc.assert(
    fc.property(anyImage(20), fc.nat(6), fc.boolean(), (noise, shift, isBest) => {
      const alphaAt = (x: number, y: number) => [255, 0, undefined][((x >> 2) * (y >> 2)) % 3];
      const image = imageOf(noise.width, noise.height, (x, y) =>
        texelAt(noise, x, y).map((value, channel) => (channel === 3 ? (alphaAt(x, y) ?? value) : value >> shift)),
      );
      const decoded = roundTrip(image, 'bc7', { isBest });
      const wanted = imageOf(noise.width, noise.height, (x, y) =>
        texelAt(decoded, x, y).with(3, alphaAt(x, y) ?? texelAt(decoded, x, y)[3]),
      );
      expect(largestDifference(decoded.data, wanted.data)).toBe(0);
    }),
  );
});

test('every flat half float is exact in BC6H', () => {
  const [width, height] = [(4 * 0x7c00) / 16, 4];
  for (let start = 0; start < 16; start += 3) {
    const halfAt = (at: number) => Math.min(0x7bff, 16 * (((at >> 2) % width) >> 2) + start + (at & 3));
    const data = new Float32Array(4 * width * height).map((_, at) => ((at & 3) === 3 ? 1 : halfToFloat(halfAt(at))));
    const decoded = decodeFloatBlocks('bc6h', encodeBlocks({ width, height, data }, 'bc6h'), width, height);
    expect(largestDifference(decoded.data, data)).toBe(0);
  }
});

const mean = (values: number[]) => values.reduce((sum, value) => sum + value) / values.length;

moreCorpus.describe('real art', () => {
  const open = (path: string) => decodeImage(moreCorpus.read(path), path);

  // The peers' figures are those of stb_dxt, and of rgbcx hq less 0.3 dB.
  test.each([
    ['bc4', 'l', 'rock_rough.jpg', 48.93, 50.14],
    ['bc5', 'rg', 'toy_box_normal.png', 50.63, 52.2],
  ] as const)('%s reaches its peers', (format, channels, name, usual, best) => {
    const image = toRgba8(open(`art/${name}`));
    const psnr = (isBest: boolean) => compareImages(image, roundTrip(image, format, { isBest }), { channels }).psnr;
    expect(psnr(false)).toBeGreaterThan(usual);
    expect(psnr(true)).toBeGreaterThan(best);
  });

  test('BC7 with alpha is as near to bc7e as it is on photos', () => {
    const images = ['grass.png', 'tree.tga', 'window.png'].map((name) => toRgba8(open(`art/${name}`)));
    expect(mean(images.map((image) => psnrOf(image, 'bc7')))).toBeGreaterThan(mean([44.57, 37.85, 57.4]) - 0.38);
    expect(mean(images.map((image) => psnrOf(image, 'bc7', { isBest: true })))).toBeGreaterThan(
      mean([44.75, 37.99, 57.6]),
    );
  });

  test.each([
    ['hdr/memorial.hdr', 0.0579],
    ['hdr/hdr-rgb-00.hdr', 0.1579],
  ])('BC6H of %s is as good as Intel’s fast mode', (path, stops) => {
    const [[image]] = open(path).surfaces;
    const { data } = decodeFloatBlocks('bc6h', encodeBlocks(image, 'bc6h'), image.width, image.height);
    let error = 0;
    for (let at = 0; at < data.length; at++) error += Math.log2((data[at] + 1 / 256) / (image.data[at] + 1 / 256)) ** 2;
    expect(Math.sqrt(error / (0.75 * data.length))).toBeLessThan(stops);
  });
});

describeCorpus('the corpus photos', () => {
  test('reach 45.5 dB as BC7, and 46.2 dB at best', () => {
    const images = Object.keys(expected().photos).map((path) => toRgba8(decodeImage(readCorpus(path), path)));
    expect(mean(images.map((image) => psnrOf(image, 'bc7')))).toBeGreaterThan(45.5);
    expect(mean(images.map((image) => psnrOf(image, 'bc7', { isBest: true })))).toBeGreaterThan(46.2);
  });

  test('reach stb_dxt HIGHQUAL by default, and come within 0.1 dB of rgbcx level 10 at best', () => {
    for (const [path, { bc1Psnr }] of Object.entries<{ bc1Psnr: Record<string, number> }>(expected().photos)) {
      const image = toRgba8(decodeImage(readCorpus(path), path));
      expect(psnrOf(image, 'bc1'), path).toBeGreaterThan(bc1Psnr.stbHighQual);
      expect(psnrOf(image, 'bc1', { isBest: true }), path).toBeGreaterThan(bc1Psnr.rgbcx10 - 0.1);
      expect(psnrOf(image, 'etc2-rgb8'), path).toBeGreaterThan(bc1Psnr.stbHighQual);
    }
  });
});
