import { crc32, deflateSync } from 'node:zlib';
import * as fc from 'fast-check';
import jpeg from 'jpeg-js';
import { PNG } from 'pngjs';
import { describe, expect, test } from 'vitest';
import { AssetError } from '../../../src/asset/diagnostics';
import { decodeImage } from '../../support/images';
import { encodePng } from '../../../src/formats/png/writer';
import { toRgba8 } from '../../../src/texture/pixels';

const pixelsOf = (name: string, bytes: Uint8Array) => [...toRgba8(decodeImage(bytes, name, [])).data];
const u16 = (value: number) => [value & 255, (value >> 8) & 255];
const u32 = (value: number) => [...u16(value), ...u16(value >> 16)];
const big32 = (value: number) => u32(value).reverse();
const [RED, BLUE, BLACK, WHITE] = [[255, 0, 0, 255], [0, 0, 255, 255], [0, 0, 0, 255], [255, 255, 255, 255]]; // prettier-ignore

function png(
  size: number[],
  [depth, type, interlace = 0]: number[],
  rows: number[],
  extra: Record<string, number[]> = {},
) {
  const chunks = {
    IHDR: [...size.flatMap(big32), depth, type, 0, 0, interlace],
    ...extra,
    IDAT: [...deflateSync(Uint8Array.from(rows))],
    IEND: [],
  };
  const body = Object.entries(chunks).flatMap(([name, data]) => {
    const named = Buffer.from([...Buffer.from(name), ...data]);
    return [...big32(data.length), ...named, ...big32(crc32(named))];
  });
  return Uint8Array.of(0x89, 0x50, 0x4e, 0x47, 13, 10, 26, 10, ...body);
}

function bmp(
  [width, height]: number[],
  depth: number,
  pixels: number[],
  { compression = 0, table = [] as number[], headerSize = 40 } = {},
) {
  const colours = depth <= 8 ? table.length / 4 : 0;
  const header = [headerSize, width, height, 1 | (depth << 16), compression, pixels.length, 0, 0, colours, 0];
  return Uint8Array.of(0x42, 0x4d, ...[0, 0, 54 + table.length, ...header].flatMap(u32), ...table, ...pixels);
}

function tga(
  [width, height]: number[],
  type: number,
  depth: number,
  pixels: number[],
  { flags = 0, palette = [] as number[] } = {},
) {
  const map = palette.length > 0 ? [1, type, 0, 0, ...u16(palette.length / 3), 24] : [0, type, 0, 0, 0, 0, 0];
  return Uint8Array.of(0, ...map, 0, 0, 0, 0, ...u16(width), ...u16(height), depth, flags, ...palette, ...pixels);
}

/** One pixel each, written by Pillow. */
const PROGRESSIVE_JPEG =
  '/9j/4AAQSkZJRgABAQAAAQABAAD/2wBDAAEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQH/wgALCAABAAEBAREA/8QAFAABAAAAAAAAAAAAAAAAAAAAAP/aAAgBAQAAAAF//8QAFBABAAAAAAAAAAAAAAAAAAAAAP/aAAgBAQABBQJ//8QAFBABAAAAAAAAAAAAAAAAAAAAAP/aAAgBAQAGPwJ//8QAFBABAAAAAAAAAAAAAAAAAAAAAP/aAAgBAQABPyF//9oACAEBAAAAEH//xAAUEAEAAAAAAAAAAAAAAAAAAAAA/9oACAEBAAE/EH//2Q==';
const CMYK_JPEG =
  '/9j/7gAOQWRvYmUAZAAAAAAA/9sAQwABAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEB/8AAFAgAAQABBEMRAE0RAFkRAEsRAP/EABUAAQEAAAAAAAAAAAAAAAAAAAoL/8QAFBABAAAAAAAAAAAAAAAAAAAAAP/aAA4EQwBNAFkASwAAPwB/Cf8Ap/5/D//Z';

const BMP_PALETTE = [0, 0, 255, 0, 255, 0, 0, 0];
const FILES: [string, Uint8Array, number[][]][] = [
  ['2-bit grey.png', png([2, 1], [2, 0], [0, 0b0111_0000]), [[85, 85, 85, 255], WHITE]],
  ['interlaced 1-bit.png', png([2, 2], [1, 0, 1], [0, 0x80, 0, 0, 0, 0x40]), [WHITE, BLACK, BLACK, WHITE]],
  [
    'palette with alpha.png',
    png([2, 1], [4, 3], [0, 0x10], { PLTE: [0, 0, 255, 255, 0, 0], tRNS: [9] }),
    [RED, [0, 0, 255, 9]],
  ],
  ['colour key.png', png([2, 1], [8, 2], [0, 255, 0, 0, 0, 0, 0], { tRNS: [0, 0, 0, 0, 0, 0] }), [RED, [0, 0, 0, 0]]],
  ['16-bit grey and alpha.png', png([1, 1], [16, 4], [0, 255, 255, 128, 128]), [[255, 255, 255, 128]]],
  ['24-bit.bmp', bmp([1, 2], 24, [255, 0, 0, 0, 0, 0, 255]), [RED, BLUE]],
  ['top-down 32-bit.bmp', bmp([1, -2], 32, [255, 0, 0, 0, 0, 0, 255, 0]), [BLUE, RED]],
  [
    'alpha.bmp',
    bmp([1, 1], 32, [1, 2, 3, 4], {
      compression: 3,
      headerSize: 56,
      table: [0xff, 0xff00, 0xff0000, 0xff << 24].flatMap(u32),
    }),
    [[1, 2, 3, 4]],
  ],
  [
    '565.bmp',
    bmp([2, 1], 16, [255, 255, 0, 0xf8], { compression: 3, table: [0xf800, 0x7e0, 0x1f].flatMap(u32) }),
    [WHITE, RED],
  ],
  ['run-length.bmp', bmp([3, 1], 8, [2, 1, 1, 0, 0, 1], { compression: 1, table: BMP_PALETTE }), [BLUE, BLUE, RED]],
  ['bottom-up.tga', tga([1, 2], 2, 24, [255, 0, 0, 0, 0, 255]), [RED, BLUE]],
  [
    'run-length alpha.tga',
    tga([2, 1], 10, 32, [0x81, 3, 2, 1, 4], { flags: 0x28 }),
    [
      [1, 2, 3, 4],
      [1, 2, 3, 4],
    ],
  ],
  ['unused alpha.tga', tga([1, 1], 2, 32, [0, 0, 255, 0]), [RED]],
  ['16-bit.tga', tga([2, 1], 2, 16, [255, 255, 0, 0x7c]), [WHITE, RED]],
  ['palette.tga', tga([2, 1], 1, 8, [1, 0], { palette: [255, 0, 0, 0, 0, 255] }), [RED, BLUE]],
  [
    'grey.jpg',
    jpeg.encode({ width: 1, height: 1, data: Uint8Array.of(128, 128, 128, 255) }, 100).data,
    [[128, 128, 128, 255]],
  ],
  ['progressive.jpg', Buffer.from(PROGRESSIVE_JPEG, 'base64'), [[128, 128, 128, 255]]],
  ['cmyk.jpg', Buffer.from(CMYK_JPEG, 'base64'), [RED]],
];

describe.each(FILES)('%s', (name, bytes, pixels) => {
  test('has the pixels that its format defines', () => {
    expect(pixelsOf(name, bytes)).toEqual(pixels.flat());
  });

  test('is refused when cut short anywhere', () => {
    // A baseline JPEG has all its pixels without its end marker.
    const needed = bytes.length - (/^(grey|cmyk)\.jpg/.test(name) ? 2 : 0);
    for (let length = 0; length < needed; length++) {
      expect(() => pixelsOf(name, bytes.subarray(0, length)), `${length} bytes`).toThrow(AssetError);
    }
  });

  test('fails only with an explanation when a byte is changed', () => {
    fc.assert(
      fc.property(fc.nat(bytes.length - 1), fc.nat(255), (place, byte) => {
        try {
          const { width, height, surfaces } = decodeImage(Uint8Array.from(bytes).with(place, byte), name, []);
          expect(surfaces[0][0].data.length).toBe(width * height * 4);
        } catch (error) {
          expect(error).toBeInstanceOf(AssetError);
        }
      }),
      { numRuns: 60 },
    );
  });
});

test('a 16-bit PNG keeps its stored values, whatever follows its end', () => {
  const bytes = Uint8Array.of(...png([1, 1], [16, 0], [0, 0x12, 0x34]), 1, 2, 3);
  expect(decodeImage(bytes, 'a.png', []).surfaces[0][0].data).toEqual(Uint16Array.of(0x1234, 0x1234, 0x1234, 0xffff));
});

test.each([
  ['huge.png', png([60_000, 60_000], [8, 6], [0]), /limit/],
  ['short.png', png([16_000, 16_000], [8, 6], [0]), /holds 1 of/],
  ['long.png', png([1, 1], [8, 0], Array(2 ** 20 + 3).fill(0)), /more than/],
  ['short.bmp', bmp([16_000, 16_000], 24, [0]), /ends before/],
  ['empty runs.bmp', bmp([16_000, 16_000], 8, [0, 1], { compression: 1, table: BMP_PALETTE }), /too short/],
  ['short.tga', tga([16_000, 16_000], 10, 32, [0xff, 0, 0, 0, 0]), /ends before/],
  [
    'short.jpg',
    Uint8Array.of(0xff, 0xd8, 0xff, 0xc0, 0, 11, 8, 32, 0, 32, 0, 1, 1, 0x11, 0, 0xff, 0xd9),
    /ends before/,
  ],
])('%s declares another size than it holds, and is refused', (name, bytes, cause) => {
  expect(() => decodeImage(bytes, name, [])).toThrow(cause);
});

describe('a JPEG', () => {
  const picture = { width: 32, height: 32, data: new Uint8Array(4096).map((_, at) => (at % 4 === 3 ? 255 : at >> 4)) };
  const { data: bytes } = jpeg.encode(picture, 100);
  const scan = bytes.indexOf(Uint8Array.of(0xff, 0xda));

  test('with padding between its segments decodes', () => {
    const padded = Buffer.concat([bytes.subarray(0, scan), Buffer.alloc(3), bytes.subarray(scan)]);
    const errors = pixelsOf('a.jpg', padded).map((value, at) => Math.abs(value - picture.data[at]));
    expect(Math.max(...errors)).toBeLessThan(4);
  });

  test('that lost some of its pixels is refused with the cause, and the next one decodes', () => {
    const holed = Buffer.concat([bytes.subarray(0, scan + 30), bytes.subarray(-2)]);
    expect(() => pixelsOf('a.jpg', holed)).toThrow(/damaged.*premature end/);
    expect(pixelsOf('a.jpg', bytes)).toHaveLength(4096);
  });

  test('is refused for lost pixels after a harmless fault too', () => {
    const padded = [bytes.subarray(0, scan), Buffer.alloc(2), bytes.subarray(scan, scan + 30), bytes.subarray(-2)];
    expect(() => pixelsOf('a.jpg', Buffer.concat(padded))).toThrow(/damaged/);
    const ofLaterJfif = Buffer.from(bytes).fill(2, 11, 12);
    expect(pixelsOf('a.jpg', ofLaterJfif)).toHaveLength(4096);
    const holed = Buffer.concat([ofLaterJfif.subarray(0, scan + 30), bytes.subarray(-2)]);
    expect(() => pixelsOf('a.jpg', holed)).toThrow(/damaged/);
  });
});

test('an encoded PNG decodes to the same pixels, hidden colours included', () => {
  fc.assert(
    fc.property(fc.uint8Array({ minLength: 24, maxLength: 24 }), (data) => {
      expect(pixelsOf('a.png', encodePng({ width: 3, height: 2, data }))).toEqual([...data]);
    }),
  );
});

test('any rows of a PNG, with any filter, give what pngjs gives', () => {
  const kinds = [[1, 0, 1], [4, 0, 1], [8, 0, 1], [16, 0, 1], [8, 2, 3], [16, 2, 3], [2, 3, 1], [8, 3, 1], [8, 4, 2], [16, 4, 2], [8, 6, 4], [16, 6, 4]]; // prettier-ignore
  const passes = [[0, 0, 8, 8], [4, 0, 8, 8], [0, 4, 4, 8], [2, 0, 4, 4], [0, 2, 2, 4], [1, 0, 2, 2], [0, 1, 1, 2]]; // prettier-ignore
  const side = fc.integer({ min: 1, max: 21 });
  const noise = fc.infiniteStream(fc.noBias(fc.nat(255)));
  fc.assert(
    fc.property(fc.constantFrom(...kinds), side, side, fc.nat(1), noise, (kind, width, height, interlace, stream) => {
      const [depth, type, samples] = kind;
      const take = (length: number) => Array.from({ length }, () => stream.next().value as number);
      const rows = (interlace ? passes : [[0, 0, 1, 1]]).flatMap(([x, y, stepX, stepY]) => {
        const rowBytes = Math.ceil((Math.ceil((width - x) / stepX) * depth * samples) / 8);
        const length = rowBytes > 0 ? Math.ceil((height - y) / stepY) : 0;
        return Array.from({ length }, () => [take(1)[0] % 5, ...take(rowBytes)]).flat();
      });
      const palette = type === 3 ? { PLTE: take(3 << depth), tRNS: take(3) } : undefined;
      const bytes = png([width, height], [depth, type, interlace], rows, palette);
      const { data } = PNG.sync.read(Buffer.from(bytes), { skipRescale: depth === 16 });
      expect([...decodeImage(bytes, 'a.png').surfaces[0][0].data]).toEqual([...data]);
    }),
    { numRuns: 200 },
  );
});
