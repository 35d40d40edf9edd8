import fc from 'fast-check';
import { join } from 'pathe';
import { describe, expect, test } from 'vitest';
import { UNEXPECTED } from '../../../src/asset/diagnostics';
import type { Model } from '../../../src/asset/model';
import { expectKind, startReading } from '../../../src/catalog/open';
import type { ImportContext } from '../../../src/cook/importer';
import { meshImporter } from '../../../src/cook/importers/mesh';
import { memorySource } from '../../../src/io/byteSource';
import { withNormals } from '../../../src/mesh/normals';
import { openBytes, openPath, testContext } from '../../support/assets';
import { corpusPath, describeCorpus, expected, readCorpus } from '../../support/corpus';
import { checkRecords } from '../../support/records';
import { areaOf, cleanObj, CUBE, gridObj, RICH_NEIGHBOURS, RICH_OBJ, row, TRIANGLE_POSITIONS } from './support';

function cook(
  source: string | Uint8Array,
  options: Partial<ImportContext> = {},
  neighbours: Record<string, string> = {},
  folder = '/memory',
) {
  const files = new Map(Object.entries(neighbours).map(([name, text]) => [join(folder, name), Buffer.from(text)]));
  return meshImporter.import(Buffer.from(source), join(folder, 'model.obj'), {
    target: 'desktop',
    compress: true,
    findDependency: (from, name) => [join(from, name)].find((path) => files.has(path)),
    readDependency: (path) => files.get(path),
    cookedPathOf: (path) => path.replace('.ppm', '.htex'),
    ...options,
  });
}

const openCooked = async (payload: Uint8Array, neighbours = {}) =>
  expectKind(await openBytes('model.hmesh', payload, neighbours), 'mesh');
const rich = cook(RICH_OBJ, {}, RICH_NEIGHBOURS).payload;

/** What is drawn, whatever the order of the triangles and vertices. */
const drawn = (model: Model) =>
  model.parts
    .filter(({ primitive }) => primitive === 'triangles')
    .map((part) => ({
      ...part,
      triangles: Array.from({ length: part.count }, (_, at) =>
        row(model.triangles, 3, part.first + at)
          .map((vertex) => [
            row(model.positions, 3, vertex),
            row(model.normals, 3, vertex),
            row(model.uvs, 2, vertex),
            row(model.colors, 4, vertex),
          ])
          .join('|'),
      ).sort(),
    }));

describe('cooking', () => {
  test('writes these bytes', () => {
    const source = `mtllib a.mtl\no o\nv 0 0 0 1 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 0.5\nusemtl m\nf 1/1 2/2 3/3\n`;
    const { payload } = cook(
      source,
      {},
      { 'a.mtl': 'newmtl m\nKd 1 0.5 0\nNs 2\nd 0.5\nbump -bm 2 -clamp on t.ppm', 't.ppm': '' },
    );
    const [zero, half, one, two] = ['00000000', '0000003f', '0000803f', '00000040'];
    const up = [zero, zero, one];
    const text = (value: string) => Buffer.from(value).toString('hex');
    const bytes = [
      [text('MEX1'), '03000000', '01000000'],
      [zero, zero, zero, up, one, zero, zero, up, zero, one, zero, up],
      ['0000', '0100', '0200', '0000'],
      [text('UV0 '), '18000000', zero, one, one, one, zero, half],
      [text('COL0'), '0c000000', 'ff0000ff', 'ffffffff', 'ffffffff'],
      [text('TAN0'), '30000000', Array(3).fill([one, zero, zero, one])],
      [text('PART'), '9e000000', '01000000', '01000000', '01000000'],
      [zero, '01000000', zero, '01000000', zero, zero],
      ['03000000', '02000000', two, half, one, half, Array(10).fill(zero)],
      [zero, '06000000', '05000000', '0c000000', '03000000', two, zero, zero, one, one],
      text('\0o\0m\0t.htex\0t.ppm\0'),
    ];
    expect(Buffer.from(payload).toString('hex')).toBe(bytes.flat(3).join(''));
  });

  test('gives a mesh that draws like its source', async () => {
    const source = withNormals(await cleanObj(RICH_OBJ, RICH_NEIGHBOURS));
    const cooked = await openCooked(rich, RICH_NEIGHBOURS);
    expect(drawn(cooked)).toEqual(drawn(source));
    source.materials[0].maps.diffuse!.name = 'maps/brick.htex';
    expect(cooked.materials).toEqual(source.materials);
  });

  test('prefers the cooked texture, and warns when there is neither', async () => {
    const cooked = await openCooked(rich, { ...RICH_NEIGHBOURS, 'maps/brick.htex': '' });
    expect(cooked.materials[0].maps.diffuse!.path).toBe('/memory/maps/brick.htex');
    expect((await openBytes('a.hmesh', rich)).diagnostics).toMatchObject([
      { severity: 'warning', message: expect.stringContaining('brick.htex') },
    ]);
  });

  test('gives the same bytes in any folder, with paths from the output', () => {
    expect(cook(RICH_OBJ, {}, RICH_NEIGHBOURS, 'C:/other/place').payload).toEqual(rich);
    const { payload } = cook(RICH_OBJ, { outputPath: '/memory/out/model.hmesh' }, RICH_NEIGHBOURS);
    expect(Buffer.from(payload).toString()).toContain('\0../maps/brick.htex\0../maps/brick.ppm\0');
  });

  test('is smooth only with no normals, no smoothing groups and no crease angle', () => {
    const counts = [cook(CUBE), cook(CUBE, { creaseAngle: 30 }), cook(`s off\n${CUBE}`)].map(
      ({ meta }) => meta.vertexCount,
    );
    expect(counts).toEqual([8, 24, 24]);
    expect(cook(CUBE).payload).toHaveLength(12 + 8 * 24 + 12 * 6);
  });

  test.each([
    [65_535, 'MEX1'],
    [65_536, 'MEX2'],
  ])('%i vertices are %s', async (count, magic) => {
    const { payload } = cook(`${'v 0 0 1\n'.repeat(count - 3)}${TRIANGLE_POSITIONS}f -3 -2 -1\n`);
    expect(Buffer.from(payload).toString('latin1', 0, 4)).toBe(magic);
    expect([...(await openCooked(payload)).triangles]).toEqual([count - 3, count - 2, count - 1]);
  });

  test('reports what the format cannot hold', () => {
    const messages = (source: string) => cook(source, {}, RICH_NEIGHBOURS).diagnostics!.map(({ message }) => message);
    expect(messages(RICH_OBJ)).toEqual([expect.stringContaining('2 line segments and 1 point')]);
    expect(messages('v 5000000 0 0\nv 5000001 0 0\nv 5000000 1 0\nf 1 2 3\n')).toEqual([
      expect.stringContaining('rounded'),
    ]);
  });

  test.each([`${CUBE}f 1 2 9\n`, `${CUBE}f 1 2`, TRIANGLE_POSITIONS, ''])('refuses a damaged source (%#)', (source) => {
    expect(() => cook(source)).toThrow(/cut short|no geometry|is empty/);
  });

  test('needs no more of its context than a target', () => {
    const { meta, diagnostics } = meshImporter.import(Buffer.from(`mtllib a.mtl\n${gridObj(2)}`), 'grid.obj', {
      target: 'mobile',
      compress: false,
    });
    expect(meta).toMatchObject({ kind: 'mesh', format: 'interleaved', vertexCount: 9, triangleCount: 8 });
    expect(diagnostics).toMatchObject([{ severity: 'warning', line: 1 }]);
  });
});

describe('reading', () => {
  const check = async (bytes: Uint8Array) => {
    const opened = await openBytes('model.hmesh', bytes, RICH_NEIGHBOURS);
    expect(opened.diagnostics.filter(({ message }) => message.startsWith(UNEXPECTED))).toEqual([]);
    await checkRecords('model.hmesh', bytes);
    return opened;
  };

  test('notices every truncation but those between chunks', async () => {
    const starts = (await checkRecords('a.hmesh', rich))
      .filter(({ type, tagSize }) => tagSize && type === 'chunk')
      .map(({ offset }) => offset);
    const unnoticed = [];
    for (let length = 0; length < rich.length; length++) {
      if ((await check(rich.subarray(0, length))).diagnostics.length === 0) unnoticed.push(length);
    }
    expect(unnoticed).toEqual(starts);
  });

  test('survives changed bytes', async () => {
    await fc.assert(
      fc.asyncProperty(
        fc.nat(rich.length - 1),
        fc.nat(255),
        async (at, byte) => void (await check(rich.with(at, byte))),
      ),
      { numRuns: 200 },
    );
  });

  test('refuses a small file that declares gigabytes', async () => {
    const { diagnostics } = await openBytes('a.hmesh', Buffer.from('MEX2\0\0\0\x05\0\0\0\x05', 'latin1'));
    expect(diagnostics).toMatchObject([{ severity: 'error', message: expect.stringContaining('cut short') }]);
  });

  test('skips a chunk that it does not know', async () => {
    const { asset, diagnostics } = await check(
      Buffer.concat([cook(CUBE).payload, Buffer.from('NEW0\x01\0\0\0x\0\0\0COL0\x20\0\0\0'), Buffer.alloc(32, 7)]),
    );
    expect([diagnostics, (asset as Model).colors![31]]).toEqual([[], 7]);
  });

  test('links triangles and their bytes both ways', async () => {
    const { reader, input } = await startReading('/a.hmesh', memorySource(rich), testContext());
    const records = await checkRecords('a.hmesh', rich);
    const located = await reader.locate!(input, { kind: 'triangle', index: 3 });
    expect(records.find(({ name }) => name === 'Triangle 3')).toMatchObject({
      ...located,
      region: { kind: 'triangles', first: 3, count: 1 },
    });
    expect(records.find(({ name }) => name === 'Part 1')).toMatchObject({
      value: 'Дом 🏠 · roof',
      region: { first: 3, count: 1 },
    });
  });
});

describeCorpus('the corpus', () => {
  test.each([
    ['rock', 4, 4],
    ['triangle', 3, 1],
    ['spot', 2930, 5856],
  ])('%s.hmesh opens', async (name, vertices, triangles) => {
    const opened = await openPath(corpusPath('cooked', `${name}.hmesh`));
    const model = expectKind(opened, 'mesh');
    expect([opened.diagnostics, model.positions.length / 3, model.triangles.length / 3, model.normals]).toEqual([
      [],
      vertices,
      triangles,
      undefined,
    ]);
    await checkRecords('a.hmesh', readCorpus('cooked', `${name}.hmesh`));
  });

  test('rock.obj cooks to the reference’s 132 bytes, but for the normals', () => {
    const { payload } = cook(readCorpus('cooked/rock.obj'));
    for (let vertex = 0; vertex < 4; vertex++) payload.fill(0, 24 + vertex * 24, 36 + vertex * 24);
    expect(payload).toEqual(readCorpus('cooked/rock.hmesh'));
  });

  test.each(
    Object.entries<{ triangles: number }>(expected().obj).filter(
      ([, want]) => want.triangles > 0 && want.triangles < 70_000,
    ),
  )('%s keeps its area', async (name) => {
    const source = expectKind(await openPath(corpusPath(name)), 'mesh');
    expect(areaOf(await openCooked(cook(readCorpus(name)).payload)) / areaOf(source)).toBeCloseTo(1, 5);
  });
});
