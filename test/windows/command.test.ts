// The command on Windows, where nearly all modders are.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'pathe';
import { PNG } from 'pngjs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { ROOT } from '../../scripts/project';
import { filesIn, ppm } from '../support/cooking';
import { tempFolder, writeFiles } from '../support/files';
import { type Files, terrainFile, under, zipOf } from '../support/homm5';
import { hasWine, mount, startWine, stopWine, windowsNode } from './wine';

const CLI = `Z:${join(ROOT, 'dist/cli.js')}`;

/** The files lie on `D:\`, which is the working folder, and on `\\nas\art`. */
function machine(onDrive: Files, onShare: Files = {}) {
  const folder = tempFolder({ ...under('d', onDrive), ...under('share', onShare) });
  const [drive, share] = [join(folder, 'd'), join(folder, 'share')];
  mount({ drive, share });
  const helio = (command: string, ...nodeFlags: string[]) =>
    windowsNode([...nodeFlags, CLI, ...command.split(' ')], drive);
  const succeed = (command: string, ...nodeFlags: string[]) => {
    const result = helio(command, ...nodeFlags);
    expect(result.status, result.stderr).toBe(0);
    return result;
  };
  return { drive, share, helio, succeed };
}

/** A module for `--require` that holds a file open as another program would, until `release` is called. */
const holding = (name: string, release = '') => `
  const fs = require('fs');
  const held = fs.openSync('${name}', 'r');
  ${release}`;

const AFTER_FIRST_REFUSAL = `
  const { renameSync } = fs;
  fs.renameSync = (...paths) => {
    try { return renameSync(...paths); } catch (error) { fs.closeSync(held); throw error; }
  };`;

if (!hasWine) test.skip('the Windows tests: skipped, because wine or micromamba is not on PATH', () => {});

describe.runIf(hasWine)('on Windows', () => {
  beforeAll(startWine);
  afterAll(() => void stopWine());

  test('a file that is held open for a moment is replaced', () => {
    const { drive, succeed } = machine({
      'a.ppm': ppm(),
      'b.png': 'old',
      'hold.cjs': holding('b.png', AFTER_FIRST_REFUSAL),
    });
    succeed('export a.ppm b.png --force', '--require', './hold.cjs');
    expect(readFileSync(join(drive, 'b.png'), 'latin1')).toMatch(/^.PNG/);
  });

  test.for(['a.htex', 'a.htex.meta'])('%s is named when it stays open, and the next cook mends it', (name) => {
    const { drive, helio, succeed } = machine({ 'a.ppm': ppm(), 'hold.cjs': holding(name) });
    succeed('cook a.ppm');
    writeFiles(drive, { 'a.ppm': ppm(1) });
    const { status, stderr } = helio('cook a.ppm', '--require', './hold.cjs');
    expect([status, stderr]).toEqual([
      1,
      expect.stringContaining(`${name}: error: It cannot be replaced: another program`),
    ]);
    succeed('cook a.ppm');
    succeed('cook a.ppm --check');
    expect(filesIn(drive)).toEqual(['a.htex', 'a.htex.meta', 'a.ppm', 'hold.cjs']);
  });

  test('a folder is the same in any letter case', () => {
    const { succeed } = machine({ 'Art/a.ppm': ppm() });
    succeed('cook art');
    succeed('cook .');
    succeed('cook ART/A.PPM --check');
  });

  test('an output in a folder of another letter case is no orphan', () => {
    const { succeed } = machine({ 'helio.json': '{ "out": "build" }', 'Build/readme.txt': '', 'Art/a.ppm': ppm() });
    succeed('cook art');
    const states = succeed('cook . --check --json').stdout.trim().split('\n');
    expect(states.map((line) => JSON.parse(line).state)).toEqual(['fresh']);
  });

  test('a cook from a share to a drive stays fresh', () => {
    const { drive, succeed } = machine({}, { 'a.ppm': ppm() });
    succeed('cook \\\\nas\\art --out D:\\out');
    succeed('cook \\\\nas\\art --out D:\\out --check');
    // A file alone never leads to a share.
    expect(succeed('cook D:\\out').stderr).toContain('its source is on a network share');
    expect(filesIn(drive)).toEqual(['out/a.htex', 'out/a.htex.meta']);
  });

  test('planes on a drive go back into their terrain on a share', () => {
    const { drive, share, succeed } = machine({}, { 'GroundTerrain.bin': terrainFile() });
    succeed('terrain export \\\\nas\\art\\GroundTerrain.bin D:\\pl');
    const painted = PNG.sync.read(readFileSync(join(drive, 'pl/passability.png')));
    for (const channel of [0, 1, 2]) painted.data[(4 * painted.width + 4) * 4 + channel] ^= 255;
    writeFileSync(join(drive, 'pl/passability.png'), PNG.sync.write(painted));
    succeed('terrain reimport D:\\pl');
    expect(readdirSync(drive)).toEqual(['pl']);
    expect(readFileSync(join(share, 'GroundTerrain.bin')).equals(terrainFile())).toBe(false);
  });

  test('wildcards are expanded', () => {
    const { succeed } = machine({ 'textures/a (1).ppm': ppm(), 'textures/B.PPM': ppm(), 'textures/c.txt': '' });
    const lines = succeed('info --json textures\\*.ppm').stdout.trim().split('\n');
    expect(lines.map((line) => JSON.parse(line).path)).toEqual(['textures\\B.PPM', 'textures\\a (1).ppm']);
  });

  test('extraction names each member that Windows cannot hold, and makes no such file', () => {
    const names = ['aux.txt', 'dot.', 'what?.txt'];
    const { drive, helio } = machine({
      'a.zip': zipOf(Object.fromEntries([...names, 'fine.txt'].map((name) => [name, 'x']))),
    });
    const { status, stderr } = helio('extract a.zip out');
    for (const name of names) expect(stderr).toContain(name);
    expect([status, filesIn(join(drive, 'out'))]).toEqual([1, ['fine.txt']]);
  });

  test('a plain PPM stays fresh when git changes its line ends', () => {
    const { drive, succeed } = machine({ 'a.ppm': 'P3\n1 1\n255\n9 8 7\n' });
    succeed('cook a.ppm');
    writeFiles(drive, { 'a.ppm': 'P3\r\n1 1\r\n255\r\n9 8 7\r\n' });
    succeed('cook a.ppm --check');
  });
});
