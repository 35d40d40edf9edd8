import { expect, test } from 'vitest';
import { expectKind } from '../../../src/catalog/open';
import { referencesOf } from '../../../src/io/references';
import { findMapDescriptor } from '../../../src/homm5/xdb/findMapDescriptor';
import { mapModelReader } from '../../../src/homm5/viewer/models';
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
