// What is laid over whole tiles: where a hero can walk, and the footprints of objects.
import type { Rect } from '../../src/asset/links';
import { forEachCell, joinRects, rectBetween } from '../../src/homm5/ground/grid';
import { hexColor } from '../../src/homm5/ground/look';
import { LAST_OPEN_CAVE_FLAG, RIVER_THRESHOLD, riverAt } from '../../src/homm5/ground/shape';
import type { Grid } from '../../src/homm5/terrain/terrain';
import type { MapContent, PlacedObject } from '../../src/homm5/viewer/messages';
import type { LegendData } from './heatmaps';
import type { Land } from './scene/land';

export const OBSTACLES = {
  hand: { color: hexColor(0xf0383e), label: 'Blocked by hand' },
  rock: { color: hexColor(0xffa02e), label: 'Cliff or rock' },
  water: { color: hexColor(0x3fa9ff), label: 'Water' },
  object: { color: hexColor(0xb65cff), label: 'Blocked by an object' },
  entrance: { color: hexColor(0xfff04a), label: 'Active tile' },
  overlap: { color: hexColor(0xff1010), label: 'Overlap' },
};

type Obstacle = keyof typeof OBSTACLES;

const OVERLAY_ALPHA = 125;
const FOOTPRINT_ALPHA = 165;
/** In tiles. A town, the largest object, reaches about 6 from its position. */
const FOOTPRINT_REACH = 24;

/** What the terrain itself puts in a hero's way on a tile. Only `hand` is stored; the others follow from the ground. */
function groundObstacle({ ground, baked }: Land, x: number, y: number): Obstacle | undefined {
  const { passability, floor, tilesX } = ground;
  if (passability && x < passability.width && passability.cells[y * passability.width + x] === 0) return 'hand';
  const { cells, width } = ground.flags;
  const at = y * width + x;
  const highest = Math.max(cells[at], cells[at + 1], cells[at + width], cells[at + width + 1]);
  if (floor === 'underground' ? highest > LAST_OPEN_CAVE_FLAG : baked.cuts[y * tilesX + x] > 0) return 'rock';
  if (floor === 'surface' && highest === 0) return 'water';
  return riverAt(ground, x + 0.5, y + 0.5) > RIVER_THRESHOLD ? 'water' : undefined;
}

/** A footprint turns by the nearest quarter. */
function footprintOf(object: PlacedObject, { shared }: MapContent): [x: number, y: number, Obstacle][] {
  const { blockedTiles = [], activeTiles = [] } = shared[object.shared] ?? {};
  const angle = (Math.round(object.rotation / (Math.PI / 2)) * Math.PI) / 2;
  const [cos, sin, x, y] = [Math.cos(angle), Math.sin(angle), ...object.position].map(Math.round);
  const place = (offsets: [number, number][], obstacle: Obstacle): ReturnType<typeof footprintOf> =>
    offsets.map(([dx, dy]) => [x + dx * cos - dy * sin, y + dx * sin + dy * cos, obstacle]);
  return [...place(blockedTiles, 'object'), ...place(activeTiles, 'entrance')];
}

/** The tiles around an object's position and footprint. */
export function tilesUnder(object: PlacedObject, content: MapContent): Rect {
  const [x, y] = object.position.map(Math.round);
  return footprintOf(object, content).reduce(
    (rect, [column, row]) => joinRects(rect, rectBetween(column, row, column, row)),
    rectBetween(x, y, x, y),
  );
}

/** By tile of the rectangle, row by row, what a hero meets there. @param apart Objects to leave out. */
export function obstaclesIn(
  land: Land,
  rect: Rect,
  content?: MapContent,
  apart: readonly PlacedObject[] = [],
): (Obstacle | undefined)[] {
  const { x, y, width, height } = rect;
  const obstacles = Array<Obstacle | undefined>(width * height).fill(undefined);
  const left = new Set(apart);
  const isNear = (place: number, first: number, count: number): boolean =>
    place > first - FOOTPRINT_REACH && place < first + count + FOOTPRINT_REACH;
  for (const object of content?.objects ?? []) {
    if (!content || object?.floor !== land.ground.floor) continue;
    if (!isNear(object.position[0], x, width) || !isNear(object.position[1], y, height) || left.has(object)) continue;
    for (const [column, row, obstacle] of footprintOf(object, content))
      if (column >= x && row >= y && column < x + width && row < y + height)
        obstacles[(row - y) * width + column - x] = obstacle;
  }
  let at = 0;
  forEachCell(rect, (column, row) => ((obstacles[at] = groundObstacle(land, column, row) ?? obstacles[at]), at++));
  return obstacles;
}

export interface Tinted {
  showsPassability: boolean;
  /** Those whose footprints are shown. */
  marked: readonly PlacedObject[];
  /** They are being put down, so a tile of theirs that is taken already stands out. */
  showsOverlaps: boolean;
}

/** RGBA for each tile of the rectangle. */
export function tintsIn(land: Land, rect: Rect, content: MapContent | undefined, tinted: Tinted): Grid<Uint8Array> {
  const { showsPassability, marked, showsOverlaps } = tinted;
  const { x, y, width, height } = rect;
  const cells = new Uint8Array(width * height * 4);
  const tint = (at: number, obstacle: Obstacle, alpha: number): void => {
    const { color } = OBSTACLES[obstacle];
    for (let channel = 0; channel < 3; channel++) cells[at * 4 + channel] = color[channel] * 255;
    cells[at * 4 + 3] = alpha;
  };
  const obstacles = showsPassability || showsOverlaps ? obstaclesIn(land, rect, content, marked) : [];
  if (showsPassability) obstacles.forEach((obstacle, at) => obstacle && tint(at, obstacle, OVERLAY_ALPHA));
  for (const object of marked) {
    if (!content || object.floor !== land.ground.floor) continue;
    for (const [column, row, obstacle] of footprintOf(object, content)) {
      if (column < x || row < y || column >= x + width || row >= y + height) continue;
      const at = (row - y) * width + column - x;
      tint(at, showsOverlaps && obstacles[at] ? 'overlap' : obstacle, FOOTPRINT_ALPHA);
    }
  }
  return { width, height, cells };
}

export function passabilityLegend({ ground }: Land, content?: MapContent): LegendData {
  const { hand, rock, water, object, entrance } = OBSTACLES;
  const hasFootprints = content?.shared.some(
    ({ blockedTiles, activeTiles }) => blockedTiles.length + activeTiles.length > 0,
  );
  return {
    title: 'Passability',
    swatches: [...(ground.passability ? [hand] : []), rock, water, ...(hasFootprints ? [object, entrance] : [])],
    note: ground.passability ? undefined : 'This terrain has no passability plane.',
  };
}
