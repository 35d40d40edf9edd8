import { describe, expect, test } from 'vitest';
import { diffTextures } from '../../../src/viewers/texture/diffTextures';
import { exposedImage } from '../../../src/viewers/texture/exposed';
import { meansOf } from '../../../src/viewers/texture/histogram';
import { helio, tempFolder } from '../../support/files';
import { decodeImage } from '../../support/images';
import { greyPfm } from '../../support/inspected';

const decode = (content: string | Uint8Array) => decodeImage(Buffer.from(content), 'a.pnm');
const diff = (a, b) => diffTextures(decode(a), decode(b));

describe('two images are compared on their stored values', () => {
  test('floats above 1', () => {
    expect(diff(greyPfm(2, [2, 2]), greyPfm(2, [2, 50]))).toMatchObject({
      identical: false,
      rmse: expect.closeTo(48 / Math.SQRT2),
      maxError: 48,
      relativeError: expect.closeTo(48 / 50.01 / 2),
      worstPixel: { x: 1, y: 0 },
    });
  });

  test('one step of 16 bits, and the same picture in 8 and in 16 bits', () => {
    expect(diff('P2 1 1 65535 1000\n', 'P2 1 1 65535 1001\n')).toMatchObject({ identical: false, maxError: 1 / 65535 });
    expect(diff('P2 2 1 255 7 200\n', `P2 2 1 65535 ${7 * 257} ${200 * 257}\n`)).toMatchObject({
      identical: true,
      rmse: 0,
    });
  });

  test('grey against colour counts green and blue', () => {
    expect(diff('P2 1 1 255 10\n', 'P3 1 1 255 10 10 61\n').rmse).toBeCloseTo(0.2 / Math.sqrt(3), 9);
  });

  test('NaN equals only NaN', () => {
    expect(diff(greyPfm(2, [NaN, Infinity]), greyPfm(2, [NaN, Infinity])).identical).toBe(true);
    expect(diff(greyPfm(2, [1, NaN]), greyPfm(2, [1, 1]))).toMatchObject({
      identical: false,
      rmse: 0,
      notFiniteCount: 3,
    });
  });
});

test('helio diff exits with 1 for a difference above the limit, another size or a missing file', () => {
  const cwd = tempFolder({ 'a.pgm': 'P2 1 1 100 50\n', 'b.pgm': 'P2 1 1 100 51\n', 'c.pgm': 'P2 2 1 100 50 50\n' });
  const run = (line: string) => helio(['diff', ...line.split(' ')], { cwd });
  expect(run('a.pgm a.pgm')).toMatchObject({ status: 0, stdout: 'The images are identical.\n' });
  const { status, stdout } = run('a.pgm b.pgm --json');
  expect([status, JSON.parse(stdout)]).toMatchObject([1, { identical: false, rmse: 0.01, maxError: 0.01 }]);
  expect(['0.011', '0.009'].map((limit) => run(`a.pgm b.pgm --max-rmse ${limit}`))).toMatchObject([
    { status: 0, stdout: expect.stringContaining('within the limit of 0.011') },
    { status: 1, stdout: expect.stringContaining('above the limit of 0.009') },
  ]);
  expect(run('a.pgm c.pgm --max-rmse 1')).toMatchObject({ status: 1, stderr: expect.stringContaining('2 × 1') });
  expect(run('a.pgm d.pgm')).toMatchObject({ status: 1, stderr: expect.stringContaining('d.pgm') });
});

test('floats become a picture by the sRGB curve, and what is clipped is told', () => {
  const diagnostics = [];
  const { data } = exposedImage(decode(greyPfm(4, [-1, 0.36, 1, 8])), { exposure: -1 }, diagnostics);
  expect([...data].filter((_, at) => at % 4 === 0)).toEqual([0, 118, 188, 255]);
  expect(diagnostics.map(({ message }) => message)).toEqual([
    expect.stringMatching(/1 pixel to white.* 8, .* -3 /),
    expect.stringContaining('1 pixel with a negative'),
  ]);
});

test('the means are of the stored channels, in stored units', () => {
  expect(meansOf(decode('P3 2 1 1000 0 10 1000 100 20 1000\n'))).toEqual([50, 15, 1000]);
  expect(meansOf(decode(greyPfm(3, [1, NaN, 4])))).toEqual([2.5]);
});
