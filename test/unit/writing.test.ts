import fs, { chmodSync, chownSync, lstatSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'pathe';
import { describe, expect, test, vi } from 'vitest';
import { saveRange } from '../../src/viewers/inspect/byteRanges';
import { toDiagnostic } from '../../src/asset/diagnostics';
import { disk } from '../../src/io/disk';
import { writeFile } from '../../src/io/fileSystem';
import { keepBackup } from '../../src/homm5/mod/backup';
import { testContext } from '../support/assets';
import { filesIn, ppm } from '../support/cooking';
import { helio, tempFolder } from '../support/files';
import { descriptor, terrainFile, under, zipOf } from '../support/homm5';

describe.skipIf(process.platform === 'win32')('with permissions and links', () => {
  test.for([0o600, 0o666, 0o755])('a replaced file and its backup keep the mode %i', async (mode) => {
    const path = join(tempFolder({ a: 'old' }), 'a');
    chmodSync(path, mode);
    const backup = await keepBackup(disk, path, readFileSync(path));
    await writeFile(disk, path, 'new');
    expect([path, backup].map((file) => statSync(file).mode & 0o777)).toEqual([mode, mode]);
  });

  test.runIf(process.getuid?.() === 0)('a file that root replaces keeps its owner', async () => {
    const path = join(tempFolder({ a: 'old' }), 'a');
    chownSync(path, 1234, 5678);
    await writeFile(disk, path, 'new');
    expect(statSync(path)).toMatchObject({ uid: 1234, gid: 5678 });
  });

  test.for([
    ['export a.ppm out.png --force', 'out.png', true],
    ['extract a.zip . --force', 'member', false],
    ['cook a.ppm --force', 'a.htex', false],
    ['terrain export GroundTerrain.bin . --force', 'height.png', false],
  ] as const)('helio %s writes through a link only if that is the named output', ([command, link, isFollowed]) => {
    const inputs = { 'a.ppm': ppm(), 'a.zip': zipOf({ member: 'new' }), 'GroundTerrain.bin': terrainFile() };
    const cwd = tempFolder({ ...inputs, target: 'old' });
    symlinkSync('target', join(cwd, link));
    expect(helio(command.split(' '), { cwd }).status).toBe(0);
    expect(lstatSync(join(cwd, link)).isSymbolicLink()).toBe(isFollowed);
    expect(readFileSync(join(cwd, 'target'), 'latin1') !== 'old').toBe(isFollowed);
  });
});

test('a part of a member is not saved over its archive', async () => {
  const target = join(tempFolder({ 'a.zip': zipOf({ member: 'text' }) }), 'a.zip');
  const range = { path: `${target}/member`, target, offset: 0, size: 1 };
  await expect(saveRange(range, testContext())).rejects.toThrow('part of itself');
});

test
  .skipIf(process.platform === 'win32')
  .for(['export a.ppm out.png', 'extract a.zip .', 'pack Duel out.h5m', 'terrain export Duel/GroundTerrain.bin .'])(
  'Ctrl+C during helio %s leaves no temporary file',
  (command) => {
    // Node's own delivery of the signal, at the last moment at which the temporary file is there.
    const interrupt = `require('fs').renameSync = () => { process.emit('SIGINT', 'SIGINT'); process.abort(); };`;
    const map = under('Duel', { 'GroundTerrain.bin': terrainFile(), 'map.xdb': descriptor([]) });
    const cwd = tempFolder({ ...map, 'a.ppm': ppm(), 'a.zip': zipOf({ member: 'new' }), 'interrupt.cjs': interrupt });
    const before = filesIn(cwd);
    const { signal } = helio(command.split(' '), { cwd, env: { NODE_OPTIONS: '--require ./interrupt.cjs' } });
    expect([signal, filesIn(cwd)]).toEqual(['SIGINT', before]);
  },
);

test('a folder that cannot be made is named with its cause', async () => {
  const path = join(tempFolder(), 'new/deeper/a');
  const spy = vi.spyOn(fs, 'mkdirSync').mockImplementation(() => {
    throw Object.assign(new Error(), { code: 'EROFS' });
  });
  const failure = await writeFile(disk, path, 'new')
    .catch(toDiagnostic)
    .finally(() => spy.mockRestore());
  expect(failure).toMatchObject({ file: path, message: 'It cannot be written. The file system is read-only.' });
});

test('wildcards match in any letter case, also inside an archive, and brackets are plain letters', () => {
  const cwd = tempFolder({ 'a.zip': zipOf({ 'x/[1].ppm': ppm(), 'y/[2].PPM': ppm(), 'y/1.ppm': ppm() }) });
  const lines = helio(['info', '--json', 'a.zip/*/[?].ppm'], { cwd }).stdout.trim().split('\n');
  expect(lines.map((line) => JSON.parse(line).path)).toEqual(['a.zip/x/[1].ppm', 'a.zip/y/[2].PPM']);
});
