// What is laid over whole tiles: where a hero can walk, and the selected object's footprint.
import type { Grid } from '../../src/homm5/terrain/terrain';
import { hexColor } from '../../src/homm5/ground/look';
import { riverAt, CORNERS, LAST_OPEN_CAVE_FLAG, RIVER_THRESHOLD } from '../../src/homm5/ground/shape';
import type { MapContent, PlacedObject } from '../../src/homm5/viewer/messages';
import type { Land } from './scene/land';
import type { LegendData } from './heatmaps';

export const OBSTACLES = {
  hand: { color: hexColor(0xf0383e), label: 'Blocked by hand' },
  rock: { color: hexColor(0xffa02e), label: 'Cliff or rock' },
  water: { color: hexColor(0x3fa9ff), label: 'Water' },
  object: { color: hexColor(0xb65cff), label: 'Blocked by an object' },
  entrance: { color: hexColor(0xfff04a), label: 'Active tile' },
};

type Obstacle = keyof typeof OBSTACLES;

const OVERLAY_ALPHA = 125;
const FOOTPRINT_ALPHA = 165;

/** What the terrain itself puts in a hero's way on a tile. Only `hand` is stored; the others follow from the ground. */
export function obstacleAt({ ground, cuts }: Land, x: number, y: number): Obstacle | undefined {
  const { passability, flags, floor, tilesX } = ground;
  if (passability && x < passability.width && passability.cells[y * passability.width + x] === 0) return 'hand';
  const corners = CORNERS.map(([dx, dy]) => flags.cells[(y + dy) * flags.width + x + dx]);
  if (floor === 'underground' ? Math.max(...corners) > LAST_OPEN_CAVE_FLAG : cuts[y * tilesX + x] > 0) return 'rock';
  if (floor === 'surface' && Math.max(...corners) === 0) return 'water';
  return riverAt(ground, x + 0.5, y + 0.5) > RIVER_THRESHOLD ? 'water' : undefined;
}

function footprintOf(object: PlacedObject, { shared }: MapContent): { x: number; y: number; obstacle: Obstacle }[] {
  const { blockedTiles = [], activeTiles = [] } = shared[object.shared] ?? {};
  const [cos, sin] = [Math.cos(object.rotation), Math.sin(object.rotation)];
  const place = (offsets: [number, number][], obstacle: Obstacle): ReturnType<typeof footprintOf> =>
    offsets.map(([dx, dy]) => ({
      x: Math.round(object.position[0] + dx * cos - dy * sin),
      y: Math.round(object.position[1] + dx * sin + dy * cos),
      obstacle,
    }));
  return [...place(blockedTiles, 'object'), ...place(activeTiles, 'entrance')];
}

export function tintsOf(
  land: Land,
  showsPassability: boolean,
  content?: MapContent,
  selected?: PlacedObject,
): Grid<Uint8Array> | undefined {
  if (!showsPassability && !selected) return undefined;
  const { tilesX: width, tilesY: height, floor } = land.ground;
  const cells = new Uint8Array(width * height * 4);
  const tint = (x: number, y: number, obstacle: Obstacle | undefined, alpha: number): void => {
    if (!obstacle || x < 0 || y < 0 || x >= width || y >= height) return;
    cells.set([...OBSTACLES[obstacle].color.map((channel) => channel * 255), alpha], (y * width + x) * 4);
  };
  const stamp = (object: PlacedObject, alpha: number): void => {
    if (!content || object.floor !== floor) return;
    for (const { x, y, obstacle } of footprintOf(object, content)) tint(x, y, obstacle, alpha);
  };
  if (showsPassability) {
    for (const object of content?.objects ?? []) stamp(object, OVERLAY_ALPHA);
    for (let y = 0; y < height; y++) for (let x = 0; x < width; x++) tint(x, y, obstacleAt(land, x, y), OVERLAY_ALPHA);
  }
  if (selected) stamp(selected, FOOTPRINT_ALPHA);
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
