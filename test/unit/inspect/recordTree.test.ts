import { renameSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { join } from 'pathe';
import { expect, test } from 'vitest';
import { fileRecord, payloadOffset, type RecordNode } from '../../../src/asset/records';
import { byteStyles } from '../../../src/viewers/inspect/byteStyles';
import { openRecords, treeOf } from '../../../src/viewers/inspect/openRecords';
import { pagesTo, subpages, unpackStyle } from '../../../src/viewers/inspect/messages';
import { chainOf, RecordTree, type TreeRecord } from '../../../src/viewers/inspect/recordTree';
import { memorySource } from '../../../src/io/byteSource';
import { testContext } from '../../support/assets';
import { tempFolder } from '../../support/files';
import { gradientPpm, terrainWithCells } from '../../support/inspected';

const recordsOf = (name: string, bytes: Uint8Array) =>
  openRecords(`/memory/${name}`, memorySource(bytes), testContext());
const treeOfBytes = async (name: string, bytes: Uint8Array) => new RecordTree((await recordsOf(name, bytes)).root);

async function descendants(tree: RecordTree, record = tree.root): Promise<TreeRecord[]> {
  const children = await tree.children(record, 0, Infinity);
  return (await Promise.all(children.map(async (child) => [child, ...(await descendants(tree, child))]))).flat();
}

const FILES = [
  ['GroundTerrain.bin', terrainWithCells(3, 3)],
  ['a.ppm', gradientPpm(5, 4)],
] as const;

test.each(FILES)('in %s, each path and each trail leads to its own record', async (name, bytes) => {
  const tree = await treeOfBytes(name, bytes);
  for (const { row } of await descendants(tree)) {
    expect((await tree.named(row.path)).map((record) => record.row)).toEqual([row]);
    expect((await tree.follow(row.trail))?.row).toEqual(row);
  }
});

test.each(FILES)('in %s, the search by offset agrees with a look at every record', async (name, bytes) => {
  const tree = await treeOfBytes(name, bytes);
  const rows = (await descendants(tree)).map(({ row }) => row);
  for (let at = 0; at < bytes.length; at++)
    expect(chainOf(await tree.at(at))).toEqual(rows.filter(({ offset, size }) => offset <= at && at < offset + size));
});

test('a repeated tag names all of its records, or one by number', async () => {
  const tree = await treeOfBytes('GroundTerrain.bin', terrainWithCells(3, 3));
  const values = async (path: string) => (await tree.named(path)).map(({ row }) => row.value);
  expect(await values('/1/1/16/3/3')).toEqual([...'012345678']);
  expect(await values('1/1/16/3[7]/3/')).toEqual(['7']);
  expect(await values('/1/1/16/[9]/[1]')).toEqual(['7']);
  await expect(values('/1/1/16/3[9]')).rejects.toThrow('/1/1/16 holds 1, 2, 3[0] to 3[8].');
  await expect(values('/1/1/5/3/4')).rejects.toThrow('holds 4 records, [0] to [3]');
  await expect(values('/1/[x]')).rejects.toThrow('not a step of a record path');
});

test('a record without a region has its nearest ancestor’s', async () => {
  const tree = await treeOfBytes('GroundTerrain.bin', terrainWithCells(3, 3));
  expect((await tree.named('/1/1/5/1'))[0].row.region).toMatchObject({ kind: 'plane', plane: 'height' });
  expect((await tree.named('/1/1/2'))[0].row.region).toBeUndefined();
});

test('among a billion records of uneven size, a few dozen are made to find one', async () => {
  const count = 1e9;
  const start = (index: number) => index + Math.floor(index ** 2 / 1e6);
  let made = 0;
  const slice = async (from: number, to: number): Promise<RecordNode[]> =>
    Array.from({ length: to - from }, (_, row) => {
      made++;
      const offset = start(from + row);
      return { tag: 'line', name: 'Line', type: 'text', offset, size: start(from + row + 1) - offset };
    });
  const tree = new RecordTree({ ...fileRecord('File', start(count), []), children: { count, slice } });
  expect((await tree.at(start(987_654_321) + 5)).row.path).toBe('/[987654321]');
  expect(made).toBeLessThan(40);
});

test('pages divide any list into short levels that lead to every child', () => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 2 ** 31 }), fc.nat(), (end, seed) => {
      const index = seed % end;
      const levels = [{ start: 0, end }, ...pagesTo(index, { start: 0, end })];
      for (const level of levels) {
        const inner = subpages(level);
        expect(index >= level.start && index < level.end).toBe(true);
        expect(inner.length || level.end - level.start).toBeLessThanOrEqual(200);
        if (inner.length > 0)
          expect([...inner.map(({ start }) => start), level.end]).toEqual([
            level.start,
            ...inner.map(({ end }) => end),
          ]);
      }
      expect(subpages(levels.at(-1)!)).toEqual([]);
    }),
  );
});

test('bytes are styled by their role, whichever range they are asked for in', async () => {
  const bytes = terrainWithCells(3, 3);
  const tree = await treeOfBytes('GroundTerrain.bin', bytes);
  const whole = await byteStyles(tree, { offset: 0, size: 1e6 });
  expect(whole).toHaveLength(bytes.length);
  for (const [at, style] of whole.entries()) {
    const { row } = await tree.at(at);
    const part = at < row.offset + (row.tagSize ?? 0) ? 'tag' : at < payloadOffset(row) ? 'length' : 'payload';
    expect(unpackStyle(style).role.replace('unknown', 'payload')).toBe(part);
  }
  await fc.assert(
    fc.asyncProperty(fc.nat(bytes.length), fc.nat(80), async (offset, size) => {
      expect(await byteStyles(tree, { offset, size })).toEqual(whole.subarray(offset, offset + size));
    }),
  );
});

test('a damaged magic number keeps the format that the name claims, and another program’s file is plain bytes', async () => {
  const terrain = terrainWithCells(3, 3);
  terrain[2] = 9;
  const damaged = await recordsOf('GroundTerrain.bin', terrain);
  expect((await new RecordTree(damaged.root).named('/1/1/2'))[0].row.value).toBe('3');

  const coff = await recordsOf('main.obj', Uint8Array.of(0x64, 0x86, 10, 10));
  expect(await coff.root.children?.slice(0, 9)).toMatchObject([{ name: 'Contents', size: 4 }]);
  expect(coff.diagnostics).toMatchObject([{ message: expect.stringContaining('a compiler’s object file') }]);
  expect((await recordsOf('notes.txt', Uint8Array.of(1))).diagnostics).toEqual([]);
});

test('a tree is shared until its file is replaced', async () => {
  const folder = tempFolder({ 'a.ppm': gradientPpm(5, 4) });
  const path = join(folder, 'a.ppm');
  const first = await treeOf(path, testContext());
  expect(await treeOf(path, testContext())).toBe(first);
  writeFileSync(join(folder, 'next'), gradientPpm(7, 4));
  renameSync(join(folder, 'next'), path);
  expect((await (await treeOf(path, testContext())).named('/header/width'))[0].row.value).toBe('7');
});
