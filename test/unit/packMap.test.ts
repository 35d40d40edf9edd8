import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'pathe';
import { expect, test } from 'vitest';
import which from 'which';
import { corpusPath, describeCorpus, expected } from '../support/corpus';
import { helio, tempFolder, writeFiles } from '../support/files';

const withUnzip = test.skipIf(!which.sync('unzip', { nothrow: true }));
const unzip = (...parameters: string[]) => spawnSync('unzip', parameters, { encoding: 'utf8' });
const members = (archive: string) => helio(['ls', archive]).stdout.trim().split('\n').sort();

test('a map folder is packed under its in-game path, without planes, backups or version control', () => {
  const root = tempFolder();
  writeFiles(join(root, 'My Map'), {
    'GroundTerrain.bin': 'terrain',
    'texts/name.txt': 'name',
    'GroundTerrain.bin.1.bak': '',
    'planes/terrain.json': '{}',
    'planes/original.bin': '',
    'planes/height.png': '',
    'planes/height.xcf': '',
    '.git/HEAD': '',
    '.gitignore': '',
    'Thumbs.db': '',
  });
  const archive = join(root, 'My Map/out.h5m');
  for (const [options, mode] of [
    [[], 'SingleMissions'],
    [['--mode', 'Multiplayer'], 'Multiplayer'],
  ]) {
    expect(helio(['pack', join(root, 'My Map'), archive, ...options]).status).toBe(0);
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

test.for(['.', 'Maps/Multiplayer/Duel'])('planes in the map’s own folder are left out when %s is packed', (packed) => {
  const root = tempFolder();
  const planes = ['terrain.json', 'original.bin', 'reimported.sha256', 'height.png', 'snow.png'];
  const kept = ['GroundTerrain.bin', 'other/a.png', 'other/terrain.json'];
  writeFiles(join(root, 'Maps/Multiplayer/Duel'), Object.fromEntries([...planes, ...kept].map((name) => [name, ''])));
  expect(helio(['pack', join(root, packed), join(root, 'Duel.h5m')]).status).toBe(0);
  expect(members(join(root, 'Duel.h5m'))).toEqual(kept.map((name) => `Maps/Multiplayer/Duel/${name}`));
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

describeCorpus('packing a real map', () => {
  withUnzip('passes unzip -t and opens again', () => {
    const archive = join(tempFolder(), 'C3M5.h5m');
    expect(helio(['pack', corpusPath('homm5/data/Maps/Scenario/C3M5'), archive]).status).toBe(0);
    expect(unzip('-t', archive).status).toBe(0);
    const info = JSON.parse(helio(['info', '--json', `${archive}/Maps/SingleMissions/C3M5/GroundTerrain.bin`]).stdout);
    expect(info.flagCounts).toEqual(expected('homm5').terrains['data/Maps/Scenario/C3M5/GroundTerrain.bin'].flags);
  });
});
