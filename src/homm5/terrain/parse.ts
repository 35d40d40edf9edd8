import { countOf } from '../../asset/description';
import { AssetError, type Diagnostic } from '../../asset/diagnostics';
import type { Grid, Terrain, TerrainLayer } from './terrain';
import { decodeText } from '../../io/text';
import { floorOfName } from './names';
import { type ContainerRecord, readBody } from '../container/read';

/** The children of /1/1. */
export const TAGS = {
  tilesX: 2,
  tilesY: 3,
  layers: 4,
  height: 5,
  flags: 7,
  rampMask: 8,
  river: 10,
  spareFloats: 13,
  spareByte: 14,
  passability: 15,
  spareCells: 16,
} as const;

/** The children of a layer. The tile's path is a record of the same tag inside `tile`. */
export const LAYER_TAGS = { weights: 2, tile: 3 } as const;

/** The game's largest maps have 320 tiles a side and about 50 layers. */
const MAX_TERRAIN_SIDE = 1024;
const MAX_TERRAIN_LAYERS = 1024;

export function terrainRecord(bytes: Uint8Array, diagnostics?: Diagnostic[]): ContainerRecord {
  return readBody(bytes, diagnostics).child(1, 'terrain');
}

export function layerRecords(terrain: ContainerRecord): ContainerRecord[] {
  return terrain.find(TAGS.layers)?.list(MAX_TERRAIN_LAYERS) ?? [];
}

function tilePathOf(layer: ContainerRecord): string {
  const path = layer.find(LAYER_TAGS.tile)?.find(LAYER_TAGS.tile);
  return path ? decodeText(path.payload) : '';
}

/** Of a damaged file, none. */
export function tilePathsIn(bytes: Uint8Array): string[] {
  try {
    return layerRecords(terrainRecord(bytes)).map(tilePathOf);
  } catch (error) {
    if (error instanceof AssetError) return [];
    throw error;
  }
}

function side(record: ContainerRecord): number {
  const tiles = record.u32();
  if (tiles >= 1 && tiles <= MAX_TERRAIN_SIDE) return tiles;
  throw new AssetError(
    `The terrain declares a side of ${countOf(tiles, 'tile')}. Helio reads 1 to ${MAX_TERRAIN_SIDE}; the hex view can show the file.`,
    { offset: record.header.offset },
  );
}

/** Undefined for a plane that is absent or empty. These planes come in more than one size. */
function optionalGrid(record: ContainerRecord | undefined): Grid<Uint8Array> | undefined {
  if (!record) return undefined;
  const { width, height, cells } = record.grid(1);
  if (Math.max(width, height) > 2 * MAX_TERRAIN_SIDE + 1) throw record.fault(`is ${width} × ${height}, past the limit`);
  return cells.length > 0 ? { width, height, cells } : undefined;
}

/** The byte planes are views of `bytes`, so copy one before changing it. Tiles are left unresolved. */
export function parseTerrain(bytes: Uint8Array, path: string, diagnostics: Diagnostic[] = []): Terrain {
  const terrain = terrainRecord(bytes, diagnostics);
  const tilesX = side(terrain.child(TAGS.tilesX, 'width'));
  const tilesY = side(terrain.child(TAGS.tilesY, 'height'));

  const vertexGrid = (record: ContainerRecord, cellBytes = 1): Grid<Uint8Array> => {
    const { width, height, cells } = record.grid(cellBytes);
    if (width === tilesX + 1 && height === tilesY + 1) return { width, height, cells };
    throw record.fault(`is ${width} × ${height}, but the terrain has ${tilesX + 1} × ${tilesY + 1} vertices`);
  };

  const layers = layerRecords(terrain).map((layer): TerrainLayer => ({
    path: tilePathOf(layer),
    weights: vertexGrid(layer.child(LAYER_TAGS.weights, 'weights')),
  }));

  const heightRecord = terrain.child(TAGS.height, 'heights');
  const stored = vertexGrid(heightRecord, 4);
  const heights = { ...stored, cells: new Float32Array(new Uint8Array(stored.cells).buffer) };
  warnOfBadHeights(heights.cells, heightRecord.grid(4).offset, diagnostics);

  const flags = vertexGrid(terrain.child(TAGS.flags, 'ground flags'));
  return {
    kind: 'terrain',
    floor: floorOfName(path) ?? (flags.cells.some((flag) => flag % 8 !== 0) ? 'underground' : 'surface'),
    tilesX,
    tilesY,
    layers,
    heights,
    flags,
    rampMask: optionalGrid(terrain.find(TAGS.rampMask)),
    river: optionalGrid(terrain.find(TAGS.river)),
    passability: optionalGrid(terrain.find(TAGS.passability)),
  };
}

function warnOfBadHeights(heights: Float32Array, offset: number, diagnostics: Diagnostic[]): void {
  let [count, first] = [0, 0];
  for (let index = 0; index < heights.length; index++) {
    if (!Number.isFinite(heights[index]) && count++ === 0) first = index;
  }
  if (count === 0) return;
  const message = `${countOf(count, 'height is', 'heights are')} infinite or not a number, and drawn at 0.`;
  diagnostics.push({ severity: 'warning', message, offset: offset + first * 4 });
}
