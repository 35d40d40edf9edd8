import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { basename } from 'pathe';
import { expect, test } from 'vitest';
import { fileRecord, markedBytes } from '../../../src/asset/records';
import { corpusFiles, describeCorpus } from '../../support/corpus';
import { gradientPpm, terrainWithCells } from '../../support/inspected';
import { checkCover, checkRecords } from '../../support/records';

/** Most of a format's structure is at its start, so half of the changes go there. */
function damaged(bytes: Uint8Array) {
  const offset = fc.oneof(fc.nat(Math.min(160, bytes.length - 1)), fc.nat(bytes.length - 1));
  const changes = fc.array(fc.tuple(offset, fc.nat(255)), { maxLength: 3 });
  return fc.tuple(changes, fc.option(offset, { freq: 2 })).map(([bytesAt, length]) => {
    const copy = new Uint8Array(bytes);
    for (const [at, byte] of bytesAt) copy[at] = byte;
    return copy.subarray(0, length ?? undefined);
  });
}

function checkDamaged(name: string, bytes: Uint8Array, numRuns: number) {
  const covers = async (changed: Uint8Array) => void (await checkRecords(name, changed));
  return fc.assert(fc.asyncProperty(damaged(bytes), covers), { numRuns, endOnFailure: true });
}

test('the check finds a gap, an overlap and a short tree', async () => {
  const rootOf = (...ranges: [number, number][]) => {
    const records = ranges.map(([offset, size]) => markedBytes('unknown', offset, size));
    const slice = async (start: number, end: number) => records.slice(start, end);
    return { ...fileRecord('File', 8, []), children: { count: records.length, slice } };
  };
  expect(await checkCover(rootOf([0, 3], [3, 5]), 8)).toHaveLength(3);
  await expect(checkCover(rootOf([0, 3], [4, 4]), 8)).rejects.toThrow('starts at 4, not 3');
  await expect(checkCover(rootOf([0, 3], [2, 6]), 8)).rejects.toThrow('starts at 2, not 3');
  await expect(checkCover(rootOf([0, 3]), 8)).rejects.toThrow('end at 3');
});

test.each([
  ['a.ppm', gradientPpm(3, 2)],
  ['GroundTerrain.bin', terrainWithCells(2, 2)],
  ['a.obj', Buffer.from('# a\nv 0 0 0\nv 1 0 0\r\nv 0 1 \\\n0\n\ng top\nf 1 2 3')],
  ['notes.txt', Buffer.from('no format of ours')],
])('the records of %s cover it, however it is cut or changed', async (name, bytes) => {
  for (let length = 0; length <= bytes.length; length++) await checkRecords(name, bytes.subarray(0, length));
  await checkDamaged(name, bytes, 100);
});

describeCorpus('the records of corpus files', () => {
  const files = corpusFiles().map((path) => ({ path, bytes: new Uint8Array(readFileSync(path)) }));
  const naming = (path: string) => (error: Error) => Promise.reject(new Error(path, { cause: error }));

  test('cover each exactly, and mark no fault that is not there', async () => {
    const faulty: string[] = [];
    for (const { path, bytes } of files) {
      const records = await checkRecords(path, bytes).catch(naming(path));
      if (records.some(({ mark }) => mark === 'fault')) faulty.push(basename(path));
    }
    expect(faulty).toEqual([]);
  });

  test('cover each when it is cut or changed', async () => {
    const structured = files.filter(({ path, bytes }) => bytes.length > 0 && !/\.(xdb|md|json|mtl)$/i.test(path));
    for (const { path, bytes } of structured) await checkDamaged(path, bytes, 2).catch(naming(path));
    expect(structured.length).toBeGreaterThan(100);
  });
});
