import { expect, test } from 'vitest';
import { expectKind } from '../../../src/catalog/open';
import { referencesOf } from '../../../src/io/references';
import { findMapDescriptor } from '../../../src/homm5/xdb/findMapDescriptor';
import { mapModelReader } from '../../../src/homm5/viewer/models';
import { OpenDocument } from '../../../src/catalog/job';
import { jobs } from '../../../src/homm5/viewer/jobs';
import { corpusPath, describeCorpus } from '../../support/corpus';
import { tempFolder, writeFiles } from '../../support/files';
import { memoryFiles, openPath, testContext } from '../../support/assets';
import {
  descriptor,
  type Files,
  mapFiles,
  mapObject,
  modelFiles,
  SIGN,
  terrainFile,
  under,
  xml,
  zipOf,
} from '../../support/homm5';

const FOLDER = 'Maps/Multiplayer/Duel';
const TILE = {
  'MapObjects/_(AdvMapTile)/Grass.xdb': xml(`<AdvMapTile><Texture href="/Textures/Red.xdb#xpointer(/Texture)"/>
<Type>TT_GRASS</Type><MinimapColor><x>0.25</x><y>0.5</y><z>0</z></MinimapColor></AdvMapTile>`),
};

const openMap = (own: Files, name = 'Duel.xdb') =>
  openPath(`/mod/${FOLDER}/${name}`, {
    files: memoryFiles(under('/mod', { ...modelFiles(), ...TILE, ...mapFiles(), ...under(FOLDER, own) })),
  });

test('a descriptor gives placed objects, their shared documents, and the terrain’s own size and tiles', async () => {
  const more =
    '<Rot>7</Rot><Floor>1</Floor><Name>gate</Name><ScalePercent>150</ScalePercent><Loot><Gold>5</Gold><Ore>0</Ore></Loot>';
  const objects = [mapObject(SIGN), '<Item/>', mapObject(SIGN.toLowerCase(), 4.5, -1, more), mapObject('')];
  const opened = await openMap({ 'Duel.xdb': descriptor(objects) });
  expect(opened.diagnostics).toEqual([]);
  const map = expectKind(opened, 'map');
  expect(map).toMatchObject({
    tilesX: 8,
    objects: [
      { type: 'AdvMapStatic', name: 'Sign', position: [2, 3, 0], scale: 1, floor: 'surface', shared: 0, line: 4 },
      { name: 'gate', position: [4.5, -1, 0], rotation: 7, scale: 1.5, floor: 'underground', shared: 0, line: 8 },
      { shared: -1 },
    ],
    shared: [
      {
        modelPath: '/mod/Characters/Sign/Sign.xdb',
        blockedTiles: [
          [0, 0],
          [1, -1],
        ],
      },
    ],
  });
  expect(map.objects[1].properties.map(({ label }) => label)).toEqual(['Shared', 'Loot/Gold']);
  expect(map.floors.surface?.terrain.layers[0].tile).toMatchObject({
    type: 'TT_GRASS',
    minimapColor: [0.25, 0.5, 0],
    texturePath: '/mod/Textures/Red.dds',
  });
});

test('hundreds of missing documents are one warning', async () => {
  const objects = Array.from({ length: 300 }, (_, index) => mapObject(`/MapObjects/Tree${index}.xdb`));
  const { diagnostics } = await openMap({ 'Duel.xdb': descriptor(objects) });
  expect(diagnostics).toMatchObject([
    { message: expect.stringMatching(/^300 object documents .*Tree0\.xdb/), needsGameData: true },
  ]);
});

test('a moved map finds the terrain beside it, and one with a damaged terrain keeps its objects', async () => {
  const moved = await openMap({ 'Duel.xdb': descriptor([], '/Maps/Elsewhere/GroundTerrain.bin') });
  expect(expectKind(moved, 'map').floors.surface?.path).toBe(`/mod/${FOLDER}/GroundTerrain.bin`);
  expect(await openMap({ 'GroundTerrain.bin': terrainFile().slice(0, 99) })).toMatchObject({
    asset: { tilesX: 9, objects: { length: 1 } },
    diagnostics: [{ severity: 'error', file: `/mod/${FOLDER}/GroundTerrain.bin` }],
  });
});

test('the oldest tile paths, without slash or fragment, start at the data root', async () => {
  const opened = await openMap({ 'GroundTerrain.bin': terrainFile(8, ['mapobjects/_(advmaptile)/grass.xdb']) });
  expect(expectKind(opened, 'map').floors.surface?.terrain.layers[0].tile?.type).toBe('TT_GRASS');
});

test('a map’s models take the textures that the map replaces', async () => {
  const own = { ...mapFiles(), 'Textures/Red.dds': '' };
  const files = memoryFiles({ '/Duel.h5m': zipOf(own), '/game/data/data.pak': zipOf(modelFiles()) });
  const [path, context] = [`/Duel.h5m/${FOLDER}/Duel.xdb`, testContext({ files, gameData: ['/game'] })];
  const { shared } = expectKind(await openPath(path, context), 'map');
  const readModel = await mapModelReader({ ...context, path, references: referencesOf(path, context) });
  const { asset } = await readModel(shared[0].modelPath!);
  expect(asset?.materials[0].maps.diffuse?.path).toBe('/Duel.h5m/Textures/Red.dds');
});

const tag = xml('<AdvMapDescTag><AdvMapDesc href="b.xdb#xpointer(/AdvMapDesc)"/></AdvMapDescTag>');

test.each<[string, Files, string, string | undefined]>([
  ['by its root element', { 'map.xdb': xml('<Script/>'), 'z.xdb': descriptor([]) }, 'GroundTerrain.bin', '/m/z.xdb'],
  [
    'by the tag',
    { 'map-tag.xdb': tag, 'a.xdb': descriptor([]), 'b.xdb': descriptor([]) },
    'GroundTerrain.bin',
    '/m/b.xdb',
  ],
  ['by the terrain it names', { 'map.xdb': descriptor([]), 'z.xdb': descriptor([], 'z.bin') }, 'z.bin', '/m/z.xdb'],
  ['never for a stray copy', { 'map.xdb': descriptor([]) }, 'OldGroundTerrain.bin', undefined],
])('a terrain’s descriptor is found %s', async (_, files, terrain, wanted) => {
  expect(await findMapDescriptor(`/m/${terrain}`, { files: memoryFiles(under('/m', files)) })).toBe(wanted);
});

test('a number with a comma is drawn where it was meant, with a warning at its line', async () => {
  const opened = await openMap({ 'Duel.xdb': descriptor([mapObject(SIGN).replace('<x>2<', '<x>7,5<')]) });
  expect(expectKind(opened, 'map').objects[0].position).toEqual([7.5, 3, 0]);
  expect(opened.diagnostics).toMatchObject([{ severity: 'warning', line: 5, message: expect.stringContaining('7,5') }]);
});

test('a descriptor in mid-save gives no map, wherever it ends, so a viewer keeps the one that it has', async () => {
  const text = descriptor([mapObject(SIGN), mapObject(SIGN, 4, 4)]).trimEnd();
  for (let length = text.indexOf('<TileX>'); length < text.length; length += 7) {
    const { asset, diagnostics } = await openMap({ 'Duel.xdb': text.slice(0, length) });
    expect([asset, diagnostics[0].unfinished], `${length} characters`).toEqual([undefined, true]);
  }
});

test('a map takes its own light, unless that is too dark to work by', async () => {
  const color = (name: string, value: number) => `<${name}><x>${value}</x><y>${value}</y><z>${value}</z></${name}>`;
  const light = (lit: number) =>
    xml(
      `<AmbientLight>${color('LightColor', lit)}${color('AmbientColor', 0.0625)}${color('ShadeColor', 0.125)}<Pitch>30</Pitch><Yaw>90</Yaw></AmbientLight>`,
    );
  const lights = `<GroundAmbientLights><Item href="Day.xdb"/></GroundAmbientLights><UndergroundAmbientLight href="Night.xdb"/>`;
  const opened = await openMap({
    'Duel.xdb': descriptor([]).replace('<objects>', `${lights}<objects>`),
    'Day.xdb': light(0.25),
    'Night.xdb': light(0.0625),
  });
  expect(expectKind(opened, 'map').lights).toEqual({
    surface: {
      toSun: [0, -0.5, 0.866].map((value) => expect.closeTo(value)),
      ambient: [0.25, 0.25, 0.25],
      lit: [1, 1, 1],
      shaded: [0.5, 0.5, 0.5],
    },
  });
});

test('a terrain’s viewer keeps its objects while the descriptor is empty', async () => {
  const root = tempFolder(mapFiles());
  const document = new OpenDocument(`${root}/${FOLDER}/GroundTerrain.bin`);
  const context = { ...testContext(), document, open: openPath, shown: () => openPath(document.path) };
  const { version } = await jobs.map({}, context);
  writeFiles(root, { [`${FOLDER}/Duel.xdb`]: '' });
  const reply = await jobs.map({ known: version }, context);
  expect([reply.version, reply.content]).toEqual([version, undefined]);
});

describeCorpus('real creatures on a map', () => {
  test('stand in their idle pose, with no skin left to draw', async () => {
    const href = '/MapObjects/Neutral/Behemoth.(AdvMapMonsterShared).xdb';
    const path = `${tempFolder({ 'map.xdb': descriptor([mapObject(href)]), 'GroundTerrain.bin': terrainFile() })}/map.xdb`;
    const context = testContext({ gameData: [corpusPath('homm5/data')] });
    const [{ modelPath, drawnPath }] = expectKind(await openPath(path, context), 'map').shared;
    const read = await mapModelReader({ ...context, path, references: referencesOf(path, context) });
    const [{ asset: bound }, { asset: idle }] = [await read(modelPath), await read(drawnPath)];
    expect([idle.positions.length, idle.skin]).toEqual([bound.positions.length, undefined]);
    expect(idle.positions.some((value, at) => Math.abs(value - bound.positions[at]) > 0.1)).toBe(true);
  });
});
