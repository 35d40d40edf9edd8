// What the ground flags mean for the ground's shape. The page's mesh and the exported top view both follow it.
import { clamp } from '../../asset/numbers';
import type { Grid, Terrain } from '../terrain/terrain';

export type MapSize = Pick<Terrain, 'tilesX' | 'tilesY'>;
export type Relief = MapSize & Pick<Terrain, 'floor' | 'heights' | 'flags'>;

/** A place on the map, in tiles with fractions. */
export interface Spot {
  x: number;
  y: number;
}

/** The file stores no water level. This one meets the shore just under its rim of 1.6. */
export const SEA_LEVEL = 1.5;
/** The flag of plain ground, and of a cave's floor. A surface tier spans as many values. */
export const GROUND_FLAG = 16;
/** Underground, the game's minimap is black above this flag. */
export const LAST_OPEN_CAVE_FLAG = 21;
/** The game takes a tile as water when the river sample at its centre is above this. */
export const RIVER_THRESHOLD = 140;

const MIN_CUT_STEP = 0.1;

/** A tile's corners, counter-clockwise from the south-west. */
const CORNERS = [
  [0, 0],
  [1, 0],
  [1, 1],
  [0, 1],
] as const;

export const tierOf = (flag: number): number => flag >> 4;
/** On the surface, a flag half-way to the next tier. Underground there are no ramps. */
export const isRamp = (flag: number): boolean => flag % GROUND_FLAG === GROUND_FLAG / 2;

export function flagName(flag: number, floor: Terrain['floor']): string {
  if (floor === 'underground')
    return flag <= GROUND_FLAG ? 'cave floor' : flag < 2 * GROUND_FLAG ? 'cave wall' : 'rock';
  if (flag < GROUND_FLAG) return flag === 0 ? 'sea' : 'beach';
  if (isRamp(flag)) return 'ramp';
  return tierOf(flag) === 1 ? 'ground' : `plateau ${tierOf(flag) - 1}`;
}

/** Per tile, 0 where it is smooth, or else a bit for each of its CORNERS that lies above the cut. */
export function findCuts({ floor, tilesX, tilesY, heights, flags: { cells: flags, width } }: Relief): Uint8Array {
  const cuts = new Uint8Array(tilesX * tilesY);
  if (floor === 'underground') return cuts;
  const cutAt = (corners: number[]): number => {
    const levels = corners.map((vertex) => flags[vertex]);
    const lowest = Math.min(...levels);
    if (levels.some(isRamp) || Math.max(...levels) - lowest !== GROUND_FLAG) return 0;
    const upper = levels.reduce((bits, level, corner) => (level > lowest ? bits | (1 << corner) : bits), 0);
    const cornerHeights = corners.map((vertex) => heights.cells[vertex]);
    const isSaddle = upper === 0b0101 || upper === 0b1010;
    return isSaddle || Math.max(...cornerHeights) - Math.min(...cornerHeights) < MIN_CUT_STEP ? 0 : upper;
  };
  for (let y = 0; y < tilesY; y++) {
    for (let x = 0, at = y * width; x < tilesX; x++, at++) {
      const flag = flags[at];
      if (flag === flags[at + 1] && flag === flags[at + width] && flag === flags[at + width + 1]) continue;
      cuts[y * tilesX + x] = cutAt([at, at + 1, at + width + 1, at + width]);
    }
  }
  return cuts;
}

/** The ground's height at a point given in tiles. Beyond the map it is that of the nearest edge. */
export function groundHeight({ tilesX, tilesY, heights }: Relief, cuts: Uint8Array, x: number, y: number): number {
  const [tileX, tileY] = [clamp(Math.floor(x), 0, tilesX - 1), clamp(Math.floor(y), 0, tilesY - 1)];
  const [u, v] = [clamp(x - tileX, 0, 1), clamp(y - tileY, 0, 1)];
  const cut = cuts[tileY * tilesX + tileX];
  const sides = [0, 1].map(() => ({ weight: 0, sum: 0 }));
  CORNERS.forEach(([dx, dy], corner) => {
    const [alongX, alongY] = [dx ? u : 1 - u, dy ? v : 1 - v];
    const side = sides[(cut >> corner) & 1];
    side.weight += alongX * alongY;
    side.sum += alongX * alongY * heights.cells[(tileY + dy) * heights.width + tileX + dx];
  });
  const { sum, weight } = sides[sides[1].weight > sides[0].weight ? 1 : 0];
  return sum / weight;
}

/** The cell of a plane that spans the whole map, at a point given in tiles. */
export function cellNear({ tilesX, tilesY }: MapSize, grid: Grid<unknown>, x: number, y: number): [number, number] {
  return [Math.round((x / tilesX) * (grid.width - 1)), Math.round((y / tilesY) * (grid.height - 1))];
}

/** The river sample nearest to a point given in tiles. */
export function riverAt(terrain: MapSize & Pick<Terrain, 'river'>, x: number, y: number): number {
  if (!terrain.river) return 0;
  const [column, row] = cellNear(terrain, terrain.river, x, y);
  return terrain.river.cells[row * terrain.river.width + column];
}
