import fc from 'fast-check';
import { expect, test } from 'vitest';
import { UNEXPECTED } from '../../src/asset/diagnostics';
import type { RecordNode } from '../../src/asset/records';
import { describeTerrain, valueCounts } from '../../src/homm5/terrain/terrain';
import { startReading } from '../../src/catalog/open';
import { fileDraft, RecordDraft, u32Draft } from '../../src/homm5/container/writer';
import { parseTerrain } from '../../src/homm5/terrain/parse';
import { writeTerrain } from '../../src/homm5/terrain/write';
import { dataView, memorySource } from '../../src/io/byteSource';
import { memoryFiles, openBytes, testContext } from '../support/assets';
import { describeCorpus, expected, readCorpus } from '../support/corpus';
import { checkRecords } from '../support/records';
import { makeTerrain, tilePath } from '../support/terrains';

const NAME = 'GroundTerrain.bin';
const oblong = makeTerrain({
  tilesX: 3,
  tilesY: 2,
  height: (x, y) => x + 10 * y,
  layers: { 'Grass/Grass': () => 255, 'Sand/Dunes': (x, y) => 40 * x + y },
});
const file = writeTerrain(oblong);

const read = (bytes: Uint8Array) =>
  startReading(`/memory/${NAME}`, memorySource(bytes), testContext({ files: memoryFiles({}) }));
const sum = (values: Iterable<number>) => [...values].reduce((total, value) => total + value, 0);
const nonZero = (cells: Uint8Array = new Uint8Array()) => cells.filter((value) => value > 0).length;

async function recordAt(root: RecordNode, ...tags: number[]) {
  let record = root;
  for (const tag of tags) {
    record = (await record.children!.slice(0, record.children!.count)).find((child) => child.tag === String(tag))!;
  }
  return record;
}

test('a terrain that is not square reads back as it was written', () => {
  expect(parseTerrain(file, NAME)).toEqual(oblong);
});

test('the floor comes from the name, and failing that from the flags', () => {
  const cave = writeTerrain(makeTerrain({ flag: (x) => (x > 3 ? 19 : 16) }));
  const floorOf = (bytes: Uint8Array, name: string) => parseTerrain(bytes, name).floor;
  expect([floorOf(file, 'undergroundterrain.BIN'), floorOf(cave, 'copy.bin')]).toEqual(['underground', 'underground']);
  expect([floorOf(cave, NAME), floorOf(file, 'copy.bin')]).toEqual(['surface', 'surface']);
});

test('adding a layer and a plane keeps a record that we do not know', () => {
  const draft = fileDraft(file);
  draft
    .child(1)
    .child(1)
    .put(new RecordDraft(12, Uint8Array.of(1, 2, 3)));
  const layers = [...oblong.layers, { path: tilePath('Snow/Snow'), weights: oblong.flags }];
  const edited = writeTerrain({ ...oblong, layers, passability: oblong.flags }, draft.serialise());
  expect(parseTerrain(edited, NAME)).toEqual({ ...oblong, layers, passability: oblong.flags });
  const { children } = fileDraft(edited).child(1).child(1);
  expect(children.map(({ tag }) => tag)).toEqual([2, 3, 4, 5, 7, 8, 10, 12, 13, 14, 15]);
  expect([...children[7].serialise()]).toEqual([1, 2, 3]);
});

test('a cell is located at its bytes, and its record names the same cell', async () => {
  const { reader, input } = await read(file);
  const height = (await reader.locate!(input, { kind: 'cell', plane: 'height', x: 3, y: 1 }))!;
  const weight = (await reader.locate!(input, { kind: 'cell', plane: 'layer', layer: 1, x: 2, y: 1 }))!;
  expect([dataView(file).getFloat32(height.offset, true), file[weight.offset]]).toEqual([13, 81]);
  expect(await reader.locate!(input, { kind: 'cell', plane: 'passability', x: 0, y: 0 })).toBeUndefined();
  expect((await checkRecords(NAME, file)).findLast(({ offset }) => offset === weight.offset)).toMatchObject({
    value: '81',
    region: { kind: 'plane', plane: 'layer', layer: 1, rect: { x: 2, y: 1, width: 1, height: 1 } },
  });
});

test('the header alone gives the size and the layer count', async () => {
  const { reader, input } = await read(file.subarray(0, 64));
  expect((await reader.peek!(input)).summary).toBe('3 × 2 tiles · 2 layers');
});

test('a side past the limit is refused at its record', async () => {
  const draft = fileDraft(file);
  draft.child(1).child(1).put(u32Draft(2, 4_000_000_000));
  const { diagnostics } = await openBytes(NAME, draft.serialise());
  expect(diagnostics).toMatchObject([{ offset: 16, message: expect.stringContaining('4,000,000,000 tiles') }]);
});

test('heights that are not numbers are counted and left out of the range', async () => {
  const terrain = makeTerrain({ height: (x, y) => (y === 2 && x < 3 ? NaN : 2) });
  const { diagnostics } = await openBytes(NAME, writeTerrain(terrain));
  expect(diagnostics[0].message).toContain('3 heights');
  expect(describeTerrain(terrain).data.heightRange).toEqual([2, 2]);
});

test('every truncation is explained, and has a tree up to a marked fault', async () => {
  for (let length = 7; length < file.length - 6; length++) {
    const cut = file.subarray(0, length);
    const { asset, diagnostics } = await openBytes(NAME, cut);
    expect([asset, diagnostics[0].offset], `${length} bytes`).toEqual([undefined, 6]);
    expect((await checkRecords(NAME, cut)).some(({ mark }) => mark === 'fault')).toBe(true);
  }
});

test('mutated bytes never give an unexplained error or a gap in the tree', async () => {
  const edits = fc.array(fc.tuple(fc.nat(file.length - 1), fc.nat(255)), { minLength: 1, maxLength: 4 });
  await fc.assert(
    fc.asyncProperty(edits, async (changes) => {
      const bytes = file.slice();
      for (const [at, value] of changes) bytes[at] = value;
      expect(JSON.stringify((await openBytes(NAME, bytes)).diagnostics)).not.toContain(UNEXPECTED);
      await checkRecords(NAME, bytes);
    }),
    { numRuns: 300 },
  );
});

test('all 11,664 cells of the largest cell grid are there, a page at a time', async () => {
  const cells = Array.from({ length: 108 * 108 }, () => new RecordDraft(3, [new RecordDraft(2, Uint8Array.of(1))]));
  const draft = fileDraft(file);
  draft
    .child(1)
    .child(1)
    .put(new RecordDraft(16, [u32Draft(1, 108), u32Draft(2, 108), ...cells]));
  const { reader, input } = await read(draft.serialise());
  const { children } = await recordAt(await reader.records!(input), 1, 1, 16);
  expect(children!.count).toBe(11_666);
  expect((await children!.slice(11_664, 12_000)).map(({ name }) => name)).toEqual(['Cell 11662', 'Cell 11663']);
});

describeCorpus('real terrains', () => {
  const entries = Object.entries<Record<string, never>>(expected('homm5').terrains);

  test.each(entries)('%s has the expected values', (path, { heightMin, heightMax, heightSum, probe, ...exact }) => {
    const bytes = readCorpus('homm5', path);
    const terrain = parseTerrain(bytes, path);
    const { heights, flags, layers, river, passability } = terrain;
    const { data } = describeTerrain(terrain);
    expect({
      tilesX: data.tilesX,
      tilesY: data.tilesY,
      tags: fileDraft(bytes)
        .child(1)
        .child(1)
        .children.map(({ tag }) => tag),
      layers: data.layers,
      layerWeightSums: layers.map(({ weights }) => sum(weights.cells)),
      flags: data.flagCounts,
      rampMaskNonZero: nonZero(terrain.rampMask?.cells),
      riverSize: [river?.width, river?.height],
      riverNonZero: nonZero(river?.cells),
      passabilityPresent: passability !== undefined,
      passability: passability
        ? Object.fromEntries([...valueCounts(passability).entries()].filter(([, count]) => count))
        : null,
    }).toEqual(exact);
    expect(data.heightRange).toEqual([expect.closeTo(heightMin, 3), expect.closeTo(heightMax, 3)]);
    expect(Math.abs(sum(heights.cells) - heightSum)).toBeLessThan(0.01);
    const { x, y, height, flag } = probe;
    const vertex = y * heights.width + x;
    expect([heights.cells[vertex], flags.cells[vertex]]).toEqual([expect.closeTo(height, 3), flag]);
    expect(Buffer.compare(writeTerrain(terrain, bytes), bytes)).toBe(0);
  });
});
