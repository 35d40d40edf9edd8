import { symlinkSync, utimesSync } from 'node:fs';
import { join } from 'pathe';
import { expect, test } from 'vitest';
import type { OpenContext } from '../../../src/asset/format';
import { expectKind } from '../../../src/catalog/open';
import { memoryFiles, openPath } from '../../support/assets';
import { helio, tempFolder } from '../../support/files';
import { type Files, modelFiles, under, xml, zipOf } from '../../support/homm5';

const MODEL = 'Characters/Sign/Sign.xdb';
const { 'Textures/Red.dds': dds, ...withoutTexture } = modelFiles();
const textureFrom = (year: number, name = 'Textures/Red.dds') => zipOf({ [name]: dds }, new Date(year, 0));

async function textureOf(path: string, context?: Partial<OpenContext>) {
  return expectKind(await openPath(path, context), 'mesh').materials[0].maps.diffuse?.path;
}

const inMemory = (files: Files, gameData: string[] = []) => ({ files: memoryFiles(files), gameData });

test('the file’s own root comes before newer game data', async () => {
  const context = inMemory({ ...under('/mod', modelFiles()), '/game/data/a.pak': textureFrom(2030) }, ['/game']);
  expect(await textureOf(`/mod/${MODEL}`, context)).toBe('/mod/Textures/Red.dds');
});

test.each(['data/z.pak', 'Maps/a.h5m', 'UserCampaigns/a.h5c', 'DuelPresets/a.h5p', 'usermods/a.H5U', 'UserMODs/a.zip'])(
  'the newest member wins, whatever its letter case: %s',
  async (archive) => {
    const game = {
      'data/data.pak': textureFrom(2006),
      [archive]: textureFrom(2008, 'TEXTURES/red.dds'),
      'UserMODs/old.h5u': textureFrom(2007),
      'Maps/not-mounted.pak': textureFrom(2020),
    };
    const context = inMemory({ ...under('/mod', withoutTexture), ...under('/game', game) }, ['/game']);
    expect(await textureOf(`/mod/${MODEL}`, context)).toBe(`/game/${archive}/TEXTURES/red.dds`);
  },
);

test.each(['/game/data', '/game/data/data.pak'])('game data may be named as %s', async (named) => {
  const context = inMemory({ ...under('/mod', withoutTexture), '/game/data/data.pak': textureFrom(2006) }, [named]);
  expect(await textureOf(`/mod/${MODEL}`, context)).toBe('/game/data/data.pak/Textures/Red.dds');
});

test('game data that is missing or damaged is named, and the rest is used', async () => {
  const game = { '/game/data/bad.pak': 'PK\x03\x04', '/game/data/good.pak': textureFrom(2006) };
  const opened = await openPath(
    `/mod/${MODEL}`,
    inMemory({ ...under('/mod', withoutTexture), ...game }, ['/gone', '/game']),
  );
  expect(opened.diagnostics.map(({ message }) => message.split(' ')[0])).toEqual(['/gone', '/game/data/bad.pak']);
  expect(opened.dependencies).toEqual(expect.arrayContaining(['/mod/Textures/Red.dds', '/game/data/good.pak']));
});

test.each([
  ['an archive', { '/x/m.h5u': zipOf(modelFiles()) }, '/x/m.h5u'],
  ['a folder that an archive wraps', { '/x/m.zip': zipOf(under('My Mod', modelFiles())) }, '/x/m.zip/My Mod'],
  ['a folder below others like it', { ...under('/x/Maps/mod', modelFiles()), '/x/bin/tool': '' }, '/x/Maps/mod'],
  ['a folder above a deeper Textures', under('/x', { ...modelFiles(), 'Characters/Sign/Textures/a': '' }), '/x'],
])('the root may be %s', async (_, files, root) => {
  expect(await textureOf(`${root}/${MODEL}`, inMemory(files))).toBe(`${root}/Textures/Red.dds`);
});

test.each([
  ['..\\Other\\BLUE.dds', '/mod/Other/blue.dds'],
  ['/../../Other/blue.dds', '/mod/Other/blue.dds'],
  ['//mod/Other/blue.dds', null],
  ['\\\\mod\\Other\\blue.dds', null],
  ['file:///mod/Other/blue.dds', null],
  ['C:/mod/Other/blue.dds', null],
  ['/Other', null],
])('the href %s leads to %s', async (href, path) => {
  const files = {
    ...modelFiles(),
    'Textures/Red.xdb': xml(`<Texture><DestName href="${href}"/></Texture>`),
    'Other/blue.dds': dds,
  };
  expect(await textureOf(`/mod/${MODEL}`, inMemory(under('/mod', files)))).toBe(path);
});

test.skipIf(process.platform === 'win32')('in Restricted Mode nothing outside the workspace is reached', async () => {
  const escaping = {
    ...withoutTexture,
    'Textures/Red.xdb': xml('<Texture><DestName href="../../secret.dds"/></Texture>'),
  };
  const folder = tempFolder({
    ...under('a', escaping),
    ...under('b', withoutTexture),
    'secret.dds': dds,
  });
  symlinkSync(join(folder, 'secret.dds'), join(folder, 'b/Textures/Red.dds'));
  for (const mod of [join(folder, 'a'), join(folder, 'b')]) {
    expect(await textureOf(join(mod, MODEL))).not.toBeNull();
    expect(await textureOf(join(mod, MODEL), { confinedTo: [mod] })).toBeNull();
  }
  expect((await openPath(join(folder, 'b', MODEL), { confinedTo: [] })).asset).toBeUndefined();
});

test('the command line takes --data and HOMM5_DATA, and says which copy won', () => {
  const game = {
    'data/data.pak': textureFrom(2006),
    'UserMODs/new.h5u': textureFrom(2010),
    'data/Textures/Red.dds': dds,
  };
  const cwd = tempFolder({ ...under('mod', withoutTexture), ...under('game', game) });
  utimesSync(join(cwd, 'game/data/Textures/Red.dds'), new Date(2008, 0), new Date(2008, 0));
  expect(
    JSON.parse(helio(['info', `mod/${MODEL}`, '--json'], { cwd, env: { HOMM5_DATA: 'game' } }).stdout),
  ).toMatchObject({
    kind: 'mesh',
    vertexCount: 4,
    triangleCount: 2,
    bounds: { min: [0, 0, 0], max: [1, 0, 1] },
    materials: [{ name: 'Paint', texture: join(cwd, 'game/UserMODs/new.h5u/Textures/Red.dds') }],
    diagnostics: [],
  });
  expect(helio(['which', 'mod/Textures/Red.xdb', 'Red.dds', '--data', 'game'], { cwd }).stdout.split('\n')).toEqual([
    '2010-01-01 00:00  game/UserMODs/new.h5u/Textures/Red.dds  (wins: the newest)',
    '2008-01-01 00:00  game/data/Textures/Red.dds  (loses)',
    '2006-01-01 00:00  game/data/data.pak/Textures/Red.dds  (loses)',
    '',
  ]);
});

test.each(['dataa1/a.pak', 'dataa1'])('an expansion’s %s is game data', async (place) => {
  const copy = place.endsWith('.pak') ? { [place]: textureFrom(2007) } : { 'dataa1/Textures/Red.dds': dds };
  const context = inMemory({ ...under('/mod', withoutTexture), ...under('/game', { ...copy, 'data/a.txt': '' }) }, [
    '/game',
  ]);
  expect(await textureOf(`/mod/${MODEL}`, context)).toBe(`/game/${place}/Textures/Red.dds`);
});

const roots = {
  ...under('/w/models', withoutTexture),
  '/w/art/a/Textures/Red.dds': dds,
  '/w/art/b/Textures/Red.dds': dds,
};

test.each([{ workspaceFolders: ['/w'] }, { gameData: ['/w'] }])(
  'a mod’s other roots are found under %j',
  async (where) => {
    expect(await textureOf(`/w/models/${MODEL}`, { ...inMemory(roots), ...where })).toBe('/w/art/a/Textures/Red.dds');
    expect(await textureOf(`/w/models/${MODEL}`, inMemory(roots))).toBeNull();
  },
);

test('helio.json orders the roots, also before the file’s own, and a fault in it is named', async () => {
  const files = (list: string[]) => ({
    ...roots,
    '/w/models/Textures/Red.dds': dds,
    '/w/helio.json': JSON.stringify({ roots: list }),
  });
  expect(await textureOf(`/w/models/${MODEL}`, inMemory(files(['art/b', 'models'])))).toBe('/w/art/b/Textures/Red.dds');
  for (const bad of ['gone', '..'])
    expect((await openPath(`/w/models/${MODEL}`, inMemory(files([bad])))).diagnostics).toMatchObject([
      { file: '/w/helio.json' },
    ]);
});
