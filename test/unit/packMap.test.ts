import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'pathe';
import { expect, test } from 'vitest';
import which from 'which';
import { openArchive } from '../../src/formats/zip/archiveIndex';
import { testContext } from '../support/assets';
import { cases, corpusFiles, corpusPath, describeCorpus, expected } from '../support/corpus';
import { helio, tempFolder, writeFiles } from '../support/files';
import { modelFiles, terrainFile, under, zipOf } from '../support/homm5';

const withUnzip = test.skipIf(!which.sync('unzip', { nothrow: true }));
const unzip = (...parameters: string[]) => spawnSync('unzip', parameters, { encoding: 'utf8' });
const members = (archive: string) => helio(['ls', archive]).stdout.trim().split('\n').sort();

test('a map folder is packed under its in-game path, without planes, backups or version control', () => {
  const root = tempFolder();
  writeFiles(join(root, 'My Map'), {
    'GroundTerrain.bin': terrainFile(),
    'texts/name.txt': 'name',
    'GroundTerrain.bin.1.bak': '',
    'planes/height.xcf': '',
    '.git/HEAD': '',
    '.gitignore': '',
    'Thumbs.db': '',
  });
  helio(['terrain', 'export', 'GroundTerrain.bin', 'planes'], { cwd: join(root, 'My Map') });
  const archive = join(root, 'My Map/out.h5m');
  for (const [options, mode] of [
    [[], 'SingleMissions'],
    [['--mode', 'Multiplayer'], 'Multiplayer'],
  ]) {
    const { status, stderr } = helio(['pack', join(root, 'My Map'), archive, ...options]);
    expect(status).toBe(0);
    for (const name of ['.1.bak', 'height.png', 'height.xcf', '.git', '.gitignore', 'Thumbs.db'])
      expect(stderr).toContain(`${name}: info: Left out`);
    expect(members(archive)).toEqual([`Maps/${mode}/My Map/GroundTerrain.bin`, `Maps/${mode}/My Map/texts/name.txt`]);
  }
  expect(readFileSync(`${archive}.1.bak`).includes('Maps/SingleMissions/')).toBe(true);
});

test('a data root keeps its layout, and members outside the map are named', () => {
  const root = tempFolder({ 'mod/Maps/Multiplayer/Duel/GroundTerrain.bin': '', 'mod/GameMechanics/Peasant.xdb': '' });
  const { status, stderr } = helio(['pack', join(root, 'mod'), join(root, 'Duel.h5m')]);
  expect(status).toBe(0);
  expect(stderr).toContain('GameMechanics/Peasant.xdb lies outside the map’s own folder');
  expect(members(join(root, 'Duel.h5m'))).toEqual([
    'GameMechanics/Peasant.xdb',
    'Maps/Multiplayer/Duel/GroundTerrain.bin',
  ]);
  const alone = helio(['pack', join(root, 'mod/Maps/Multiplayer/Duel'), join(root, 'Alone.h5m')]);
  expect(alone.stderr).toContain('Pack this one to include GameMechanics too');
  const planes = helio(['terrain', 'export', join(root, 'Duel.h5m'), join(root, 'planes')]);
  expect(planes).toMatchObject({ status: 1, stderr: expect.stringContaining('This is an archive') });
});

test.for(['.', 'Maps/Multiplayer/Duel'])('only the planes themselves are left out when %s is packed', (packed) => {
  const root = tempFolder();
  const [cwd, kept] = [join(root, 'Maps/Multiplayer/Duel'), ['GroundTerrain.bin', 'minimap.png', 'other/terrain.json']];
  writeFiles(cwd, Object.fromEntries(kept.map((name) => [name, terrainFile()])));
  helio(['terrain', 'export', 'GroundTerrain.bin', '.'], { cwd });
  writeFiles(cwd, {
    'passability.png': readFileSync(join(cwd, 'flags.png')),
    'flags.png': readFileSync(
      join(
        cwd,
        readdirSync(cwd).find((name) => name.startsWith('layer'))!,
      ),
    ),
  });
  expect(helio(['pack', join(root, packed), join(root, 'Duel.h5m')]).stderr).toContain('painted but not reimported');
  expect(members(join(root, 'Duel.h5m'))).toEqual(kept.map((name) => `Maps/Multiplayer/Duel/${name}`));
});

test('packing one map of a root names all the rest', () => {
  const cwd = tempFolder({ 'Maps/RMG/A/GroundTerrain.bin': '', 'Maps/RMG/B/GroundTerrain.bin': '', 'readme.txt': '' });
  expect(helio(['pack', 'Maps/RMG/A', 'a.h5m'], { cwd }).stderr).toContain('to include readme.txt, Maps/RMG/B too');
});

const directoryOf = async (path: string) => (await openArchive(testContext().files, path)).directory.members;

async function expectRoundTrip(archive: string) {
  const cwd = tempFolder();
  const again = `again${archive.slice(-4)}`;
  expect([helio(['extract', archive, 'x'], { cwd }).status, helio(['pack', 'x', again], { cwd }).status]).toEqual([
    0, 0,
  ]);
  const contents = async (path: string) =>
    (await directoryOf(path))
      .map(({ name, storedName, crc, size }) => JSON.stringify([name, storedName, crc, size]))
      .sort();
  expect(await contents(join(cwd, again))).toEqual(await contents(archive));
}

test.each([
  ['a.h5m', ['Maps/RMG/A/GroundTerrain.bin', 'UserCampaigns/B/GroundTerrain.bin', 'readme.txt', 'Sounds/theme.zip']],
  ['a.h5m', ['GroundTerrain.bin', 'map.xdb']],
  ['a.pak', ['Text/Мир.txt', 'UI/Thumbs.db', '.hidden/deep/a', 'old.bak', 'inner.h5u']],
])('extract and pack give back every member of %s: %j', async (name, names) => {
  await expectRoundTrip(
    join(tempFolder({ [name]: zipOf(Object.fromEntries(names.map((member) => [member, member]))) }), name),
  );
});

cases.describe('names that are not Unicode', () => {
  test.each(['names-437.h5u', 'names-gbk.h5u'])('%s keeps its bytes', (name) => expectRoundTrip(cases.path(name)));
});

test('roots are merged, dated so that they win, and compared with the archive before', async () => {
  const cwd = tempFolder({
    ...under('a', modelFiles()),
    ...under('b', { 'Textures/Red.xdb': 'loses', 'Text/Мир.txt': 'UTF-8' }),
    'game/data/future.pak': zipOf({ 'textures/red.dds': '' }, new Date(2100, 0)),
    'helio.json': '{ "roots": ["a", "b"] }',
  });
  utimesSync(join(cwd, 'b/Text/Мир.txt'), 1, 1);
  const started = Date.now() - 2000;
  const { stderr } = helio(['pack', 'a', 'b', 'm.h5u', '--data', 'game'], { cwd });
  for (const part of ['b/Textures/Red.xdb: warning: Left out', 'UTF-16', 'not plain ASCII'])
    expect(stderr).toContain(part);
  const packed = new Map((await directoryOf(join(cwd, 'm.h5u'))).map((member) => [member.name, member]));
  expect(packed.get('Textures/Red.xdb')?.size).toBe(modelFiles()['Textures/Red.xdb'].length);
  expect(packed.get('Textures/Red.dds')?.modifiedMs).toBeGreaterThan(new Date(2100, 0).getTime());
  expect(packed.get('Text/Мир.txt')?.modifiedMs).toBeGreaterThan(started);
  expect(packed.get('Text/Мир.txt')?.storedName).toEqual({ bytes: 'Text/\x8c\xa8\xe0.txt', isMarked: false });

  writeFiles(cwd, { 'a/Textures/Red.dds': 'new', 'a/new.lua': '' });
  rmSync(join(cwd, 'b/Text/Мир.txt'));
  expect(helio(['pack', '.', 'm.h5u'], { cwd }).stdout).toBe(
    'added    new.lua\nchanged  Textures/Red.dds\nremoved  Text/Мир.txt\n',
  );
  writeFiles(cwd, { 'a/new.lua': 'changed' });
  helio(['pack', '.', 'm.h5u'], { cwd });
  expect([1, 2].map((number) => existsSync(join(cwd, `m.h5u.${number}.bak`)))).toEqual([true, false]);
  const foreign = readFileSync(join(cwd, 'game/data/future.pak'));
  helio(['pack', 'a', 'game/data/future.pak'], { cwd });
  expect(readFileSync(join(cwd, 'game/data/future.pak.1.bak'))).toEqual(foreign);
});

test.skipIf(process.platform === 'win32')('a name that extract would refuse is not packed', () => {
  const cwd = tempFolder({ 'mod/Text/a:b.txt': '' });
  expect(helio(['pack', 'mod', 'm.h5u'], { cwd })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('a:b.txt'),
  });
  expect(readdirSync(cwd)).toEqual(['mod']);
});

test('a reference to the map’s old place is pointed out', () => {
  const root = tempFolder({
    'New/GroundTerrain.bin': '',
    'New/map.xdb': '<A href="/Maps/Scenario/Old/GroundTerrain.bin"/>',
  });
  expect(helio(['pack', join(root, 'New'), join(root, 'New.h5m')]).stderr).toContain(
    'packed under /Maps/SingleMissions/New',
  );
});

test('only an archive’s name is written to, and a map without its tag is pointed out', () => {
  const root = tempFolder({ 'GroundTerrain.bin': '', 'map.xdb': 'descriptor' });
  expect(helio(['pack', root, join(root, 'map.xdb')]).status).toBe(1);
  expect(readFileSync(join(root, 'map.xdb'), 'utf8')).toBe('descriptor');
  expect(helio(['pack', root, join(root, 'out.h5m')]).stderr).toContain('no map-tag.xdb');
});

test('a folder without a map is refused', () => {
  const root = tempFolder({ 'notes.txt': '' });
  expect(helio(['pack', root, join(root, 'out.h5m')])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('holds no map'),
  });
  expect(existsSync(join(root, 'out.h5m'))).toBe(false);
});

test.skipIf(process.platform === 'win32')('a link does not pull in a file from elsewhere', () => {
  const root = tempFolder({ 'Map/GroundTerrain.bin': '', 'private.txt': 'private' });
  symlinkSync(join(root, 'private.txt'), join(root, 'Map/name.txt'));
  expect(helio(['pack', join(root, 'Map'), join(root, 'out.h5m')]).stderr).toContain('This link is left out');
  expect(members(join(root, 'out.h5m'))).toEqual(['Maps/SingleMissions/Map/GroundTerrain.bin']);
});

withUnzip('members keep their modification times, by Info-ZIP’s reading', () => {
  const root = tempFolder({ 'Map/GroundTerrain.bin': 'terrain' });
  const time = new Date(2021, 2, 4, 5, 6, 8);
  utimesSync(join(root, 'Map/GroundTerrain.bin'), time, time);
  helio(['pack', join(root, 'Map'), join(root, 'out.h5m')]);
  expect(unzip('-Z', '-T', join(root, 'out.h5m')).stdout).toContain('20210304.050608');
});

describeCorpus('packing real files', () => {
  test.each(corpusFiles('homm5/archives'))('%s comes back whole', expectRoundTrip);

  withUnzip('passes unzip -t and opens again', () => {
    const archive = join(tempFolder(), 'C3M5.h5m');
    expect(helio(['pack', corpusPath('homm5/data/Maps/Scenario/C3M5'), archive]).status).toBe(0);
    expect(unzip('-t', archive).status).toBe(0);
    const info = JSON.parse(helio(['info', '--json', `${archive}/Maps/SingleMissions/C3M5/GroundTerrain.bin`]).stdout);
    expect(info.flagCounts).toEqual(expected('homm5').terrains['data/Maps/Scenario/C3M5/GroundTerrain.bin'].flags);
  });
});
