import { crc32, deflateSync } from 'node:zlib';
import * as fc from 'fast-check';
import jpeg from 'jpeg-js';
import { PNG } from 'pngjs';
import { describe, expect, test } from 'vitest';
import { AssetError, type Diagnostic } from '../../../src/asset/diagnostics';
import { peekReport } from '../../../src/catalog/open';
import { encodePng, writer } from '../../../src/formats/png/writer';
import { toRgba8 } from '../../../src/texture/pixels';
import { memoryFiles, testContext } from '../../support/assets';
import { big32, bmp, BMP_PALETTE, FILES, hdr, ktx2, png, RED, tga, u16, u32 } from '../../support/imageFiles';
import { decodeImage } from '../../support/images';
import { checkRecords } from '../../support/records';

const pixelsOf = (name: string, bytes: Uint8Array) => [...toRgba8(decodeImage(bytes, name, [])).data];

describe.each(FILES)('%s', (name, bytes, pixels) => {
  test('has the pixels that its format defines', () => {
    expect(pixelsOf(name, bytes)).toEqual(pixels.flat());
  });

  test('has records for all its bytes', async () => {
    expect((await checkRecords(name, bytes)).filter(({ mark }) => mark && mark !== 'padding')).toEqual([]);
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
          if (!name.endsWith('.ktx2')) expect(surfaces[0][0].data.length).toBe(width * height * 4);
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
  ['deep.png', png([16_000, 16_000], [16, 0], [0]), /2,048 MB, and the file is too short/],
  ['short.hdr', hdr('-Y 8000 +X 16000', [1, 2, 3, 4]), /too short/],
  ['huge.hdr', hdr('-Y 16000 +X 16000', [1, 2, 3, 4]), /limit is 2 GiB/],
  ['short.ktx2', ktx2(37, [16_000, 16_000], [[0]], { supercompression: 2 }), /too short/],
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

test.for([
  [700, 150, 8, 2, 3],
  [65_535, 6, 16, 6, 8],
])('a PNG of %i × %i is unfiltered in pieces, as pngjs does it whole', ([width, height, depth, type, pixelBytes]) => {
  const rowBytes = 1 + width * pixelBytes;
  const rows = Array.from({ length: rowBytes * height }, (_, at) =>
    at % rowBytes === 0 ? (at / rowBytes + 1) % 5 : Math.imul(at, at * 40_503) >>> 24,
  );
  const bytes = png([width, height], [depth, type], rows);
  const digest = ({ buffer, byteOffset, byteLength }) => crc32(new Uint8Array(buffer, byteOffset, byteLength));
  const { data } = PNG.sync.read(Buffer.from(bytes), { skipRescale: depth === 16 });
  expect(digest(decodeImage(bytes, 'a.png').surfaces[0][0].data)).toBe(digest(data));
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

test.each([
  ['astc.ktx2', ktx2(165, [1, 1], [Array(16).fill(0)]), /ASTC_6x6_UNORM_BLOCK, which Helio does not read/],
  ['integer.ktx2', ktx2(41, [1, 1], [RED]), /R8G8B8A8_UINT/],
  ['zstd.ktx2', ktx2(37, [1, 1], [RED], { supercompression: 2 }), /zstd cannot unpack mip 0/],
  [
    'xyz.hdr',
    Buffer.from('#?RADIANCE\nFORMAT=32-bit_rle_xyze\n\n-Y 1 +X 1\n1234'),
    /32-bit_rle_xyze, which is not read/,
  ],
  ['jpeg.bmp', bmp([1, 1], 0, [], { compression: 4 }), /holds JPEG data/],
  ['segments.jpg', Buffer.from(`\xff\xd8${'\xff\xfe\0\x02'.repeat(500_001)}`, 'latin1'), /500,000 chunks/],
  ['filter.png', png([1, 2], [8, 0], [0, 0, 5, 0]), /row 1 has no known filter/],
])('%s is refused with its cause and position', (name, bytes, cause) => {
  const details = expect.objectContaining({ offset: expect.any(Number) });
  expect(() => decodeImage(bytes, name)).toThrow(
    expect.objectContaining({ message: expect.stringMatching(cause), details }),
  );
});

test('a KTX2 volume is known as one, so that a cook can say what becomes of its slices', () => {
  expect(decodeImage(ktx2(37, [1, 1], [[...RED, ...RED]], { depth: 2 }), 'a.ktx2').isVolume).toBe(true);
});

test('alpha that a BMP’s header does not declare is named as unused', () => {
  const diagnostics: Diagnostic[] = [];
  expect(decodeImage(bmp([2, 1], 32, [...RED, 0, 0, 0, 9]), 'a.bmp', diagnostics).channels).toBe('rgb');
  expect(diagnostics).toMatchObject([{ severity: 'warning', message: expect.stringContaining('alpha') }]);
});

test('a colour that the palette lacks is black, with an error', () => {
  const diagnostics: Diagnostic[] = [];
  const texture = decodeImage(png([1, 2], [8, 3], [0, 0, 0, 1], { PLTE: [255, 0, 0] }), 'a.png', diagnostics);
  expect([...texture.surfaces[0][0].data]).toEqual([...RED, 0, 0, 0, 255]);
  expect(diagnostics).toMatchObject([{ severity: 'error', message: expect.stringMatching(/Row 1 .* palette/) }]);
});

test('a PNG’s own gamma and primaries are named, unless an sRGB chunk overrules them', () => {
  const cHRM = [31_270, 32_900, 64_000, 33_000, 21_000, 71_000, 15_000, 6000].flatMap(big32);
  const notesOf = (chunks: Record<string, number[]>, diagnostics: Diagnostic[] = []) => {
    decodeImage(png([1, 1], [8, 0], [0, 0], { gAMA: big32(55_556), cHRM, ...chunks }), 'a.png', diagnostics);
    return diagnostics.map(({ message }) => message).join();
  };
  expect([notesOf({}), notesOf({ sRGB: [0] })]).toEqual([
    expect.stringMatching(/gamma of 1.80 and its own primaries/),
    '',
  ]);
});

test('a Radiance file that is still being written shows its whole rows', () => {
  const diagnostics: Diagnostic[] = [];
  const texture = decodeImage(hdr('-Y 3 +X 1', [128, 64, 0, 131, 1, 2]), 'a.hdr', diagnostics);
  expect([...texture.surfaces[0][0].data.subarray(0, 4)]).toEqual([4, 2, 0, 1]);
  expect([texture.finishedRows, diagnostics]).toMatchObject([{ first: 0, count: 1 }, [{ unfinished: true }]]);
});

describe('a picture that is stored turned', () => {
  // As the EXIF standard draws them. The stored rows are 1 2 3 and 4 5 6.
  const SHOWN = ['123 456', '321 654', '654 321', '456 123', '14 25 36', '41 52 63', '63 52 41', '36 25 14'];
  const RADIANCE = [
    '-Y 2 +X 3',
    '-Y 2 -X 3',
    '+Y 2 -X 3',
    '+Y 2 +X 3',
    '+X 2 -Y 3',
    '-X 2 -Y 3',
    '-X 2 +Y 3',
    '+X 2 +Y 3',
  ];

  test.each(SHOWN.map((rows, index) => [index + 1, rows]))('by orientation %i is shown as %s', async (number, rows) => {
    const eXIf = [...Buffer.from('II*\0'), ...u32(8), ...[1, 0x112, 3].flatMap(u16), ...u32(1), ...u32(number)];
    const files = {
      '/a.png': png([3, 2], [8, 0], [0, 1, 2, 3, 0, 4, 5, 6], { eXIf }),
      '/wide.png': png([3, 2], [16, 0], [0, 0, 1, 0, 2, 0, 3, 0, 0, 4, 0, 5, 0, 6], { eXIf }),
      '/a.hdr': hdr(
        RADIANCE[number - 1],
        [1, 2, 3, 4, 5, 6].flatMap((value) => [value, 0, 0, 136]),
      ),
    };
    const size = { width: rows.indexOf(' '), height: rows.split(' ').length };
    for (const [path, bytes] of Object.entries(files)) {
      const texture = decodeImage(bytes, path);
      expect(texture).toMatchObject(size);
      expect(texture.surfaces[0][0].data.filter((_, at) => at % 4 === 0).join('')).toBe(rows.replaceAll(' ', ''));
      expect((await peekReport(path, testContext({ files: memoryFiles(files) }))).description!.data).toMatchObject(
        size,
      );
    }
  });
});

describe('a colour profile', () => {
  const text = (words: string) => [...Buffer.from(words)];
  const fixed = (value: number) => big32(Math.round(value * 65_536));

  /** `primaries` are the X, Y and Z of red, green and blue, and `curve` the numbers of an ICC parametric curve. */
  function profile(name: string, primaries: number[][], curve: number[]) {
    const para = [...text('para'), 0, 0, 0, 0, 0, curve.length > 1 ? 3 : 0, 0, 0, ...curve.flatMap(fixed)];
    const tags = Object.entries({
      desc: [...text('desc'), 0, 0, 0, 0, ...big32(name.length), ...text(name.padEnd(100, '\0'))],
      ...Object.fromEntries([...'rgb'].map((colour) => [`${colour}TRC`, para])),
      ...Object.fromEntries(
        [...'rgb'].map((colour, at) => [
          `${colour}XYZ`,
          [...text('XYZ '), 0, 0, 0, 0, ...primaries[at].flatMap(fixed)],
        ]),
      ),
    });
    let end = 132 + 12 * tags.length;
    const table = tags.flatMap(([tag, { length }]) => [
      ...text(tag),
      ...big32((end += length) - length),
      ...big32(length),
    ]);
    const header = Buffer.from([
      ...big32(end),
      0,
      0,
      0,
      0,
      2,
      0,
      0,
      0,
      ...text('mntrRGB XYZ '.padEnd(24, '\0')),
      ...text('acsp'.padEnd(92, '\0')),
    ]);
    return [...header, ...big32(tags.length), ...table, ...tags.flatMap(([, bytes]) => bytes)];
  }

  const ADOBE = profile('Adobe RGB', [[0.6097, 0.3111, 0.0195], [0.2053, 0.6257, 0.0609], [0.1492, 0.0632, 0.7446]], [563 / 256]); // prettier-ignore
  const SRGB = profile('Web', [[0.4361, 0.2225, 0.0139], [0.3851, 0.7169, 0.0971], [0.1431, 0.0606, 0.7141]], [2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045]); // prettier-ignore
  const STORED = [150, 100, 50, 9];
  const tagged = (bytes: number[], depth = 8) => {
    const iCCP = [0x61, 0, 0, ...deflateSync(Uint8Array.from(bytes))];
    return decodeImage(
      png([1, 1], [depth, 6], [0, ...STORED.flatMap((value) => Array(depth / 8).fill(value))], { iCCP }),
      'a.png',
    );
  };

  test.each([8, 16])('is named, and converts %i-bit colours only when asked', (depth) => {
    const texture = tagged(ADOBE, depth);
    // By the published matrix from Adobe RGB to sRGB.
    expect([...toRgba8(texture.profile!.toSrgb([])).data]).toEqual([167, 100, 42, 9]);
    expect([...toRgba8(texture).data]).toEqual(STORED);
    expect(texture.facts).toEqual([{ label: 'Colour profile', value: 'Adobe RGB' }]);
  });

  test('that is sRGB under another name leaves the pixels alone', () => {
    const texture = tagged(SRGB);
    expect(texture.profile!.toSrgb([]).surfaces).toBe(texture.surfaces);
  });

  test('that is damaged gives a warning or some colours, and never a failure', () => {
    const diagnostics: Diagnostic[] = [];
    expect([...toRgba8(tagged(ADOBE.slice(0, 200)).profile!.toSrgb(diagnostics)).data]).toEqual(STORED);
    expect(diagnostics).toMatchObject([{ severity: 'warning', message: expect.stringMatching(/damaged/) }]);
    fc.assert(
      fc.property(fc.nat(ADOBE.length - 1), fc.nat(255), (place, byte) => {
        expect(toRgba8(tagged(ADOBE.with(place, byte)).profile!.toSrgb([])).data[3]).toBe(9);
      }),
      { numRuns: 40 },
    );
  });

  test('goes into an exported PNG, which then looks the same', () => {
    const texture = tagged(ADOBE);
    const exported = decodeImage(writer.encodeBytes!(texture, { path: 'b.png', diagnostics: [] }), 'b.png');
    expect([[...exported.profile!.bytes], [...toRgba8(exported).data]]).toEqual([ADOBE, STORED]);
  });
});
