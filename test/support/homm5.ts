// Small HoMM5 files, for tests and benchmarks that run without the corpus.
import { plainZip } from '../../bench/inputs/archive';
import { arrayDraft } from '../../scripts/samples/arrayDraft';
import type { Terrain } from '../../src/homm5/terrain/terrain';
import { listDraft, newFileDraft, RecordDraft } from '../../src/homm5/container/writer';
import { writeTerrain } from '../../src/homm5/terrain/write';
import { printDocument, type XmlFields } from '../../src/homm5/xdb/write';
import { ddsFile } from './dds';

export type Files = Record<string, string | Uint8Array>;

export const GUID = '0A1B2C3D-0000-4000-8000-123456789ABC';

export const zipOf = (files: Files, modified?: Date) =>
  plainZip(Object.entries(files).map(([name, content]) => ({ name, content, modified })));

export const under = (folder: string, files: Files) =>
  Object.fromEntries(Object.entries(files).map(([name, content]) => [`${folder}/${name}`, content]));

export const xml = (body: string) => `<?xml version="1.0" encoding="UTF-8"?>\n${body}\n`;

/** Every group is an upright square that faces -y. Each lies one unit to the right of the one before. */
export function geometryFile(groupsPerMesh = [1], triangles = [0, 1, 2, 0, 2, 3]) {
  const vertices = new Int16Array(40);
  [0, 2048, 2048, 2048, 2048, 0, 0, 0].forEach((value, at) => (vertices[(at >> 1) * 10 + (at & 1)] = value));
  for (let vertex = 0; vertex < 4; vertex++) new Uint8Array(vertices.buffer).set([128, 1, 128], vertex * 20 + 8);
  let x = -1;
  const group = () => [
    arrayDraft(2, 4, Float32Array.of(++x, 0, 0, x + 1, 0, 0, x + 1, 0, 1, x, 0, 1)),
    arrayDraft(3, 4, vertices),
    arrayDraft(4, 0, new Uint8Array()),
    ...[5, 6].map((tag) => arrayDraft(tag, 4, Uint16Array.of(0, 1, 2, 3))),
    arrayDraft(7, triangles.length / 3, Uint16Array.from(triangles)),
  ];
  const meshes = groupsPerMesh.map((count) => listDraft(1, Array.from({ length: count }, group)).children);
  return newFileDraft([listDraft(2, meshes), new RecordDraft(3, Uint8Array.of(1))]).serialise();
}

/** In one colour. */
const flatDds = (rgb: number[]) =>
  ddsFile(
    { width: 4, height: 4, bitCount: 32, masks: [0xff, 0xff00, 0xff0000, 0xff000000] },
    Array(16)
      .fill([...rgb, 255])
      .flat(),
  );

export const items = (...values: unknown[]) => values.map((value) => `<Item>${value}</Item>`).join('');

/** A whole chain, from a shared document to a red texture. */
export const modelFiles = (): Files => ({
  'MapObjects/Sign.(AdvMapStaticShared).xdb': xml(`<AdvMapStaticShared>
<Model href="/Characters/Sign/Sign.xdb#xpointer(/Model)"/>
<blockedTiles>${items('<x>0</x><y>0</y>', '<x>1</x><y>-1</y>')}</blockedTiles>
</AdvMapStaticShared>`),
  'Characters/Sign/Sign.xdb': xml(`<Model>
<Materials><Item href="Paint.(Material).xdb#xpointer(/Material)"/></Materials>
<Geometry href="Sign-geom.xdb#xpointer(/Geometry)"/>
</Model>`),
  'Characters/Sign/Sign-geom.xdb': xml(`<Geometry>
<SrcName href="/models/sign.mb"/>
<uid>${GUID}</uid>
<MaterialQuantities>${items(1)}</MaterialQuantities><MeshNames>${items('board')}</MeshNames>
</Geometry>`),
  'Characters/Sign/Paint.(Material).xdb': xml(`<Material>
<Texture href="/Textures/Red.xdb#xpointer(/Texture)"/>
<Is2Sided>true</Is2Sided><AlphaMode>AM_ALPHA_TEST</AlphaMode>
</Material>`),
  'Textures/Red.xdb': xml('<Texture>\n<DestName href="Red.dds"/><AddrType>WRAP_X</AddrType>\n</Texture>'),
  'Textures/Red.dds': flatDds([255, 0, 0]),
  [`bin/Geometries/${GUID}`]: geometryFile(),
});

export const SIGN = '/MapObjects/Sign.(AdvMapStaticShared).xdb#xpointer(/AdvMapStaticShared)';

export const mapObject = (shared: string, x = 2, y = 3, more = '') =>
  `<Item href="#n:inline(AdvMapStatic)" id="item_${x}_${y}">
<AdvMapStatic><Pos><x>${x}</x><y>${y}</y><z>0</z></Pos><Shared href="${shared}"/>${more}</AdvMapStatic>
</Item>`;

export const descriptor = (objects: string[], terrain = 'GroundTerrain.bin') =>
  xml(`<AdvMapDesc><TileX>9</TileX><TileY>9</TileY>
<objects>
${objects.join('\n')}
</objects>
<GroundTerrainFileName href="${terrain}"/>
</AdvMapDesc>`);

export function terrainFile(tiles = 8, layers = ['/MapObjects/_(AdvMapTile)/Grass.xdb#xpointer(/AdvMapTile)']) {
  const side = tiles + 1;
  const grid = <Cells>(cells: Cells) => ({ width: side, height: side, cells });
  const terrain: Terrain = {
    kind: 'terrain',
    floor: 'surface',
    tilesX: tiles,
    tilesY: tiles,
    layers: layers.map((path) => ({ path, weights: grid(new Uint8Array(side * side).fill(255)) })),
    heights: grid(new Float32Array(side * side).fill(2)),
    flags: grid(new Uint8Array(side * side).fill(16)),
  };
  return writeTerrain(terrain);
}

/** A map of 8 by 8 tiles with one sign on it. */
export const mapFiles = (): Files =>
  under('Maps/Multiplayer/Duel', { 'Duel.xdb': descriptor([mapObject(SIGN)]), 'GroundTerrain.bin': terrainFile() });

/** A types.xml in the game's layout, with the classes of `modelFiles` and one that has a field of each kind. */
export function typesXml() {
  const simple = ['INT', 'FLOAT', 'BOOL', 'GUID', 'STRING'].map((name) => ({
    __ServerPtr: name,
    Type: `TYPE_TYPE_${name}`,
  }));
  const isPath = { Attributes: { __ObjectData: { Attributes: [{ Key: 'filepath' }] } } };
  const fields = (list: Record<string, string | XmlFields>) =>
    Object.entries(list).map(([Name, type]) => ({ Name, ...(typeof type === 'string' ? { Type: type } : type) }));
  const struct = (name: string, list: Parameters<typeof fields>[0], Type = 'CLASS', more = {}) => [
    { __ServerPtr: name, Type: `TYPE_TYPE_${Type}`, TypeName: name, Fields: fields(list), ...more },
    { __ServerPtr: `${name}*`, Type: 'TYPE_TYPE_REF', RefType: name },
  ];
  const choice = (name: string, ...members: string[]) => ({
    __ServerPtr: name,
    Type: 'TYPE_TYPE_ENUM',
    TypeName: name,
    Entries: members.map((Name) => ({ Name })),
  });
  const path = { Type: 'STRING', ...isPath };
  const SharedClasses = [
    ...simple,
    ...['INT', 'STRING', 'Material*', 'Point'].map((Type) => ({
      __ServerPtr: `${Type}[]`,
      Type: 'TYPE_TYPE_ARRAY',
      Field: { Type },
    })),
    choice('Alpha', 'AM_OPAQUE', 'AM_ALPHA_TEST', 'AM_TRANSPARENT'),
    choice('Spell', 'SPELL_NONE', 'SPELL_HASTE'),
    ...struct('Point', { x: 'FLOAT', y: 'FLOAT', z: 'FLOAT' }, 'STRUCT'),
    ...struct('Texture', { DestName: path, AddrType: 'STRING', Format: 'STRING', Width: 'INT', Height: 'INT' }),
    ...struct('Material', { Texture: 'Texture*', Is2Sided: 'BOOL', AlphaMode: 'Alpha' }),
    ...struct('Geometry', {
      SrcName: path,
      uid: 'GUID',
      Size: 'Point',
      NumMeshes: 'INT',
      MaterialQuantities: 'INT[]',
      MeshNames: 'STRING[]',
    }),
    ...struct('Model', { Materials: 'Material*[]', Geometry: 'Geometry*' }),
    ...struct('Shared', { Model: 'Model*' }, 'CLASS', { TypeID: -1 }),
    ...struct('AdvMapStaticShared', { blockedTiles: 'Point[]' }, 'CLASS', { BaseType: 'Shared' }),
    ...struct('Hero', {
      Level: {
        Type: 'INT',
        Description: 'Starts at one',
        DefaultValue: { Data: 1 },
        Constraints: [{ __ObjectData: { Min: 1, Max: 40, Type: 2 } }],
      },
      Luck: { Type: 'FLOAT', Constraints: [{ __ObjectData: { Min: 0, Max: -5, Type: 1 } }] },
      Spell: 'Spell',
      Home: 'Shared*',
      Name: path,
      Skin: 'Material*',
    }),
  ];
  return printDocument('Base', { Tables: [{ EnumEntries: ['SPELL_NONE', 'SPELL_HASTE'] }], SharedClasses });
}
