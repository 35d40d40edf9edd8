import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'pathe';
import { expect, test } from 'vitest';
import { HTEX_FORMATS } from '../../../src/formats/htex/header';
import { writeHtex } from '../../../src/formats/htex/writer';
import { encodeTexture } from '../../../src/texture/encode';
import { helio, tempFolder, writeFiles } from '../../support/files';
import { imageOf, textureOf } from './images';

const SOURCES = {
  'wall.obj': 'mtllib wall.mtl\nusemtl brick\nv 0 0 0\nv 2 0 0\nv 0 3 0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n',
  'wall.mtl': 'newmtl brick\nKd 1 0.5 0\nnorm bumps.ppm\n',
  'bumps.ppm': 'P3 1 1 255 128 128 255\n',
};

test('the C header reads every cooked format, and refuses a file that is cut short', ({ skip }) => {
  if (spawnSync('cc', ['--version']).status !== 0) skip('There is no C compiler.');
  const folder = tempFolder(SOURCES);
  const [program, source] = [join(folder, 'loader'), join(import.meta.dirname, 'loader.c')];
  execFileSync('cc', ['-std=c99', '-Wall', '-Wextra', '-pedantic', '-Werror', source, '-o', program]);
  const load = (files: Record<string, Uint8Array>) => {
    writeFiles(folder, files);
    const lines = execFileSync(program, Object.keys(files), { cwd: folder, encoding: 'utf8' });
    return lines
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
  };

  const picture = textureOf([imageOf(10, 3, (x, y) => [20 * x, 50 * y, 9, 200])]);
  const textures = HTEX_FORMATS.map(
    (format) => encodeTexture(picture, { format, premultiply: format === 'bc7' }).texture,
  );
  const files = textures.map(writeHtex);
  expect(load(Object.fromEntries(files.map((file, number) => [`${number}.htex`, file])))).toEqual(
    textures.map(({ linear, surfaces: [mips] }, format) => {
      const startOf = (mip: number) => Buffer.from(files[format]).readUInt32LE(16 + 4 * mip);
      const endOf = (mip: number) => (mip + 1 < mips.length ? startOf(mip + 1) : files[format].length);
      const sizes = mips.map(({ width, height }, mip) => [width, height, endOf(mip)]);
      return { format, srgb: Number(!linear), premultiplied: Number(format === 8), mips: sizes };
    }),
  );

  expect(helio(['cook', 'wall.obj'], { cwd: folder }).status).toBe(0);
  const mesh = readFileSync(join(folder, 'wall.hmesh'));
  const corners = [
    [0, 0, 0, 0, 1],
    [2, 0, 0, 1, 1],
    [0, 3, 0, 0, 0],
  ];
  expect(load({ 'a.hmesh': mesh })).toEqual([
    { corners, tangentX: 1, material: 'brick', green: 0.5, map: 'bumps.htex' },
  ]);
  expect(
    load({ 'a.hmesh': mesh.subarray(0, -1), 'b.hmesh': mesh.subarray(0, 80), 'a.htex': files[1].subarray(0, -1) }),
  ).toEqual(Array(3).fill('cut short'));
});
