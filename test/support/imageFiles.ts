// Small images of each source format, with the pixels that the format defines for them.
import { readFileSync } from 'node:fs';
import { crc32, deflateSync } from 'node:zlib';
import jpeg from 'jpeg-js';
import { extname, join } from 'pathe';
import { ROOT } from '../../scripts/project';

export const u16 = (value: number) => [value & 255, (value >> 8) & 255];
export const u32 = (value: number) => [...u16(value), ...u16(value >> 16)];
export const big32 = (value: number) => u32(value).reverse();
export const RED = [255, 0, 0, 255];
const [BLUE, BLACK, WHITE] = [[0, 0, 255, 255], [0, 0, 0, 255], [255, 255, 255, 255]]; // prettier-ignore

export function png(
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
  return Uint8Array.from([0x89, 0x50, 0x4e, 0x47, 13, 10, 26, 10, ...body]);
}

export function bmp(
  [width, height]: number[],
  depth: number,
  pixels: number[],
  { compression = 0, table = [] as number[], headerSize = 40 } = {},
) {
  const colours = depth <= 8 ? table.length / 4 : 0;
  const header = [headerSize, width, height, 1 | (depth << 16), compression, pixels.length, 0, 0, colours, 0];
  return Uint8Array.of(0x42, 0x4d, ...[0, 0, 54 + table.length, ...header].flatMap(u32), ...table, ...pixels);
}

export function tga(
  [width, height]: number[],
  type: number,
  depth: number,
  pixels: number[],
  { flags = 0, palette = [] as number[] } = {},
) {
  const map = palette.length > 0 ? [1, type, 0, 0, ...u16(palette.length / 3), 24] : [0, type, 0, 0, 0, 0, 0];
  return Uint8Array.of(0, ...map, 0, 0, 0, 0, ...u16(width), ...u16(height), depth, flags, ...palette, ...pixels);
}

export const hdr = (size: string, pixels: number[], lineEnd = '\n') =>
  Uint8Array.of(...Buffer.from(`#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n${size}\n`.replaceAll('\n', lineEnd)), ...pixels);

/** `mips` are as they are stored, largest first. */
export function ktx2(
  vkFormat: number,
  [width, height]: number[],
  mips: number[][],
  { supercompression = 0, colourModel = 1, faces = 1, depth = 0 } = {},
) {
  const descriptor = [44, 0, 2 | (40 << 16), colourModel | 0x20100, 0x303, 16, 0, 0x037f0000, 0, 0, -1].flatMap(u32);
  const start = 80 + 24 * mips.length;
  const index = mips.flatMap(({ length }, mip) => [
    start + 44 + mips.slice(mip + 1).flat().length,
    0,
    length,
    0,
    length,
    0,
  ]);
  const header = [
    vkFormat,
    1,
    width,
    height,
    depth,
    0,
    faces,
    mips.length,
    supercompression,
    start,
    44,
    0,
    0,
    0,
    0,
    0,
    0,
  ];
  const magic = Buffer.from('\xabKTX 20\xbb\r\n\x1a\n', 'latin1');
  return Uint8Array.of(...magic, ...[...header, ...index].flatMap(u32), ...descriptor, ...mips.toReversed().flat());
}

/** Written by libwebp. The animation's first frame is one red pixel at 2, 0. */
const [LOSSLESS_WEBP, LOSSY_WEBP, ANIMATED_WEBP] = [
  'UklGRiAAAABXRUJQVlA4TBMAAAAvAQAAEA8Q+z//V/iPChWI6H8AAA==',
  'UklGRkIAAABXRUJQVlA4WAoAAAAQAAAAAQAAAAAAQUxQSAMAAAAACQkAVlA4IBgAAABQAQCdASoCAAEAAAAAJaQABHQAAP7D4AA=',
  'UklGRogAAABXRUJQVlA4WAoAAAASAAAAAgAAAAAAQU5JTQYAAAD/////AABBTk1GKAAAAAEAAAAAAAAAAAAAAGQAAABWUDhMDwAAAC8AAAAABxD9j/4HIqL/AQBBTk1GLAAAAAAAAAAAAAEAAAAAAGQAAABWUDhMEwAAAC8BAAAQDxD7P/9X+I8KFYjofwAA',
].map((text) => Buffer.from(text, 'base64'));

/** One pixel each, written by Pillow. */
const PROGRESSIVE_JPEG =
  '/9j/4AAQSkZJRgABAQAAAQABAAD/2wBDAAEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQH/wgALCAABAAEBAREA/8QAFAABAAAAAAAAAAAAAAAAAAAAAP/aAAgBAQAAAAF//8QAFBABAAAAAAAAAAAAAAAAAAAAAP/aAAgBAQABBQJ//8QAFBABAAAAAAAAAAAAAAAAAAAAAP/aAAgBAQAGPwJ//8QAFBABAAAAAAAAAAAAAAAAAAAAAP/aAAgBAQABPyF//9oACAEBAAAAEH//xAAUEAEAAAAAAAAAAAAAAAAAAAAA/9oACAEBAAE/EH//2Q==';
const CMYK_JPEG =
  '/9j/7gAOQWRvYmUAZAAAAAAA/9sAQwABAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEB/8AAFAgAAQABBEMRAE0RAFkRAEsRAP/EABUAAQEAAAAAAAAAAAAAAAAAAAoL/8QAFBABAAAAAAAAAAAAAAAAAAAAAP/aAA4EQwBNAFkASwAAPwB/Cf8Ap/5/D//Z';

export const BMP_PALETTE = [0, 0, 255, 0, 255, 0, 0, 0];
export const FILES: [string, Uint8Array, number[][]][] = [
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
  ['keyed 16-bit.png', png([2, 1], [16, 0], [0, 255, 255, 255, 254], { tRNS: [255, 254] }), [WHITE, WHITE.with(3, 0)]],
  ['keyed 2-bit.png', png([2, 1], [2, 0], [0, 0b0011_0000], { tRNS: [0, 3] }), [BLACK, WHITE.with(3, 0)]],
  [
    '4-bit runs with a jump.bmp',
    bmp([6, 1], 4, [0, 3, 0x10, 0x10, 0, 2, 1, 0, 2, 0x11, 0, 1], { compression: 2, table: BMP_PALETTE }),
    [BLUE, RED, BLUE, RED, BLUE, BLUE],
  ],
  ['right-to-left.tga', tga([2, 1], 11, 8, [1, 0, 255], { flags: 0x10 }), [WHITE, BLACK]],
  ['lossless.webp', LOSSLESS_WEBP, [RED, BLUE.with(3, 9)]],
  ['lossy.webp', LOSSY_WEBP, Array(2).fill([128, 128, 128, 9])],
  ['animated.webp', ANIMATED_WEBP, [[0, 0, 0, 0], [0, 0, 0, 0], RED]],
  ['repeats with CRLF.hdr', hdr('-Y 1 +X 3', [128, 0, 0, 129, 1, 1, 1, 2], '\r\n'), [RED, RED, RED]],
  [
    'runs.hdr',
    hdr('-Y 1 +X 8', [2, 2, 0, 8, 1, 128, 135, 0, 136, 0, 1, 0, 135, 128, 136, 129]),
    [RED, ...Array(7).fill(BLUE)],
  ],
  ['dark pixel.hdr', hdr('-Y 1 +X 2', [128, 0, 0, 129, 1, 1, 1, 120]), [RED, BLACK]],
  ['mips.ktx2', ktx2(44, [2, 1], [[...BLUE, ...RED], BLACK]), [RED, BLUE]],
  ['packed cube.ktx2', ktx2(4, [1, 1], [Array(6).fill(u16(0xf800)).flat()], { faces: 6 }), [RED]],
  ['black in BC1.ktx2', ktx2(131, [2, 1], [[0x1f, 0, 0, 0xf8, 0b1101, 0, 0, 0]]), [RED, BLACK]],
  ['zlib.ktx2', ktx2(23, [1, 1], [[...deflateSync(Uint8Array.of(255, 0, 0))]], { supercompression: 3 }), [RED]],
  ['zstd.ktx2', ktx2(37, [1, 1], [[...u32(0xfd2fb528), 0x20, 4, 0x21, 0, 0, ...RED]], { supercompression: 2 }), [RED]],
  // The mode of a flat block takes five bits, and its colour follows.
  ['uastc.ktx2', ktx2(0, [1, 1], [[0xf7, 0x1f, 0, 0xe0, 0x1f, ...Array(11).fill(0)]], { colourModel: 166 }), [RED]],
];

/**
 * Written by OpenEXR 3.1, 19 x 17 pixels from -3, 5. Each half is its channel's base + (x + 2y) / 64, with the bases
 * R 1, G 2, B 3 and A 0.25. The others are base + floor(x / 4): the integer id 7, and the floats Z 100 and light.RGB 4 to 6.
 * `parts` has 5 x 3 pixels: grey bottom row first, a deep part, and tiled RGB with mips.
 */
export const exr = (name: 'zip' | 'piz' | 'pxr24' | 'dwaa' | 'parts') =>
  new Uint8Array(readFileSync(join(ROOT, `test/support/exr/${name}.exr`)));

/** For the fuzzer, by format. */
export function imageSeeds() {
  const files = [
    ...FILES,
    ...(['zip', 'piz', 'pxr24', 'dwaa', 'parts'] as const).map((name) => [`${name}.exr`, exr(name)] as const),
  ];
  const seeds: Record<string, { name: string; bytes: Uint8Array }[]> = {};
  for (const [name, bytes] of files)
    (seeds[extname(name).slice(1)] ??= []).push({ name, bytes: new Uint8Array(bytes) });
  return seeds;
}
