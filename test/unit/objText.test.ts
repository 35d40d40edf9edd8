import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cornerAt, partsOf } from '../../src/formats/obj/extension/corners';
import { namesIn, textIndexOf } from '../../src/formats/obj/extension/textIndex';

function documentOf(rows) {
  return { version: 1, lineCount: rows.length, lineAt: (line) => ({ text: rows[line] }) };
}

async function valuesAt(rows, line, column) {
  const document = documentOf(rows);
  const corner = cornerAt(document, line, column);
  return (
    corner &&
    partsOf(document, await textIndexOf(document), corner).map(({ label, element }) => [label, element?.values])
  );
}

test('a corner leads to its position, UV and normal, over continued lines and past comments', async () => {
  const rows = [
    'v 1 2 \\',
    '  3',
    '# v 9 9 9',
    '\tV 4\t5 6 # b',
    'vt 0.5 1',
    'vn 0 1 0',
    'f 1/1/1 \\',
    '-1//-1 3/0 # 1',
    'v 7 8 9',
  ];
  expect(await valuesAt(rows, 6, 4)).toEqual([
    ['Position', '1 2 3'],
    ['UV', '0.5 1'],
    ['Normal', '0 1 0'],
  ]);
  expect(await valuesAt(rows, 7, 0)).toEqual([
    ['Position', '4 5 6'],
    ['Normal', '0 1 0'],
  ]);
  expect(await valuesAt(rows, 7, 8)).toEqual([
    ['Position', '7 8 9'],
    ['UV', undefined],
  ]);
  for (const [line, column] of [
    [7, 13],
    [0, 2],
    [6, 0],
  ])
    expect(await valuesAt(rows, line, column)).toBeUndefined();
});

test('a negative index counts back from its own line', async () => {
  await fc.assert(
    fc.asyncProperty(fc.nat(20), fc.nat(20), fc.integer({ min: 1, max: 25 }), async (before, after, back) => {
      const rows = Array.from({ length: before + after }, (_, index) => `v ${index} 0 0`).toSpliced(
        before,
        0,
        `p -${back}`,
      );
      expect(await valuesAt(rows, before, 3)).toEqual([
        ['Position', back <= before ? `${before - back} 0 0` : undefined],
      ]);
    }),
  );
});

test.for([
  [
    'mtllib a b.mtl "c d.mtl" a b.mtl',
    [
      [7, 14],
      [16, 23],
      [25, 32],
    ],
  ],
  ['  usemtl usemtl #25 # note', [[9, 19]]],
  ['map_Kd -s 1 1 1 1', [[16, 17]]],
  ['bump my map.png -bm 2 # my map.png', [[5, 15]]],
  ['# usemtl a', []],
  ['usemtl', []],
])('the names in “%s”', ([text, spans]) => {
  expect(namesIn(text, 0).map(({ start, end }) => [start, end])).toEqual(spans);
});

test('a long document is scanned in slices, and an edit meanwhile ends the scan', async () => {
  const document = documentOf(new Array(50_000).fill('v 0 0 0'));
  const interrupted = textIndexOf(document);
  document.version++;
  expect(await interrupted).toBeUndefined();
  expect((await textIndexOf(document)).elements[0]).toHaveLength(50_000);
});
