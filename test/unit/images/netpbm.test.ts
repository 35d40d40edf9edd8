import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { type Diagnostic, UNEXPECTED } from '../../../src/asset/diagnostics';
import { describeTexture, type Texture } from '../../../src/asset/texture';
import { startReading } from '../../../src/catalog/open';
import { decodeImage } from '../../support/images';
import { reader } from '../../../src/formats/netpbm/reader';
import { locatePixel } from '../../../src/formats/netpbm/records';
import { memorySource } from '../../../src/io/byteSource';
import { openBytes, testContext } from '../../support/assets';
import { checkRecords } from '../../support/records';

const latin1 = (text: string) => new Uint8Array(Buffer.from(text, 'latin1'));
const inTextMode = (text: string) => text.replaceAll('\n', '\r\n');

function decode(content: string | Uint8Array) {
  const diagnostics: Diagnostic[] = [];
  const texture = decodeImage(typeof content === 'string' ? latin1(content) : content, 'a.ppm', diagnostics);
  return { texture, diagnostics, values: [...texture.surfaces[0][0].data] };
}

const images = fc
  .record({
    width: fc.integer({ min: 1, max: 9 }),
    height: fc.integer({ min: 1, max: 4 }),
    depth: fc.integer({ min: 1, max: 4 }),
    maxval: fc.oneof(fc.constantFrom(1, 255, 256, 65_535), fc.integer({ min: 1, max: 65_535 })),
  })
  .chain((image) => {
    const length = image.width * image.height * image.depth;
    const sample = fc.oneof(
      fc.nat(image.maxval),
      fc.constantFrom(10, 13, 35).map((value) => Math.min(value, image.maxval)),
    );
    return fc.array(sample, { minLength: length, maxLength: length }).map((samples) => ({ ...image, samples }));
  });

type Image = typeof images extends fc.Arbitrary<infer Value> ? Value : never;

function binary({ width, height, depth, maxval, samples }: Image) {
  const header =
    depth % 2 === 0
      ? `P7\nWIDTH ${width}\nHEIGHT ${height}\n# note\nDEPTH ${depth}\nMAXVAL ${maxval}\nTUPLTYPE ANY THING\nENDHDR\n`
      : `P${depth === 1 ? 5 : 6}\n# note\n${width} ${height}\n${maxval}\n`;
  return (
    header + String.fromCharCode(...samples.flatMap((value) => (maxval > 255 ? [value >> 8, value & 255] : value)))
  );
}

const plain = ({ width, height, depth, maxval, samples }: Image, gap = ' ') =>
  `P${depth === 1 ? 2 : 3}${gap}${[width, height, maxval, ...samples].join(gap)}`;

function rgba({ depth, maxval, samples }: Image) {
  return Array.from({ length: samples.length / depth }, (_, pixel) => {
    const [a, b, c, d] = samples.slice(pixel * depth, (pixel + 1) * depth);
    return depth < 3 ? [a, a, a, b ?? maxval] : [a, b, c, d ?? maxval];
  }).flat();
}

const opaqueImages = images.filter(({ depth }) => depth % 2 === 1);

describe('stored values', () => {
  test('binary kinds keep them at any maxval', () => {
    fc.assert(
      fc.property(images, (image) => {
        expect(decode(binary(image))).toMatchObject({
          values: rgba(image),
          diagnostics: [],
          texture: { maxValue: image.maxval },
        });
      }),
    );
  });

  test('plain kinds keep them with any white space, comment and encoding', () => {
    const gaps = fc.constantFrom(' ', '\n', '\r\n', '\r', '\t ', ' # é\n', '#x\r');
    const encodings = fc.constantFrom<(text: string) => Uint8Array>(
      (text) => Buffer.from(text),
      (text) => Buffer.from(`\ufeff${text}`),
      (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
      (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
    );
    fc.assert(
      fc.property(opaqueImages, gaps, encodings, (image, gap, encode) => {
        expect(decode(encode(plain(image, gap)))).toMatchObject({ values: rgba(image), diagnostics: [] });
      }),
    );
  });

  test('1 is black in a bitmap, whose digits need no spaces', () => {
    const greys = (content: string) => decode(content).values.filter((_, index) => index % 4 === 0);
    expect(greys('P1\n3 2\n101\n0 1\n1')).toEqual([0, 255, 0, 255, 0, 0]);
    expect(greys('P4\n3 2\n\xa0\x7f')).toEqual([0, 255, 0, 255, 0, 0]);
  });

  test('PFM is stored bottom row first, in the byte order that its scale gives', () => {
    const floats = Buffer.from(Float32Array.of(0.5, -3).buffer);
    const values = [-3, -3, -3, 1, 0.5, 0.5, 0.5, 1];
    expect(decode(`Pf\n1 2\n-1.0\n${floats.toString('latin1')}`).values).toEqual(values);
    expect(decode(`Pf\n1 2\n1\n${floats.swap32().toString('latin1')}`).values).toEqual(values);
  });
});

describe('faulty files', () => {
  test('Windows text mode is undone and named', () => {
    fc.assert(
      fc.property(images, (image) => {
        const { values, diagnostics } = decode(inTextMode(binary(image)));
        expect(values).toEqual(rgba(image));
        expect(diagnostics).toMatchObject([{ severity: 'warning', message: expect.stringMatching(/text mode.*"wb"/) }]);
      }),
    );
  });

  test.each([
    ['a header with CRLF over a clean raster', 'P6\r\n1 1\r\n255\r\n\x01\n\x02', [1, 10, 2, 255]],
    ['a header that ends in CR before a sample of 10', 'P6\r1 1\r255\r\n\x01\x02', [10, 1, 2, 255]],
    ['a line end after the raster', 'P6\n1 1\n255\n\x01\r\n\n', [1, 13, 10, 255]],
  ])('%s is not taken for text mode', (_, content, values) => {
    expect(decode(content)).toMatchObject({ values, diagnostics: [] });
  });

  test('bad samples are clamped, counted and marked, and the first has its line', () => {
    const { values, texture, diagnostics } = decode('P3\n3 1\n255\n1 2 3\n256 -2147483648 1.5\n-nan(ind) 1.#INF 7.0\n');
    expect(values).toEqual([1, 2, 3, 255, 255, 0, 2, 255, 0, 255, 7, 255]);
    expect(texture.badSamples).toMatchObject({
      count: 5,
      mask: Uint8Array.of(0, 7, 3),
      first: { x: 1, y: 0, line: 5 },
    });
    expect(diagnostics).toMatchObject([{ severity: 'error', line: 5 }]);
    expect(diagnostics[0].message).toContain('2 above maxval, 1 negative, 1 fractional, 1 not a number');
  });

  test('a binary sample above maxval has its offset', () => {
    const { values, diagnostics } = decode('P5 2 1 100\n\x05\xc8');
    expect(values).toEqual([5, 5, 5, 100, 100, 100, 100, 100]);
    expect(diagnostics).toMatchObject([{ severity: 'error', offset: 12 }]);
  });

  test('a progress message in the pixels is quoted, and the rows before it are kept', () => {
    const { texture, diagnostics } = decode('P2\n1 2\n9\n4\nScanlines remaining: 1\n5\n');
    expect(texture.finishedRows).toEqual({ first: 0, count: 1 });
    expect(diagnostics).toEqual([
      { severity: 'error', line: 5, column: 1, message: expect.stringMatching(/“Scanlines”.*standard error/) },
    ]);
  });

  test('text samples under a binary magic are refused, and pixels that look like digits are not', () => {
    const text = 'P6\n2 1\n255\n255 0 0\n0 3 0\n';
    for (const file of [text, inTextMode(text)]) expect(() => decode(file)).toThrow('should say P3');
    expect(() => decode('P5\n2 1\n15\n1 2\n')).toThrow('should say P2');
    expect(decode('P5\n3 1\n255\n1 2\n').diagnostics).toEqual([]);
    expect(decode('P5 1 1 255\n1P5 1 1 255\n2').diagnostics).toMatchObject([{ severity: 'warning' }]);
  });

  test.each(['255,0,0', '255, 0, 0', '255 , 0 , 0'])('commas are named in %s', (row) => {
    expect(() => decode(`P3\n1 1\n255\n${row}\n`)).toThrow('Separate samples with spaces');
  });

  test('one missing sample points to the maxval line', () => {
    for (const end of ['', '\n']) {
      expect(() => decode(`P3\n2 1\n255 0 0 0 3 0${end}`)).toThrow('maxval line');
      expect(() => decode(`P3\n2 1\n255 0 0 0 3${end}`)).toThrow(/early\.$/);
      expect(() => decode(`P1\n2 1\n1${end}`)).toThrow(/early\.$/);
    }
  });

  test('more samples than the header declares are a warning', () => {
    expect(decode('P2 1 1 9\n4\n5\n').diagnostics).toMatchObject([{ severity: 'warning', line: 3 }]);
  });

  test.each([
    ['P6 60000 60000 255\n', /limit/],
    ['P4 16384 16384\n' + 'x'.repeat(2048), /far too short/],
    ['P3 0 1 255\n', /width/],
    ['P3 0x1 1 255\n', /“0x1”/],
    ['P3 1 1 65536\n', /maxval/],
    ['P7\nWIDTH 1\nENDHDR\n', /HEIGHT/],
    [Buffer.from('\ufeffP6 1 1 255\nabc', 'utf16le'), /PowerShell/],
  ])('header %# is refused with its cause', (content, cause) => {
    expect(() => decode(content)).toThrow(cause);
  });

  test('every prefix of a file is unfinished, shows only true rows, and has records that cover it', async () => {
    const image = {
      width: 2,
      height: 3,
      depth: 3,
      maxval: 255,
      samples: Array.from({ length: 18 }, (_, n) => 10 + (n % 5) * 50),
    };
    for (const file of [binary(image), inTextMode(binary(image)), plain(image, '\n')]) {
      for (let length = 2; length < file.length - 2; length++) {
        const bytes = latin1(file.slice(0, length));
        const { asset, diagnostics } = await openBytes('a.ppm', bytes);
        await checkRecords('a.ppm', bytes);
        // With as many bytes as a clean file needs, a text-mode one cannot be told from it.
        if (file.includes('\r') && length > file.length - 8) continue;
        expect(diagnostics.at(-1)).toMatchObject({ severity: 'error', unfinished: true });
        if (asset?.kind !== 'texture') continue;
        const finished = asset.finishedRows!.count * 8;
        expect([...asset.surfaces[0][0].data.slice(0, finished)]).toEqual(rgba(image).slice(0, finished));
      }
    }
  });

  test('no changed byte gives an unexplained failure or a gap in the records', async () => {
    const files = fc.oneof(
      images.map(binary),
      images.map(binary).map(inTextMode),
      opaqueImages.map((image) => plain(image)),
    );
    await fc.assert(
      fc.asyncProperty(files, fc.nat(), fc.nat(255), async (file, place, byte) => {
        const bytes = latin1(file);
        bytes[place % bytes.length] = byte;
        expect(JSON.stringify((await openBytes('a.ppm', bytes)).diagnostics)).not.toContain(UNEXPECTED);
        await checkRecords('a.ppm', bytes);
      }),
      { numRuns: 200 },
    );
  });
});

describe('places in the file', () => {
  const text = 'P3\n# two by two\n2 2\n255\n1 2 3\n4 5 6\n7 8 9  10 11 12\n';

  test.each([
    ['plain', latin1(text), '10 11 12\n', 7],
    ['UTF-16', Buffer.from(`\ufeff${text}`, 'utf16le'), Buffer.from('10 11 12\n', 'utf16le').toString('latin1'), 7],
    ['binary', latin1('P6 2 2 255\naaabbbcccddd'), 'ddd', undefined],
    ['text-mode', latin1(inTextMode('P6\n2 2\n255\na\nabbbcccd\nd')), 'd\r\nd', undefined],
    ['PFM', latin1('Pf 2 2 -1\ncc..dd..aa..bb..'), 'dd..', undefined],
    ['bitmap', latin1('P4 2 2\nab'), 'b', undefined],
  ])('a pixel of a %s file leads to its bytes, and its record back to it', async (_, bytes, stored, line) => {
    const place = (await locatePixel(memorySource(bytes), 1, 1))!;
    expect(Buffer.from(bytes).toString('latin1', place.offset, place.offset + place.size)).toBe(stored);
    expect(place.line).toBe(line);
    const record = (await checkRecords('a.ppm', bytes)).findLast(({ offset }) => offset === place.offset);
    expect(record).toMatchObject({ size: place.size, region: { kind: 'surface', rect: { y: 1, height: 1 } } });
  });

  test('the header alone gives the size and kind that a decode does', async () => {
    const { reader, input } = await startReading('/a.ppm', memorySource(latin1(text.slice(0, 24))), testContext());
    expect((await reader.peek!(input)).summary).toBe(describeTexture(decode(text).texture).summary);
  });
});

test.each(['\n', '\r\n', '\r'])(
  'each bad sample is located by its line and column, with the line end %j',
  async (end) => {
    const bytes = latin1(['P3 3 1 9', '1 2 3  4 -5 60', '7', ' 8 nan', ''].join(end));
    expect(decode(bytes).texture.badSamples!.first).toEqual({ x: 1, y: 0, line: 2, column: 10 });
    const places = await Promise.all([0, 1, 2].map((x) => locatePixel(memorySource(bytes), x, 0)));
    expect(places.map((place) => [place!.line, place!.column])).toEqual([
      [2, 1],
      [2, 10],
      [4, 4],
    ]);
  },
);

describe('a file that grows', () => {
  const after = (previous: Texture, content: string, diagnostics: Diagnostic[] = []) =>
    reader.decodeBytes!(latin1(content), {
      path: 'a.ppm',
      diagnostics,
      previous,
      dependencies: undefined!,
    }) as Texture;

  test('decodes to the same with or without its last version', () => {
    const files = fc.oneof(
      images.map(binary),
      opaqueImages.map((image) => plain(image, '\r\n')),
    );
    fc.assert(
      fc.property(files, fc.array(fc.nat(), { maxLength: 4 }), (file, cuts) => {
        let previous: Texture | undefined;
        for (const length of [...cuts.map((cut) => cut % file.length).sort((a, b) => a - b), file.length]) {
          let fresh;
          try {
            fresh = decode(file.slice(0, length));
          } catch {
            continue;
          }
          const diagnostics: Diagnostic[] = [];
          const grown = after(previous!, file.slice(0, length), diagnostics);
          expect([grown, diagnostics]).toEqual([fresh.texture, fresh.diagnostics]);
          previous = grown;
        }
      }),
    );
  });

  test.each([
    ['P2 1 3 9\n1\n', '2\n', 'P2 1 3 9\n2\n3\n'],
    ['P5 1 3 9\n\x01', '\x02', 'P5 1 3 9\n\x02\x03'],
  ])('has its old rows taken over, unless the writer has begun again', (start, more, again) => {
    const previous = decode(start).texture;
    // A mark that only a copy of the row can have.
    previous.surfaces[0][0].data[0] = 7;
    expect([start + more, again].map((content) => after(previous, content).surfaces[0][0].data[0])).toEqual([7, 2]);
  });
});
