import fc from 'fast-check';
import { expect, test } from 'vitest';
import { startReading } from '../../../src/catalog/open';
import { memorySource } from '../../../src/io/byteSource';
import { testContext } from '../../support/assets';
import { describeCorpus, expected, readCorpus } from '../../support/corpus';
import { checkRecords } from '../../support/records';
import { gridObj, openObj, RICH_OBJ, row, TRIANGLE_POSITIONS, utf16 } from './support';

const outlineOf = (content: string | Uint8Array) => checkRecords('model.obj', Buffer.from(content));

async function locator(content: string | Uint8Array) {
  const { reader, input } = await startReading('/model.obj', memorySource(Buffer.from(content)), testContext());
  return (index: number) => reader.locate!(input, { kind: 'triangle', index });
}

test('names objects, groups and statements, with their lines and regions', async () => {
  const records = await outlineOf(RICH_OBJ);
  const named = (name: string) => records.find((record) => record.name === name);
  expect(named('Object Дом 🏠')).toMatchObject({ line: 3, value: '5 positions, 0 faces' });
  expect(named('Group wall')).toMatchObject({ line: 13, region: { kind: 'triangles', first: 0, count: 3 } });
  expect(named('Face 1')).toMatchObject({ line: 16, value: '1/1/1 2/2/1 3/1/1 4/2/1 5/1/1' });
  expect(named('Face 2')).toMatchObject({ line: 21, region: { kind: 'triangles', first: 3, count: 1 } });
  expect(named('Material')).toMatchObject({ line: 14, value: 'red' });
});

test('a position leads to its vertex, past positions that are not drawn', async () => {
  const text = `v 9 9 9\n${TRIANGLE_POSITIONS}vn 0 0 1\nf 2//1 3//1 4//1\n`;
  const regions = (await outlineOf(text)).filter(({ name }) => /^Position \d/.test(name)).map(({ region }) => region);
  expect(regions).toMatchObject([undefined, { first: 0 }, { first: 1 }, { first: 2 }]);
  expect(row((await openObj(text)).model.positions, 3, 1)).toEqual([1, 0, 0]);
});

test.each([
  ['utf8', Buffer.from(RICH_OBJ.replaceAll('\n', '\r\n'))],
  ['utf16le', utf16(RICH_OBJ.replaceAll('\n', '\r\n'))],
] as const)('a triangle leads to its line and bytes in %s', async (encoding, bytes) => {
  const locate = await locator(bytes);
  const { offset, size, line } = (await locate(3))!;
  expect([line, bytes.toString(encoding, offset, offset + size)]).toEqual([21, 'f -1/-1 -2/-2 -3/-1 # relative\r\n']);
  expect([(await locate(2))!.line, await locate(4)]).toEqual([16, undefined]);
});

test('a face that is left out is the fault, and later triangles are still found', async () => {
  const text = `${TRIANGLE_POSITIONS}f 1 2 3 4\nf 1 2 3\n`;
  expect((await outlineOf(text)).filter(({ mark }) => mark === 'fault')).toMatchObject([{ line: 4 }]);
  expect((await (await locator(text))(0))!.line).toBe(5);
});

test('a long file is paged', async () => {
  const text = gridObj(150);
  expect((await outlineOf(text)).at(-1)).toMatchObject({ name: 'Face 22500', region: { first: 44_998, count: 2 } });
  expect((await (await locator(text))(30_001))!.line).toBe(151 * 151 + 15_001);
});

test('a file that alternates its statements has few records at the top', async () => {
  const [root] = await outlineOf('v 0 0 0\nvn 0 0 1\n'.repeat(3000));
  expect(root.children!.count).toBeLessThan(80);
});

test('covers any text exactly', async () => {
  const pieces = fc.array(fc.constantFrom('v 1 2 3', 'f 1 1 1', 'g é', 'o', '#', '\\', ' ', '\n', '\n', '\r', '🏠'), {
    maxLength: 30,
  });
  await fc.assert(
    fc.asyncProperty(pieces, fc.nat(3), async (list, form) => {
      const text = list.join('');
      const bytes = [Buffer.from(text), Buffer.from(`\uFEFF${text}`), utf16(text), utf16(text, 'be').subarray(0, -1)][
        form
      ];
      expect((await outlineOf(bytes))[0].size).toBe(bytes.length);
    }),
    { numRuns: 300 },
  );
});

describeCorpus('the corpus', () => {
  test.each(Object.keys(expected().obj))('%s is covered, with no fault', async (name) => {
    expect((await outlineOf(readCorpus(name))).filter(({ mark }) => mark === 'fault')).toEqual([]);
  });
});
