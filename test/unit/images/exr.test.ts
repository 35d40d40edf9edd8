import { expect, test } from 'vitest';
import type { Diagnostic } from '../../../src/asset/diagnostics';
import type { Surface } from '../../../src/asset/texture';
import { exr } from '../../support/imageFiles';
import { decodeImage } from '../../support/images';
import { checkRecords } from '../../support/records';

const ramp = (base: number) => (x: number, y: number) => base + (x + 2 * y) / 64;
const steps = (base: number) => (x: number) => base + Math.floor(x / 4);
const one = () => 1;

/** The largest relative error. */
function errorOf({ width, data }: Surface, channels: ((x: number, y: number) => number)[]) {
  const wanted = (at: number) => channels[at % 4]((at >> 2) % width, Math.floor(at / 4 / width));
  return Math.max(...Array.from(data, (value, at) => Math.abs(value / wanted(at) - 1)));
}

test.each(['zip', 'piz', 'pxr24', 'dwaa'] as const)('halves, floats and integers in one %s file', (name) => {
  const texture = decodeImage(exr(name), 'a.exr');
  expect(texture).toMatchObject({ width: 19, height: 17, layers: { names: ['RGBA', 'Z', 'id', 'light'], shown: 0 } });
  const errors = [
    [1, 2, 3, 0.25].map(ramp),
    [...[100, 100, 100].map(steps), one],
    [...[7, 7, 7].map(steps), one],
    [...[4, 5, 6].map(steps), one],
  ].map((channels, layer) => errorOf(texture.decodeLayer!(layer).surfaces[0][0], channels));
  const colour = name === 'dwaa' ? expect.closeTo(0, 1) : 0;
  expect(errors).toEqual([colour, 0, 0, colour]);
});

test('each part is a layer, the finished picture first, and a deep one is named as left out', async () => {
  const diagnostics: Diagnostic[] = [];
  const texture = decodeImage(exr('parts'), 'a.exr', diagnostics);
  expect(texture.layers!.names).toEqual(['beauty', 'shadow']);
  expect(texture.surfaces[0].map((mip) => errorOf(mip, [...[1, 2, 3].map(ramp), one]))).toEqual([0, 0, 0]);
  expect(errorOf(texture.decodeLayer!(1).surfaces[0][0], [...[1, 1, 1].map(ramp), one])).toBe(0);
  expect(diagnostics).toEqual([{ severity: 'info', message: expect.stringMatching(/deep parts/) }]);
  expect((await checkRecords('a.exr', exr('parts'))).filter(({ mark }) => mark && mark !== 'padding')).toEqual([]);
});

test('a file that is still being written shows its whole chunks', () => {
  const diagnostics: Diagnostic[] = [];
  expect(decodeImage(exr('zip').subarray(0, -1), 'a.exr', diagnostics).finishedRows).toEqual({ first: 0, count: 16 });
  expect(diagnostics).toMatchObject([{ severity: 'error', unfinished: true }]);
});

test.each([1, 2, 4, 5, 6, 7, 8, 9])('chunks that are not of compression %i are called damaged', (method) => {
  const file = Buffer.from(exr('zip'));
  file[file.indexOf('compression\0compression\0') + 28] = method;
  expect(() => decodeImage(file, 'a.exr')).toThrow(/damaged|ends/);
});

test('a compression that is not read is refused by name', () => {
  const file = Buffer.from(exr('zip'));
  file[file.indexOf('compression\0compression\0') + 28] = 10;
  expect(() => decodeImage(file, 'a.exr')).toThrow(/HTJ2K256 compression/);
});
