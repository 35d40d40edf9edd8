// The brushes that paint: tiles, and rivers with their liquid's layer.
import { clamp } from '../../asset/numbers';
import { cellAt, cornersOf, forEachCell, tilesOf, wholeOf, widen } from '../ground/grid';
import { layerLook } from '../ground/look';
import { carvedDepth, documentKey, isWet, SEA_FLAG, STOCK_TILES, valuesOf, verticesOfSample } from '../ground/rules';
import { isRamp } from '../ground/shape';
import type { TerrainLayer } from '../terrain/terrain';
import { type Area, cornersIn, depthIn, falloff } from './area';
import type { LayerName, TerrainDraft } from './draft';
import { setLandHeight } from './heights';

/** The share of a tile brush's radius over which it fades. */
const SOFT_SHARE = 0.4;
/** In tiles, which is three samples. */
const RIVER_FADE = 1.5;

const isLiquid = (layer: LayerName): boolean => layerLook(layer).liquid !== undefined;

/** Land goes after the last land whose priority is not greater, which suits either order of drawing. */
function placeOfLayer(layers: readonly TerrainLayer[], name: LayerName): number {
  const priority = name.tile?.priority;
  const isKnown = layers.every((layer) => layer.tile?.priority !== undefined || isLiquid(layer));
  if (priority === undefined || !isKnown || isLiquid(name)) return layers.length;
  return layers.findLastIndex((layer) => !isLiquid(layer) && (layer.tile?.priority ?? 0) <= priority) + 1;
}

/** Adds the tile's layer if the terrain lacks it. The first layer is land, and covers the whole map. */
function layerOf(draft: TerrainDraft, name: LayerName): TerrainLayer {
  const { layers, floor } = draft.terrain;
  const known = layers.find(({ path }) => documentKey(path) === documentKey(name.path));
  if (known) return known;
  if (layers.length === 0 && isLiquid(name)) layerOf(draft, { path: STOCK_TILES[floor] });
  const layer = draft.addLayer(placeOfLayer(layers, name), name);
  if (layer === layers[0]) forEachCell(wholeOf(layer.weights), (x, y) => draft.set(layer.weights, x, y, 255));
  return layer;
}

/** Earlier layers stay as they are under the paint, as in the game's own maps. */
export function paintTile(draft: TerrainDraft, area: Area, name: LayerName, strength: number): void {
  const { layers } = draft.terrain;
  const layer = layerOf(draft, name);
  const later = layers.slice(layers.indexOf(layer) + 1).filter((other) => !isLiquid(other));
  for (const [x, y] of cornersIn(area, draft.terrain)) {
    const vertex = y * layer.weights.width + x;
    const kept = 1 - strength * falloff(area, x, y, SOFT_SHARE);
    draft.set(layer.weights, x, y, 255 - Math.floor((255 - layer.weights.cells[vertex]) * kept));
    for (const { weights } of later) draft.set(weights, x, y, Math.floor(weights.cells[vertex] * kept));
  }
}

/**
 * Without a liquid it erases.
 * @param carves Sinks the bed where river comes, and fills it where river goes.
 */
export function paintRiver(draft: TerrainDraft, area: Area, liquid: LayerName | undefined, carves: boolean): void {
  const { floor, flags, heights, river, layers } = draft.terrain;
  const coverage = valuesOf(river);
  const around = widen(cornersOf(widen(area, 0, tilesOf(draft.terrain))), 1, flags);
  const depths: number[] = [];
  if (carves) forEachCell(around, (x, y) => depths.push(carvedDepth(coverage, x, y)));

  const isBarred = (x: number, y: number): boolean => {
    const flag = flags.cells[y * flags.width + x];
    return floor === 'surface' && (flag === SEA_FLAG || isRamp(flag));
  };
  const fade = Math.min(RIVER_FADE, Math.min(area.width, area.height) / 2 + 0.5);
  const own = liquid && layerOf(draft, liquid);
  const liquids = layers.filter((layer, index) => index > 0 && isLiquid(layer));
  const touched = new Set<number>();
  for (const [x, y] of cornersIn(area, draft.terrain, 2)) {
    const value = Math.round(255 * clamp((depthIn(area, x / 2, y / 2) + 0.5) / fade, 0, 1));
    if (own && (value === 0 || isBarred(x >> 1, y >> 1) || isBarred((x + 1) >> 1, (y + 1) >> 1))) continue;
    draft.set(river, x, y, own ? Math.max(value, cellAt(river, x, y) ?? 0) : 0);
    forEachCell(widen(verticesOfSample(x, y), 0, flags), (column, row) => touched.add(row * flags.width + column));
  }
  for (const vertex of touched) {
    const [x, y] = [vertex % flags.width, Math.floor(vertex / flags.width)];
    if (own || !isWet(coverage, x, y))
      for (const layer of liquids) draft.set(layer.weights, x, y, layer === own ? 255 : 0);
  }

  if (!carves) return;
  let index = 0;
  forEachCell(around, (x, y) => {
    const deeper = carvedDepth(coverage, x, y) - depths[index++];
    if (deeper !== 0) setLandHeight(draft, x, y, heights.cells[y * flags.width + x] - deeper);
  });
}
