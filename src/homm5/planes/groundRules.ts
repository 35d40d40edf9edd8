// What follows from an edit in the planes that the user did not paint. Each rule changes `edited` in place.
import type { Grid } from '../terrain/terrain';
import { GROUND_FLAG, isRamp } from '../ground/shape';

const SEA = 0;

const BED_DEPTH = 0.4;
const RIM_DEPTH = 0.2;
/** Below half coverage a sample is the soft edge of a river, not its bed. */
const BED_COVERAGE = 128;

const DIRECTIONS = [
  [1, 0],
  [-1, 0],
  [0, 1],
  [0, -1],
];

export interface Ground {
  heights: Grid<Float32Array>;
  flags: Grid<Uint8Array>;
  river: Grid<Uint8Array>;
}

function cellAt({ width, height, cells }: Grid<Uint8Array>, x: number, y: number): number | undefined {
  return x >= 0 && y >= 0 && x < width && y < height ? cells[y * width + x] : undefined;
}

function forEachVertex({ width, height }: Grid<unknown>, visit: (x: number, y: number, vertex: number) => void): void {
  for (let y = 0; y < height; y++) for (let x = 0; x < width; x++) visit(x, y, y * width + x);
}

/** Ground that is lowered to 0 becomes sea, and sea that is raised becomes ground, unless its flag was painted too. */
export function followShoreline(original: Ground, edited: Ground): void {
  forEachVertex(original.flags, (_x, _y, vertex) => {
    const [before, after] = [original.heights.cells[vertex], edited.heights.cells[vertex]];
    const flag = original.flags.cells[vertex];
    if (edited.flags.cells[vertex] !== flag) return;
    if (before > 0 && after <= 0) edited.flags.cells[vertex] = SEA;
    else if (before <= 0 && after > 0 && flag === SEA) edited.flags.cells[vertex] = GROUND_FLAG;
  });
}

/** A ramp's vertices, and those neighbours that lie up or down its slope. Every such vertex is set in real maps. */
function isOnRamp(flags: Grid<Uint8Array>, x: number, y: number): boolean {
  const own = flags.cells[y * flags.width + x];
  return (
    isRamp(own) ||
    DIRECTIONS.some(([right, up]) => {
      const [next, beyond] = [cellAt(flags, x + right, y + up), cellAt(flags, x + 2 * right, y + 2 * up)];
      return next !== undefined && beyond !== undefined && isRamp(next) && (own - next) * (beyond - next) < 0;
    })
  );
}

/** Changes the mask only where the edit changes what it should be: real masks hold leftovers, which stay. */
export function followRamps(original: Ground, edited: Ground, mask: Grid<Uint8Array>): void {
  forEachVertex(mask, (x, y, vertex) => {
    const isSet = isOnRamp(edited.flags, x, y);
    if (isSet !== isOnRamp(original.flags, x, y)) mask.cells[vertex] = Number(isSet);
  });
}

/** Sinks the bed and the rim of river that was painted where there was none. Vertex (x, y) has the sample (2x, 2y). */
export function sinkNewRiver(original: Ground, edited: Ground): void {
  const coverage = ({ river }: Ground, x: number, y: number): number => cellAt(river, 2 * x, 2 * y) ?? 0;
  const isOldBed = (x: number, y: number): boolean => coverage(original, x, y) >= BED_COVERAGE;
  const isNewBed = (x: number, y: number): boolean =>
    coverage(original, x, y) === 0 && coverage(edited, x, y) >= BED_COVERAGE;

  forEachVertex(original.heights, (x, y, vertex) => {
    const height = original.heights.cells[vertex];
    if (coverage(original, x, y) > 0 || edited.heights.cells[vertex] !== height || edited.flags.cells[vertex] === SEA)
      return;
    const borders = (isBed: typeof isOldBed): boolean => DIRECTIONS.some(([right, up]) => isBed(x + right, y + up));
    const depth = isNewBed(x, y) ? BED_DEPTH : borders(isNewBed) ? RIM_DEPTH : 0;
    // The rim of an earlier river is part of the way down already.
    if (depth > 0) edited.heights.cells[vertex] = height - depth + (borders(isOldBed) ? RIM_DEPTH : 0);
  });
}
