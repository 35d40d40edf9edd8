import { cpSync, readFileSync } from 'node:fs';
import { join, relative } from 'pathe';
import { describe, expect, test } from 'vitest';
import { withRoleRule } from '../../../src/cook/config/projects';
import { findRole } from '../../../src/cook/importers/roles';
import { toRgba8 } from '../../../src/texture/pixels';
import { openPath } from '../../support/assets';
import { pam, texturedTriangle } from '../../support/cooking';
import { cases, moreCorpus } from '../../support/corpus';
import { tempFolder, writeFiles } from '../../support/files';
import { decodeImage } from '../../support/images';
import { cook } from './cook';

const wave = (x) => Math.sin(x / 2) * 0.6;
const vector = (x, y, z) => [x, y, z].map((value) => Math.round(127.5 + 127.5 * value));

const PIXELS = {
  bumps: pam((x, y) => vector(wave(x), wave(y), Math.sqrt(1 - wave(x) ** 2 - wave(y) ** 2))),
  sphere: pam((x, y) => vector(Math.cos(x) * Math.sin(y), Math.sin(x) * Math.sin(y), Math.cos(y))),
  grey: pam((x, y) => Array(3).fill(90 + x + y)),
  rust: pam((x, y) => [150 + x, 70 + y, 40]),
  zones: pam((x, y) => [x * 8, y * 8, x < 16 ? 0 : 255]),
  heights: pam((x) => [128, 128, 255, x * 8]),
  sky: pam((_, y) => [90 + y, 150 + y, 240]),
  leaves: pam((x, y) => ((x + y) % 8 < 3 ? [20, 120 + x, 30, 255] : [0, 0, 0, 0])),
  shine: pam((x, y) => [x * 7, y * 7, 90, x < 16 ? 0 : 255]),
  smoke: pam((x) => [200, 200, 200, x * 4]),
};

test.for([
  ['a', 'bumps', 'normal'],
  ['wall_nor_gl_2k', 'bumps', 'normal'],
  ['statue_normal', 'sphere', 'data'],
  ['button_normal', 'grey', 'color'],
  ['button_normal', 'sky', 'color'],
  ['photo', 'grey', 'color'],
  ['photo', 'sky', 'color'],
  ['Wood051_2K_Roughness', 'grey', 'data'],
  ['crateMetallicRoughness', 'rust', 'data'],
  ['T_Crate_ORM', 'rust', 'data'],
  ['door_metal', 'grey', 'data'],
  ['door_metal', 'rust', 'color'],
  ['metal_door', 'grey', 'color'],
  ['rough_plaster_diff_1k', 'grey', 'color'],
  ['ground_mask', 'zones', 'data'],
  ['hero_mask', 'rust', 'color'],
  ['metallic_door', 'rust', 'color'],
  ['crate_orm_final', 'rust', 'data'],
  ['gas_mask', 'leaves', 'cutout'],
  ['robot_arm', 'rust', 'color'],
  ['h', 'grey', 'color'],
  ['bush', 'leaves', 'cutout'],
  ['puff', 'smoke', 'color'],
])('%s with the pixels of %s is %s', ([name, pixels, role]) => {
  expect(findRole(decodeImage(PIXELS[pixels], 'a.pam'), `/art/${name}.pam`, null).name).toBe(role);
});

test('two channels are normals only if they could be', () => {
  const roleOf = (pixels) => findRole({ ...decodeImage(pixels, 'a.pam'), channels: 'rg' }, '/a.dds', null).name;
  expect([pam((x, y) => vector(wave(x), wave(y), -1)), pam((x, y) => [x * 8, y * 8, 0])].map(roleOf)).toEqual([
    'normal',
    'data',
  ]);
});

describe('a material', () => {
  const cookWith = async (lines, pixels, extra = {}) => {
    const files = {
      'm.obj': texturedTriangle('m.mtl'),
      'm.mtl': `newmtl skin\n${lines}\n`,
      'x_normal.pam': PIXELS[pixels],
    };
    const { results } = await cook(tempFolder({ ...files, ...extra }));
    return results.find(({ source }) => source.endsWith('.pam'));
  };

  test.for([
    ['map_Kd x_normal.pam', 'bumps', 'color'],
    ['map_Bump -bm 1 x_normal.pam', 'bumps', 'normal'],
    ['bump x_normal.pam', 'grey', 'data'],
    ['map_d x_normal.pam', 'rust', 'data'],
    ['map_Ns x_normal.pam', 'rust', 'data'],
    ['map_Pr x_normal.pam', 'rust', 'data'],
    ['map_Kd x_normal.pam\nmap_d x_normal.pam', 'leaves', 'cutout'],
    ['d 1\nmap_Kd x_normal.pam', 'leaves', 'cutout'],
    ['d 1\nmap_Kd x_normal.pam', 'shine', 'color'],
  ])('with %j makes %s %s', async ([lines, pixels, role]) => {
    expect(await cookWith(lines, pixels)).toMatchObject({ role, diagnostics: [] });
  });

  test('that uses one image for colour and for bumps keeps it as colour, with a warning', async () => {
    expect(await cookWith('map_Kd x_normal.pam\nbump x_normal.pam', 'rust')).toMatchObject({
      role: 'color',
      diagnostics: [{ severity: 'warning', message: expect.stringContaining('both') }],
    });
  });

  test('with heights in its normal map’s alpha keeps them', async () => {
    expect(await cookWith('norm x_normal.pam', 'heights')).toMatchObject({
      role: 'normal',
      format: 'bc7',
      diagnostics: [],
    });
  });

  test('gives way to a rule', async () => {
    const config = { 'helio.json': '{"rules":[{"match":"*.pam","role":"data"}]}' };
    expect(await cookWith('norm x_normal.pam', 'bumps', config)).toMatchObject({ role: 'data', format: 'bc7' });
  });
});

test('a rule for one file keeps the comments, is replaced by the next, and leaves other files alone', async () => {
  const name = 'art/[a] (1).pam';
  const folder = tempFolder({ [name]: PIXELS.grey, [`more/${name}`]: PIXELS.grey });
  const text = ['normal', 'data'].reduce(
    (before, role) => withRoleRule(before, '/helio.json', name, role),
    '{\n\t// Ours\n\t"mips": false\n}',
  );
  expect([text.includes('// Ours'), text.match(/"match"/g).length]).toEqual([true, 1]);
  writeFiles(folder, { 'helio.json': text });
  expect((await cook(folder)).results.map(({ role }) => role)).toEqual(['data', 'color']);
});

moreCorpus.describe('a game’s art', () => {
  test('gets its roles with no settings', async () => {
    const folder = tempFolder(
      Object.fromEntries(
        moreCorpus.files('art').map((path) => [relative(moreCorpus.path(), path), readFileSync(path)]),
      ),
    );
    const { results } = await cook(folder, { flags: { compress: false, mips: false, maxSize: 16 } });
    const roles = (entries) =>
      Object.fromEntries(entries.filter(([, { role }]) => role).map(([name, { role }]) => [name, role]));
    expect(roles(results.map((result) => [relative(folder, result.source), result]))).toEqual(
      roles(Object.entries(moreCorpus.expected().art)),
    );
  });
});

cases.describe('ordinary files', () => {
  const cooked = async (name, output, flags = { compress: false }) => {
    const folder = tempFolder();
    cpSync(cases.path(name), join(folder, name), { recursive: true });
    await cook(folder, { flags });
    return (await openPath(join(folder, output))).asset;
  };

  test.for([
    ['opacity-map', 'opacity-map/mask.htex', [128, 128, 128]],
    ['blender-normal-map', 'blender-normal-map/normal.htex', [128, 128, 255]],
    ['linear-gamma.png', 'linear-gamma.htex', [128, 128, 128]],
  ])('%s has the right second mip', async ([name, output, texel]) => {
    const { data } = toRgba8(await cooked(name, output), 0, 1);
    texel.forEach((value, channel) => expect(Math.abs(data[channel] - value)).toBeLessThanOrEqual(1));
  });

  test('foliage keeps its coverage down to 16 pixels', async () => {
    const texture = await cooked('foliage.png', 'foliage.htex', {});
    const coverages = texture.surfaces[0]
      .filter(({ width }) => width >= 16)
      .map(
        ({ width, height }, mip) =>
          toRgba8(texture, 0, mip).data.filter((byte, at) => at % 4 === 3 && byte > 127).length / (width * height),
      );
    for (const coverage of coverages) expect(Math.abs(coverage - coverages[0])).toBeLessThan(0.02);
  });

  test('with alpha as data, the colour under it is kept, as sRGB', async () => {
    const texture = await cooked('alpha-is-data.png', 'alpha-is-data.htex', { alphaIsData: true });
    const [red, green, , alpha] = toRgba8(texture).data;
    expect([texture.linear, red > 240, green < 16, alpha < 4]).toEqual([false, true, true, true]);
  });
});
