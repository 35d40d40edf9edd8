// What the ground of every real map keeps to. The brushes and a reimport of images both follow it.
import type { Rect } from '../../asset/links';
import type { Grid } from '../terrain/terrain';
import { cellAt, forEachCell, rectBetween } from './grid';
import { GROUND_FLAG, isRamp } from './shape';

/** A plane's value at a vertex, or undefined beyond the map. */
export type ValueAt = (x: number, y: number) => number | undefined;

export const valuesOf =
  (grid: Grid<Uint8Array>): ValueAt =>
  (x, y) =>
    cellAt(grid, x, y);

export const SEA_FLAG = 0;
export const ROCK_FLAG = 2 * GROUND_FLAG;
export const RAMP_STEP = GROUND_FLAG / 2;
export const TOP_FLAG = 7 * GROUND_FLAG;
/** Land stays above the sea bed, which is at 0. */
export const LOWEST_LAND = 0.1;
/** Caves are drawn on every third vertex, the knots, and the flags between them follow. */
export const KNOT_SPACING = 3;

const SIDES = [
  [1, 0],
  [-1, 0],
  [0, 1],
  [0, -1],
];

/** The rules of the surface's flags, by what breaks each. A vertex answers for the tile north-east of it. */
const FLAG_RULES: [fault: string, isBroken: (at: ValueAt, x: number, y: number) => boolean][] = [
  ...[
    [0, 0, 1, 0],
    [0, 0, 0, 1],
    [0, 0, 1, 1],
    [1, 0, 0, 1],
  ].map(([x1, y1, x2, y2]): (typeof FLAG_RULES)[number] => [
    'neighbours differ by more than one tier (16)',
    (at, x, y) => Math.abs((at(x + x1, y + y1) ?? NaN) - (at(x + x2, y + y2) ?? NaN)) > GROUND_FLAG,
  ]),
  [
    'two tiers touch only at a corner, like a chequerboard',
    (at, x, y) => {
      const [own, east] = [at(x, y) ?? 0, at(x + 1, y) ?? 0];
      return own !== east && own === at(x + 1, y + 1) && east === at(x, y + 1) && !isRamp(own) && !isRamp(east);
    },
  ],
  [
    'a ramp lacks its lower tier on one side and its upper tier on the opposite one',
    (at, x, y) => isRamp(at(x, y) ?? 0) && !SIDES.some(([dx, dy]) => climbs(at, x, y, dx, dy)),
  ],
];

/** Whether a ramp at (x, y) would lead from its lower tier to its upper one in this direction. */
function climbs(at: ValueAt, x: number, y: number, dx: number, dy: number): boolean {
  const lower = (at(x, y) ?? NaN) & -GROUND_FLAG;
  return at(x - dx, y - dy) === lower && at(x + dx, y + dy) === lower + GROUND_FLAG;
}

export const canBeRamp = (at: ValueAt, x: number, y: number): boolean =>
  SIDES.some(([dx, dy]) => climbs(at, x, y, dx, dy));

/** A rule that the flags break within one step of a vertex, and did not break there before. */
export function newFlagFault(before: ValueAt, after: ValueAt, x: number, y: number): string | undefined {
  return FLAG_RULES.find(([, isBroken]) => isBroken(after, x, y) && !isBroken(before, x, y))?.[0];
}

/** A ramp's vertices, and those neighbours that lie up or down its slope. Every such vertex is set in real maps. */
function isOnRamp(at: ValueAt, x: number, y: number): boolean {
  const own = at(x, y) ?? 0;
  return (
    isRamp(own) ||
    SIDES.some(([dx, dy]) => {
      const [next = 0, beyond = next] = [at(x + dx, y + dy), at(x + 2 * dx, y + 2 * dy)];
      return isRamp(next) && (own - next) * (beyond - next) < 0;
    })
  );
}

/** Gives the ramp mask's values around a changed flag. Real masks hold leftovers, which stay. */
export function followRamps(
  before: ValueAt,
  after: ValueAt,
  x: number,
  y: number,
  setMask: (x: number, y: number, value: number) => void,
): void {
  forEachCell(rectBetween(x - 2, y - 2, x + 2, y + 2), (column, row) => {
    if (after(column, row) === undefined) return;
    if (isOnRamp(after, column, row)) setMask(column, row, 1);
    else if (isOnRamp(before, column, row)) setMask(column, row, 0);
  });
}

/** The flag that the knots around a vertex give it. Knots beyond the map are rock. */
export function caveFlag(at: ValueAt, x: number, y: number): number {
  const [a, b] = [x % KNOT_SPACING, y % KNOT_SPACING];
  const rock = (right: number, up: number): number =>
    Number((at(x - a + right * KNOT_SPACING, y - b + up * KNOT_SPACING) ?? ROCK_FLAG) >= ROCK_FLAG);
  const [restA, restB] = [KNOT_SPACING - a, KNOT_SPACING - b];
  const share = rock(0, 0) * restA * restB + rock(1, 0) * a * restB + rock(0, 1) * restA * b + rock(1, 1) * a * b;
  return GROUND_FLAG + Math.floor((GROUND_FLAG * share) / KNOT_SPACING ** 2);
}

const BED_DEPTH = 0.4;
const RIM_DEPTH = 0.2;
/** Below half coverage a sample is the soft edge of a river, not its bed. */
const BED_COVERAGE = 128;

/** How far a carved river lowers a vertex. Vertex (x, y) has the sample (2x, 2y). */
export function carvedDepth(river: ValueAt, x: number, y: number): number {
  const isBed = (column: number, row: number): boolean => (river(2 * column, 2 * row) ?? 0) >= BED_COVERAGE;
  if (isBed(x, y)) return BED_DEPTH;
  return SIDES.some(([dx, dy]) => isBed(x + dx, y + dy)) ? RIM_DEPTH : 0;
}

/** Whether the vertex is a corner of a tile with river on it, where a liquid's layer is 255. */
export function isWet(river: ValueAt, x: number, y: number): boolean {
  for (let row = 2 * y - 2; row <= 2 * y + 2; row++)
    for (let column = 2 * x - 2; column <= 2 * x + 2; column++) if (river(column, row)) return true;
  return false;
}

/** The vertices for which `isWet` reads this sample. */
export function verticesOfSample(x: number, y: number): Rect {
  return rectBetween((x - 1) >> 1, (y - 1) >> 1, (x + 2) >> 1, (y + 2) >> 1);
}

const tileHref = (name: string): string => `/MapObjects/_(AdvMapTile)/${name}.xdb#xpointer(/AdvMapTile)`;

/** The game's own, which a map may name whether or not the game's data is at hand. */
export const STOCK_TILES = {
  surface: tileHref('Grass/Grass'),
  underground: tileHref('SubTerrain/SubTerrain'),
  water: tileHref('Water/Water'),
  bog: tileHref('Water/Bog'),
  lava: tileHref('Water/LavaFlow'),
};

/** Equal for two references to one document, whatever their letter case, leading slash or fragment. */
export const documentKey = (href: string): string => href.split('#')[0].replace(/^\//, '').toLowerCase();
