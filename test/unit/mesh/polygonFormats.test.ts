import { describe, expect, test } from 'vitest';
import { expectKind } from '../../../src/catalog/open';
import { memoryFiles, openBytes, openPath } from '../../support/assets';
import { binaryPly, binaryStl, TEXT_OFF, TEXT_PLY, TEXT_STL } from '../../support/modelSamples';
import { checkRecords } from '../../support/records';
import { areaOf, areaVectors, cleanModel, faultOf, row, utf16 } from './support';

const ply = (header: string, rows: string) => `ply\nformat ascii 1.0\n${header}end_header\n${rows}`;
const XYZ = 'property float x\nproperty float y\nproperty float z\n';
const FACES = 'property list uchar int vertex_indices\n';
const SQUARE = '0 0 0\n1 0 0\n1 1 0\n0 1 0\n';

describe.each([
  ['a.ply', TEXT_PLY],
  ['a.stl', TEXT_STL],
  ['a.off', TEXT_OFF],
])('the text of %s', (name, text) => {
  test.each<[string, string | Uint8Array]>([
    ['CRLF', text.replaceAll('\n', '\r\n')],
    ['CR', text.replaceAll('\n', '\r')],
    ['tabs and blank lines', text.replace(/(?<=\d) (?=\d)/g, '\t ').replace(/(?<=\d)\n/g, ' \n\n')],
    ['no last line break', text.trimEnd()],
    ['a UTF-8 mark', `\uFEFF${text}`],
    ['UTF-16', utf16(text)],
  ])('with %s gives the same model and a whole tree', async (_, content) => {
    expect(await cleanModel(name, content)).toEqual(await cleanModel(name, text));
    expect((await checkRecords(name, Buffer.from(content))).filter(({ mark }) => mark === 'fault')).toEqual([]);
  });

  test('with a decimal comma is refused on that line', async () => {
    const [broken, at] = [text.replace(/0\.5|1\.0e/, '0,5'), text.search(/0\.5|1\.0e/)];
    expect(await faultOf(name, broken)).toMatchObject({
      line: text.slice(0, at).split('\n').length,
      message: expect.stringContaining('decimal point'),
    });
  });
});

test.each([
  ['a.ply', binaryPly('LE')],
  ['a.ply', Buffer.from(TEXT_PLY.trimEnd())],
  ['a.stl', binaryStl()],
  ['a.off', Buffer.from(TEXT_OFF.trimEnd())],
])('every truncation of %s is noticed (%#)', async (name, bytes) => {
  for (let length = 0; length < bytes.length; length++)
    expect((await openBytes(name, bytes.subarray(0, length))).diagnostics[0], `${length}`).toMatchObject({
      severity: 'error',
    });
});

describe('PLY', () => {
  test('has concave faces, colours, the UVs of each corner and edges, in all three encodings', async () => {
    const model = await cleanModel('a.ply', TEXT_PLY);
    expect([areaOf(model), [...model.continuesFace!], [...model.lines]]).toEqual([4, [0, 1, 1, 1, 0], [0, 3]]);
    const last = model.triangles[13];
    expect([row(model.positions, 3, last), row(model.uvs, 2, last), row(model.colors, 4, last)]).toEqual([
      [2, 0, 0.5],
      [0.5, 1],
      [50, 0, 255, 255],
    ]);
    expect(row(model.uvs, 2, 5)).toEqual([1, 1]);
    expect(model.facts).toContainEqual({ label: 'Not drawn', value: 'vertex: quality' });
    for (const order of ['LE', 'BE'] as const)
      expect({ ...(await cleanModel('a.ply', binaryPly(order))), facts: [] }).toEqual({ ...model, facts: [] });
  });

  test('lists the rows of a binary element', async () => {
    const records = await checkRecords('a.ply', binaryPly('BE'));
    expect(records.find(({ name }) => name === 'vertex 1')).toMatchObject({
      value: 'x 1, y 1, z 0.5, red 10, green 0, blue 255, quality -7',
      region: { first: 1 },
    });
  });

  test('strips keep their winding, and -1 starts another', async () => {
    const model = await cleanModel(
      'a.ply',
      ply(
        `element vertex 4\n${XYZ}element tristrips 1\nproperty list int int vertex_indices\n`,
        `${SQUARE}8 0 1 3 2 -1 0 1 2\n`,
      ),
    );
    expect(areaVectors(model).map(([, , z]) => z)).toEqual([0.5, 0.5, 0.5]);
  });

  test('faces are sorted by the textures that the header names', async () => {
    const header = `comment TextureFile a b.png\ncomment TextureFile c.png\nelement vertex 4\n${XYZ}element face 3\n${FACES}property int texnumber\n`;
    const model = await cleanModel('a.ply', ply(header, `${SQUARE}3 0 1 2 1\n3 0 2 3 0\n3 1 2 3 1\n`), {
      'A B.png': '',
      'c.png': '',
    });
    expect([[...model.triangles], model.parts.map(({ count }) => count)]).toEqual([
      [0, 2, 3, 0, 1, 2, 1, 2, 3],
      [1, 2],
    ]);
    expect(model.materials[0].maps.diffuse!.path).toBe('/memory/A B.png');
  });

  test('a scan keeps its millimetres, and leaves out the points that it did not see', async () => {
    const { asset, diagnostics } = await openBytes(
      'a.ply',
      ply(`element vertex 3\n${XYZ}`, '500000.001 0 0\nnan nan nan\n500000.002 1 0\n'),
    );
    expect(diagnostics).toMatchObject([{ severity: 'warning', line: 9 }]);
    expect(asset).toMatchObject({ points: Uint32Array.of(0, 2), bounds: { min: [500000.001, 0, 0] } });
  });

  test.each([
    ['float', '1 0.2 0', '0 0 0.004'],
    ['float', '255 51 0', '0 0 1'],
    ['uchar', '255 51 0', '0 0 1'],
    ['ushort', '65535 13107 0', '0 0 257'],
  ])('%s colours such as %s are scaled alike on vertices and on faces', async (type, bright, dark) => {
    const rgb = ['red', 'green', 'blue'].map((name) => `property ${type} ${name}\n`).join('');
    const cloud = ply(`element vertex 2\n${XYZ}${rgb}`, `0 0 0 ${bright}\n1 0 0 ${dark}\n`);
    const faces = ply(
      `element vertex 4\n${XYZ}element face 2\n${FACES}${rgb}`,
      `${SQUARE}3 0 1 2 ${bright}\n3 0 2 3 ${dark}\n`,
    );
    const expected = [255, 51, 0, 255, 0, 0, 1, 255];
    expect([...(await cleanModel('a.ply', cloud)).colors!]).toEqual(expected);
    const { colors, triangles } = await cleanModel('a.ply', faces);
    expect([0, 3].flatMap((corner) => row(colors, 4, triangles[corner]))).toEqual(expected);
  });

  test('a splat has the colour of its first harmonic', async () => {
    const header = `element vertex 1\n${XYZ}${[0, 1, 2].map((index) => `property float f_dc_${index}\n`).join('')}`;
    expect([...(await cleanModel('a.ply', ply(header, '0 0 0 1.7725 0 -9\n'))).colors!]).toEqual([255, 128, 0, 255]);
  });

  test.each([
    [ply(`element vertex 4\n${XYZ}element face 1\n${FACES}`, `${SQUARE}3 0 1 4\n`), 14, 'uses vertex 4'],
    [
      ply(`element vertex 3\n${XYZ}element face 1\n${FACES}`, '0 0 0\n1 inf 0\n0 1 0\n3 0 1 2\n'),
      11,
      'not a finite number',
    ],
    [ply(`element vertex 90000000\n${XYZ}`, SQUARE), 7, 'cut short'],
    [ply(`element vertex 900000000\n${XYZ}`, SQUARE), 3, 'limit'],
    [ply('element vertex 1\nproperty half x\n', '0\n'), 4, 'half'],
    [ply('element vertex 1\nproperty float x\n', '0\n'), 3, 'no x, y and z'],
  ])('a fault has its line and cause (%#)', async (text, line, cause) => {
    expect(await faultOf('a.ply', text)).toMatchObject({ line, message: expect.stringContaining(cause) });
  });

  test('rows past the declared count are named', async () => {
    expect((await openBytes('a.ply', ply(`element vertex 3\n${XYZ}`, SQUARE))).diagnostics).toMatchObject([
      { severity: 'warning', line: 11 },
    ]);
  });

  test('two long texts are read side by side, with pauses in which they can be cancelled', async () => {
    const cloud = (y: number) =>
      ply(
        `element vertex 140000\n${XYZ}`,
        Array.from({ length: 140_000 }, (_, x) => `${x} ${y} -1${x % 3 ? '\r\n' : ' '}`).join(''),
      );
    const files = memoryFiles({ '/0.ply': cloud(0), '/1.ply': cloud(1) });
    const both = await Promise.all([0, 1].map((y) => openPath(`/${y}.ply`, { files })));
    both.forEach((opened, y) =>
      expect(expectKind(opened, 'mesh').positions.every((value, at) => value === [at / 3, y, -1][at % 3])).toBe(true),
    );
    const controller = new AbortController();
    await expect(
      openPath('/0.ply', { files, task: { signal: controller.signal, report: () => controller.abort() } }),
    ).rejects.toThrow('abort');
  });
});

describe('STL', () => {
  test('text and binary give the same flat facets, whatever the header and the stored normals say', async () => {
    const [text, binary] = [await cleanModel('a.stl', TEXT_STL), await cleanModel('a.STL', binaryStl())];
    expect(text.parts.map(({ object }) => object)).toEqual(['part #1', '']);
    expect([binary.positions, binary.normals, binary.colors]).toEqual([text.positions, text.normals, undefined]);
    expect(row(text.normals, 3, 5)).toEqual([0, 0, 1]);
  });

  test.each([
    ['VisCAM', '', [0xfc00, 0], [204, 204, 204, 255]],
    ['Materialise', 'COLOR=\x01\x02\x03\xff', [0x001f, 0x8000], [1, 2, 3, 255]],
  ])('has the colours of %s', async (_, header, attributes, plain) => {
    const { colors } = await cleanModel('a.stl', binaryStl(header, attributes));
    expect([row(colors, 4, 2), row(colors, 4, 3)]).toEqual([[255, 0, 0, 255], plain]);
  });

  test('a text that is cut says so', async () => {
    expect((await faultOf('a.stl', TEXT_STL.slice(0, TEXT_STL.indexOf('endloop')))).message).toContain('cut short');
    expect((await openBytes('a.stl', TEXT_STL.replace(/endsolid\n$/, ''))).diagnostics).toMatchObject([
      { severity: 'warning' },
    ]);
  });
});

describe('OFF', () => {
  test('has concave faces with colours of their own, and lines', async () => {
    const model = await cleanModel('a.off', TEXT_OFF);
    expect([areaOf(model), [...model.lines]]).toEqual([4, [0, 3]]);
    expect([0, 12].map((corner) => row(model.colors, 4, model.triangles[corner]))).toEqual([
      [255, 0, 0, 255],
      [255, 255, 255, 255],
    ]);
  });

  test.each(['OFF4 1 0', 'OFF 4 1 0', '4 1 0', '# note\nOFF # note\n\n4 1'])('may start with %j', async (header) => {
    expect(areaOf(await cleanModel('a.off', `${header}\n${SQUARE}4 0 1 2 3\n`))).toBe(1);
  });

  test('a vertex may have a normal, a colour and a UV', async () => {
    const { normals, colors, uvs } = await cleanModel('a.off', 'STCNOFF\n1 0 0\n1 2 3  0 2 0  1 .2 0 1  .5 .25\n');
    expect([...normals!, ...colors!, ...uvs!]).toEqual([0, 1, 0, 255, 51, 0, 255, 0.5, 0.75]);
  });

  test.each([
    [`OFF\n4 1 0\n${SQUARE}3 0 1 4\n`, 7, 'from 0 to 3'],
    [`4OFF\n4 1 0\n${SQUARE}`, 1, 'three dimensions'],
    ['OFF BINARY\n', 1, 'as text'],
  ])('a fault has its line and cause (%#)', async (text, line, cause) => {
    expect(await faultOf('a.off', text)).toMatchObject({ line, message: expect.stringContaining(cause) });
  });
});
