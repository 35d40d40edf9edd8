// A small HoMM5 data root: tiles, textures, models and the island map.
import { createHash } from 'node:crypto';
import type { Grid } from '../../src/homm5/terrain/terrain';
import type { RgbaImage } from '../../src/asset/texture';
import { writeTerrain } from '../../src/homm5/terrain/write';
import { printDocument, type XmlContent } from '../../src/homm5/xdb/write';
import { ddsBytes } from './ddsFile';
import { type FloorDesign, placements, SURFACE, TILES, UNDERGROUND } from './island';
import { geometryBox, geometryBytes } from './modelFiles';
import { type PaintName, PAINTS, rasterise } from './paint';
import { type Piece, PLAIN_COLORS, SHAPES } from './shapes';

const MAP_FOLDER = 'Maps/SingleMissions/Island';

const TILE_KINDS: Partial<Record<PaintName, [folder: string, type: string]>> = {
  grass: ['Grass', 'TT_GRASS'],
  meadow: ['Grass', 'TT_GRASS'],
  moss: ['Grass', 'TT_GRASS'],
  sand: ['Sand', 'TT_SAND'],
  road: ['Road', 'TT_COBBLESTONE_ROAD'],
  water: ['Water', 'TT_SMALL_WATER'],
  cave: ['SubTerrain', 'TT_SUBTERRANEAN'],
  lava: ['Water', 'TT_BIG_WATER'],
};

const document = (root: string, content: XmlContent) => printDocument(root, content).replaceAll('\r\n', '\n');
const link = (path: string, root: string) => ({ href: `${path}#xpointer(/${root})` });
const vector = ([x, y, z]: Iterable<number>) => ({ x, y, z });
const capitalised = (name: string) => name[0].toUpperCase() + name.slice(1);
const tilePath = (name: PaintName) => `/MapObjects/_(AdvMapTile)/${TILE_KINDS[name]?.[0]}/${capitalised(name)}.xdb`;
const texturePath = (name: string) => `/Textures/${capitalised(name)}.xdb`;
const sharedPath = (shape: string, type: string) => `/MapObjects/${shape}.(${type}Shared).xdb`;
const typeOf = (shape: string) => (shape === 'Lighthouse' || shape === 'Cottage' ? 'AdvMapBuilding' : 'AdvMapStatic');

function guidOf(name: string): string {
  return createHash('md5').update(name).digest('hex').toUpperCase().replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}

export function materialImage(name: Piece['material']): RgbaImage {
  if (name === 'iron' || name === 'lamp') return rasterise(4, 4, () => PLAIN_COLORS[name]);
  const side = name === 'tower' ? 256 : 128;
  return rasterise(side, side, PAINTS[name]);
}

/** On a map of more tiles than the design has, the design repeats. */
export function terrainBytes(design: FloorDesign, tiles = TILES): Uint8Array {
  const grid = <Cells extends Uint8Array | Float32Array>(make: new (length: number) => Cells, perTile: number, value: (x: number, y: number) => number): Grid<Cells> => {
    const side = tiles * perTile + 1;
    const cells = new make(side * side);
    const period = TILES * perTile;
    for (let cell = 0; cell < cells.length; cell++) {
      const [x, y] = [cell % side, Math.floor(cell / side)];
      cells[cell] = x < period && y < period ? value(x / perTile, y / perTile) : cells[(y % period) * side + (x % period)];
    }
    return { width: side, height: side, cells };
  };
  const isRamp = (x: number, y: number) => design === SURFACE && design.flag(x, y) === 24;
  return writeTerrain({
    tilesX: tiles,
    tilesY: tiles,
    layers: design.layers.map(([name, weight]) => ({ path: link(tilePath(name), 'AdvMapTile').href, weights: grid(Uint8Array, 1, (x, y) => Math.round(255 * weight(x, y))) })),
    heights: grid(Float32Array, 1, design.height),
    flags: grid(Uint8Array, 1, design.flag),
    rampMask: grid(Uint8Array, 1, (x, y) => Number([-1, 0, 1].some((up) => isRamp(x, y + up)))),
    river: grid(Uint8Array, 2, (x, y) => Math.round(255 * design.river(x, y))),
    passability: grid(Uint8Array, 1, (x, y) => Number(design !== SURFACE || design.flag(x, y) !== 48)),
  });
}

function mapDocument(): string {
  const objects = placements().map(({ shape, name, x, y, rotation, scale, floor }, index) => ({
    href: `#n:inline(${typeOf(shape)})`,
    id: `item_${index}`,
    [typeOf(shape)]: { Pos: vector([x, y, 0]), Rot: rotation, Floor: floor, Name: name, Shared: link(sharedPath(shape, typeOf(shape)), `${typeOf(shape)}Shared`), ScalePercent: Math.round(scale * 100) },
  }));
  return document('AdvMapDesc', {
    TileX: TILES,
    TileY: TILES,
    HasUnderground: true,
    objects,
    GroundTerrainFileName: { href: 'GroundTerrain.bin' },
    UndergroundTerrainFileName: { href: 'UndergroundTerrain.bin' },
    tiles: (Object.keys(TILE_KINDS) as PaintName[]).map((name) => link(tilePath(name), 'AdvMapTile')),
    players: Array.from({ length: 8 }, () => ({ ActivePlayer: false, Team: 0, CanBeHumanPlayer: true, CanBeComputerPlayer: true, Colour: 'PCOLOR_NEUTRAL' })),
  });
}

function* modelFiles(shape: string, pieces: Piece[]): Generator<[string, string | Uint8Array]> {
  const { size, center } = geometryBox(pieces);
  const materials = pieces.map(({ material }, index) => ({
    href: '#n:inline(Material)',
    id: `material_${index}`,
    Material: { Texture: link(texturePath(material), 'Texture'), AlphaMode: 'AM_OPAQUE', Is2Sided: false, LightingMode: material === 'lamp' ? 'L_SELFILLUM' : 'L_NORMAL' },
  }));
  const geometry = { uid: guidOf(shape), Size: vector(size), Center: vector(center), NumMeshes: pieces.length, MaterialQuantities: pieces.map(() => 1), MeshNames: pieces.map(({ name }) => name) };
  const footprint = shape === 'Lighthouse' || shape === 'Cottage' ? [-1, 0, 1].flatMap((x) => [0, 1].map((y) => ({ x, y }))) : [{ x: 0, y: 0 }];
  yield [`bin/Geometries/${guidOf(shape)}`, geometryBytes(pieces)];
  yield [`_(Model)/${shape}.xdb`, document('Model', { Materials: materials, Skeleton: {}, Geometry: { href: '#n:inline(Geometry)', id: 'geometry', Geometry: geometry } })];
  yield [
    sharedPath(shape, typeOf(shape)),
    document(`${typeOf(shape)}Shared`, { Model: link(`/_(Model)/${shape}.xdb`, 'Model'), blockedTiles: footprint, activeTiles: footprint.length > 1 ? [{ x: 0, y: -1 }] : [] }),
  ];
}

/** Each file by its path from the data root. */
export function* gameData(): Generator<[string, string | Uint8Array]> {
  const materials = new Set<Piece['material']>(Object.keys(TILE_KINDS) as PaintName[]);
  for (const [shape, make] of Object.entries(SHAPES)) {
    const pieces = make();
    for (const { material } of pieces) materials.add(material);
    yield* modelFiles(shape, pieces);
  }
  for (const name of materials) {
    const image = materialImage(name);
    yield [texturePath(name), document('Texture', { DestName: { href: `${capitalised(name)}.dds` }, AddrType: 'WRAP' })];
    yield [texturePath(name).replace(/xdb$/, 'dds'), ddsBytes(image)];
    const kind = TILE_KINDS[name as PaintName];
    if (!kind) continue;
    const mean = [0, 1, 2].map((channel) => (image.data.filter((_, at) => at % 4 === channel).reduce((sum, value) => sum + value, 0) * 4) / image.data.length / 255);
    yield [tilePath(name as PaintName), document('AdvMapTile', { Texture: link(texturePath(name), 'Texture'), Type: kind[1], MinimapColor: vector(mean) })];
  }
  yield [`${MAP_FOLDER}/GroundTerrain.bin`, terrainBytes(SURFACE)];
  yield [`${MAP_FOLDER}/UndergroundTerrain.bin`, terrainBytes(UNDERGROUND)];
  yield [`${MAP_FOLDER}/map.xdb`, mapDocument()];
  yield [`${MAP_FOLDER}/map-tag.xdb`, document('AdvMapDescTag', { AdvMapDesc: link('map.xdb', 'AdvMapDesc'), TileX: TILES, TileY: TILES })];
}
