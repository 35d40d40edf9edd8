import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { UNEXPECTED } from '../../../src/asset/diagnostics';
import type { DecodeProgress } from '../../../src/asset/format';
import { describeModel } from '../../../src/asset/model';
import { expectKind } from '../../../src/catalog/open';
import { kernelsOn } from '../../../src/formats/kernels/kernels';
import { ObjParser } from '../../../src/formats/obj/parser';
import { estimateOf, previewOf } from '../../../src/formats/obj/sample';
import { StatementSplitter } from '../../../src/formats/obj/splitter';
import { memorySource } from '../../../src/io/byteSource';
import { memoryFiles, openBytes, openPath } from '../../support/assets';
import { corpusPath, describeCorpus, expected } from '../../support/corpus';
import {
  areaOf,
  cleanObj,
  CUBE,
  CUBE_POSITIONS,
  gridObj,
  openObj,
  RICH_NEIGHBOURS,
  RICH_OBJ,
  row,
  TRIANGLE_POSITIONS,
  utf16,
} from './support';

describe('numbers', () => {
  const scan = (word: string) => {
    const kernels = kernelsOn(Buffer.from(`${word}\n`));
    expect(kernels.scanNumbers(0)).toBe(word.length);
    return kernels.numbers[0];
  };

  test('agree with Number in every spelling', () => {
    fc.assert(
      fc.property(fc.stringMatching(/^[-+]?(\d{1,22}\.?\d{0,30}|\.\d{1,30})([eE][-+]?\d{1,2})?$/), (word) => {
        const wanted = Number(word);
        if (Math.abs(wanted) > 3.5e38) expect(scan(word)).toBeNaN();
        else expect(Math.abs(scan(word) - wanted)).toBeLessThanOrEqual(Math.abs(wanted) * 1e-15);
      }),
      { numRuns: 2000 },
    );
  });

  test('of up to 15 digits are exact', () => {
    fc.assert(
      fc.property(fc.stringMatching(/^-?\d{1,5}\.\d{0,10}$/), (word) => void expect(scan(word)).toBe(Number(word))),
      { numRuns: 500 },
    );
  });

  test.each(['nan', '-inf', '1,5', '1.#QNAN', '-', '.', '1e', '1.2.3', '0x10', '1e999'])('%s is none', (word) => {
    expect(scan(word)).toBeNaN();
  });
});

test('runs of plain lines give what reading them one by one gives', () => {
  const contentsOf = (text: string, before?: () => void) => {
    const parser = new ObjParser(text.length);
    parser.parse({ bytes: Buffer.from(text), joins: [], isUnterminated: false }, before);
    const { faults, ...contents } = parser.contents;
    return { ...contents, faults: faults.diagnostics(), line: parser.line };
  };
  const number = fc.stringMatching(/^(-?\d\.\d{1,9}|\d|[-+.\de#]{1,3})$/);
  const corner = fc.stringMatching(/^([1-3]|-[1-3]|0{6,8}2)(\/-?[0-2]?(\/-?(0{6,8})?[0-2]?)?)?[-/#0]{0,1}$/);
  const statement = (keywords: string[], word: fc.Arbitrary<string>, most: number) =>
    fc
      .tuple(fc.constantFrom(...keywords), fc.array(word, { maxLength: most }), fc.constantFrom('\n', '\r\n', ' \r'))
      .map(([keyword, words, end]) => [keyword, ...words].join(' ') + end);
  const plainCorner = fc.constantFrom('1', '2/1', '-1//1', '3/-1/1', '2/1/1', '3//1', '00000003/01/001');
  const fullCorner = fc.stringMatching(/^1?0{0,8}[0-4]\/(0{0,8}[0-2])?\/(0{0,8}[0-2])?$/);
  const lines = fc.oneof(
    fullCorner.map((last) => `f 1/1/1 2//1 ${last}\n`),
    statement(['v', 'vt', 'vn'], number, 7),
    statement(['f'], corner, 4),
    statement(['f', '\tf'], plainCorner, 18),
    corner.map((word) => `f 1 2 ${word}\n`),
  );
  fc.assert(
    fc.property(fc.array(lines), (statements) => {
      const text = `v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvn 0 0 1\n${statements.join('')}`;
      expect(contentsOf(text)).toEqual(contentsOf(text, () => {}));
    }),
    { numRuns: 100 },
  );
});

describe('text', () => {
  test.each<[string, string | Uint8Array]>([
    ['CRLF', RICH_OBJ.replaceAll('\n', '\r\n')],
    ['CR', RICH_OBJ.replaceAll('\n', '\r')],
    [
      'tabs and indents',
      RICH_OBJ.replace(/^(v|vt|vn|f) (.*)/gm, (_, keyword, rest) => ` \t${keyword}\t${rest.replaceAll(' ', '\t')} `),
    ],
    ['upper case', RICH_OBJ.replace(/^[a-z]+/gm, (keyword) => keyword.toUpperCase())],
    ['a UTF-8 mark', `\uFEFF${RICH_OBJ}`],
    ['UTF-16LE', utf16(RICH_OBJ)],
    ['UTF-16BE', utf16(RICH_OBJ, 'be')],
    ['no last line break', RICH_OBJ.trimEnd()],
    ['an end-of-file mark', `${RICH_OBJ}\x1a`],
    ['a comment that ends with a backslash', RICH_OBJ.replace('A sample', 'C:\\models\\')],
  ])('with %s gives the same model', async (_, content) => {
    expect(await cleanObj(content, RICH_NEIGHBOURS)).toEqual(await cleanObj(RICH_OBJ, RICH_NEIGHBOURS));
  });

  test('splits the same wherever the chunks are cut', () => {
    const split = (chunks: string[]) => {
      let text = '';
      const joins: number[] = [];
      const splitter = new StatementSplitter('utf-8', (block) => {
        expect(text.endsWith('\r') && block.bytes[0] === 10).toBe(false);
        joins.push(...block.joins.filter((at) => at < block.bytes.length).map((at) => at + text.length));
        text += Buffer.from(block.bytes).toString();
      });
      for (const chunk of chunks) splitter.push(Buffer.from(chunk));
      splitter.finish();
      return { text, joins };
    };
    const chunks = fc.array(fc.string({ unit: fc.constantFrom(...'v #\\\\\r\n'), maxLength: 5 }), { maxLength: 12 });
    fc.assert(
      fc.property(chunks, (pieces) => void expect(split(pieces)).toEqual(split([pieces.join('')]))),
      { numRuns: 2000 },
    );
  });
});

describe('geometry', () => {
  test('has its parts, attributes and source counts', async () => {
    const model = await cleanObj(RICH_OBJ, RICH_NEIGHBOURS);
    expect(model.data).toEqual({ positions: 5, texcoords: 2, normals: 1, faces: 2, lineSegments: 2, points: 1 });
    expect(model.parts.map((part) => Object.values(part).join('|'))).toEqual([
      'Дом 🏠|wall|0|triangles|0|3',
      'Дом 🏠|roof|1|triangles|3|1',
      'Дом 🏠|roof|1|lines|0|2',
      'Дом 🏠|roof|1|points|0|1',
    ]);
    expect([...model.smoothingGroups!]).toEqual([1, 1, 1, 0]);
    const corner = model.triangles[9];
    expect([row(model.positions, 3, corner), row(model.uvs, 2, corner), row(model.normals, 3, corner)]).toEqual([
      [0, 2, 0],
      [1, 0.75],
      [0, 0, 0],
    ]);
    expect([row(model.colors, 4, 1), row(model.colors, 4, corner)]).toEqual([
      [0, 255, 0, 255],
      [255, 255, 255, 255],
    ]);
  });

  test('every corner has what its indices name, and each distinct corner is one vertex', async () => {
    const corner = fc.tuple(fc.nat(2), fc.nat(7), fc.nat(7));
    const faces = fc.array(fc.tuple(corner, corner, corner), { minLength: 1, maxLength: 60, size: 'max' });
    const eight = (line: (index: number) => string) => Array.from({ length: 8 }, (_, index) => line(index)).join('');
    const pools = eight((i) => `v ${i} 0 0\n`) + eight((i) => `vt ${i} 1\n`) + eight((i) => `vn 1 ${i} 0\n`);
    await fc.assert(
      fc.asyncProperty(faces, fc.constantFrom('absolute', 'relative', 'faces first'), async (list, style) => {
        const spell = (indices: number[]) =>
          indices.map((index) => (style === 'relative' ? index - 8 : index + 1)).join('/');
        const text = list.map((face) => `f ${face.map(spell).join(' ')}\n`).join('');
        const { triangles, positions, uvs, normals } = await cleanObj(
          style === 'faces first' ? text + pools : pools + text,
        );
        const read = [...triangles].map((at) => [
          positions[at * 3],
          uvs![at * 2],
          Math.round(normals![at * 3 + 1] / normals![at * 3]),
        ]);
        expect(read).toEqual(list.flat());
        expect(positions.length / 3).toBe(new Set(list.flat().map(String)).size);
      }),
    );
  });

  test('positions without faces are a point cloud, with their normals and colours out of 255', async () => {
    const model = await cleanObj('vn 0 2 0\nv 0 0 0 255 128 0\nvn 1 0 0\nv 1 1 1 0 0 1\n');
    expect([...model.points]).toEqual([0, 1]);
    expect([...model.normals!]).toEqual([0, 1, 0, 1, 0, 0]);
    expect([...model.colors!]).toEqual([255, 128, 0, 255, 0, 0, 1, 255]);
  });

  test('ZBrush’s comments colour the positions in order', async () => {
    const { colors } = await cleanObj(
      `${TRIANGLE_POSITIONS}#MRGB ffff0000ff00ff00\r\n#MRGB 00010203ffffffff\nf 1 2 3\n`,
    );
    expect([...colors!]).toEqual([255, 0, 0, 255, 0, 255, 0, 255, 1, 2, 3, 255]);
  });

  test('tells which triangles are of one face, past a face that is left out', async () => {
    const { model } = await openObj(`${CUBE_POSITIONS}f 1 2 3 99\nf 1 2 3\nf 1 2 3 4\n`);
    expect([...model.continuesFace!]).toEqual([0, 0, 1]);
  });

  test('a model far from the origin keeps its millimetres', async () => {
    const { positions, origin, bounds } = await cleanObj(
      'v 500000.001 0 5400000\nv 500000.002 1 5400000\nv 500001 0 5400000.003\nf 1 2 3\n',
    );
    expect(positions[3] - positions[0]).toBeCloseTo(0.001, 6);
    expect(origin[2] + positions[8]).toBeCloseTo(5400000.003, 6);
    expect(bounds!.min[0]).toBe(500000.001);
    expect((await cleanObj(CUBE)).origin).toEqual([0, 0, 0]);
  });
});

describe('faults', () => {
  test.each(['0', '4', '-4', 'x', '1.5', '99999999999', '4294967297', '/'])(
    'position index %s is an error on its line',
    async (index) => {
      const { model, diagnostics } = await openObj(
        `${TRIANGLE_POSITIONS}f 1 \\\n2 3\nf 1 2 3 ${index}\ng last\nf 3 2 1\n`,
      );
      expect(diagnostics).toMatchObject([{ severity: 'error', line: 6 }]);
      expect([...model.triangles]).toEqual([0, 1, 2, 2, 1, 0]);
      expect(model.parts).toMatchObject([
        { first: 0, count: 1 },
        { first: 1, count: 1 },
      ]);
    },
  );

  test.each(['1/9', '1/0', '1/-9', '1/x', '1//9', '1//-9', '1//x'])(
    'corner %s is a warning, and its face stays',
    async (corner) => {
      const { model, diagnostics } = await openObj(`${TRIANGLE_POSITIONS}vt 1 1\nvn 1 0 0\nf ${corner} 2 3\n`);
      expect(diagnostics).toMatchObject([{ severity: 'warning', line: 6 }]);
      expect([model.triangles.length, model.uvs, model.normals]).toEqual([3, undefined, undefined]);
    },
  );

  test('a position that cannot be read shifts no index', async () => {
    const { model, diagnostics } = await openObj(`v 1,5 2,5 0\n${TRIANGLE_POSITIONS}f 1 2 3\nf 2 3 4\n`);
    expect(diagnostics).toMatchObject([
      { severity: 'error', line: 1, message: expect.stringContaining('decimal point') },
    ]);
    expect(areaOf(model)).toBe(0.5);
    expect(model.positions.every(Number.isFinite)).toBe(true);
  });

  test('an index with a thousands separator has its cause named', async () => {
    expect((await openObj(`${TRIANGLE_POSITIONS}f 1,000 2 3\n`)).diagnostics[0].message).toContain('no commas');
  });

  test('repeated faults are counted', async () => {
    const { diagnostics } = await openObj(TRIANGLE_POSITIONS + 'f 1 2 7\n'.repeat(1010));
    expect(diagnostics).toHaveLength(10);
    expect(diagnostics[9].message).toContain('1,000');
  });

  test.each(['f 1 2', 'f', 'v 1 2', 'vn 0', 'f 1/1 2/1 3', 'f 1/1 2/1 3/'])(
    'a file that ends in “%s” is cut short',
    async (end) => {
      const { diagnostics } = await openObj(`${TRIANGLE_POSITIONS}vt 0 0\nf 1 2 3\n${end}`);
      expect(diagnostics).toMatchObject([
        { severity: 'error', line: 6, message: expect.stringContaining('cut short') },
      ]);
    },
  );

  test.each([
    ['<!DOCTYPE html>\n<p>Not found</p>\n', 'not a Wavefront OBJ'],
    ['# Blender\nmtllib a.mtl\n', 'no geometry'],
    ['\0\0\0\x01binary', 'not Wavefront OBJ'],
  ])('%j is explained', async (content, message) => {
    const { asset, diagnostics } = await openBytes('model.obj', content);
    expect([asset, diagnostics[0].message]).toEqual([undefined, expect.stringContaining(message)]);
  });

  test('no truncation or mutation fails unexpectedly or gives an index out of range', async () => {
    const check = async (text: string) => {
      const { asset, diagnostics } = await openBytes('model.obj', text, RICH_NEIGHBOURS);
      expect(diagnostics.filter(({ message }) => message.startsWith(UNEXPECTED))).toEqual([]);
      if (asset?.kind !== 'mesh') return;
      expect(Math.max(...asset.triangles, ...asset.lines, ...asset.points)).toBeLessThan(asset.positions.length / 3);
      expect(asset.positions.every(Number.isFinite)).toBe(true);
    };
    for (let length = 0; length < RICH_OBJ.length; length++) await check(RICH_OBJ.slice(0, length));
    const edits = fc.array(fc.tuple(fc.nat(RICH_OBJ.length), fc.constantFrom(...'09-/\\\n #evf')), { maxLength: 6 });
    await fc.assert(
      fc.asyncProperty(edits, (list) =>
        check(list.reduce((text, [at, put]) => text.slice(0, at) + put + text.slice(at + 1), RICH_OBJ)),
      ),
      { numRuns: 500 },
    );
  });
});

describe('a large file', () => {
  const grid = Buffer.from(gridObj(400));

  test('has counts and a stand-in that sampling gives', async () => {
    const { data } = await estimateOf(memorySource(grid));
    expect(Number(data.estimatedTriangles) / 320_000).toBeCloseTo(1, 1);
    const { bounds, points } = (await previewOf(memorySource(grid)))!;
    expect(points.length).toBeGreaterThan(10_000);
    expect(Math.min(bounds!.max[0], bounds!.max[1])).toBeGreaterThan(395);
  });

  test('reports its stand-in first, and can be cancelled', async () => {
    const controller = new AbortController();
    const updates: DecodeProgress[] = [];
    const report = (update: DecodeProgress) => (updates.push(update) > 1 ? controller.abort() : undefined);
    const files = memoryFiles({ '/big.obj': Buffer.concat(Array(6).fill(grid)) });
    await expect(
      openPath('/big.obj', { files, wantsPreview: true, task: { signal: controller.signal, report } }),
    ).rejects.toThrow('abort');
    expect(updates.map(({ preview }) => preview?.kind)).toEqual(['mesh', undefined]);
  });
});

describeCorpus('the corpus', () => {
  const entries = expected().obj;
  test.each(Object.keys(entries))('%s', async (name) => {
    const want = entries[name];
    const opened = await openPath(corpusPath(name));
    const model = expectKind(opened, 'mesh');
    expect(opened.diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
    const { positions, texcoords, normals, faces, lineSegments, points, triangles: triangleCount } = want;
    expect(describeModel(model).data).toMatchObject({
      positions,
      texcoords,
      normals,
      faces,
      lineSegments,
      points,
      triangleCount,
    });
    const corners = [...want.bboxMin, ...want.bboxMax];
    const errors = [...model.bounds!.min, ...model.bounds!.max].map((value, at) => Math.abs(value - corners[at]));
    expect(Math.max(...errors)).toBeLessThanOrEqual(1e-6 * Math.max(...corners.map(Math.abs)));
    if (!want.note?.includes('not its area')) {
      expect(areaOf(model)).toSatisfy((area: number) => area >= want.areaRange[0] && area <= want.areaRange[1]);
    }
    // The reference reader ends a material's name at its first space.
    expect(model.materials.map((material) => material.name.split(' ')[0])).toEqual(want.materialNames);
    const maps = model.materials.flatMap(({ name, maps: { diffuse } }) => (diffuse ? [[name, diffuse.name]] : []));
    const used = model.parts.map(({ material }) => model.materials[material]?.name);
    expect(Object.fromEntries(maps)).toMatchObject(
      Object.fromEntries(Object.entries(want.diffuseMaps).filter(([name]) => used.includes(name))),
    );
    expect(opened.diagnostics.some(({ message }) => message.includes('material library'))).toBe(
      want.features.includes('missing-mtl'),
    );
    if (!want.note?.includes('do not exist'))
      expect(model.materials.filter((each) => each.maps.diffuse?.path === null)).toEqual([]);
  });
});
