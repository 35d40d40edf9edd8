// What follows from an edit in the planes that the user did not paint. Each rule changes `edited` in place.
import { cellAt, filledGrid, forEachCell, rectBetween, wholeOf, widen } from '../ground/grid';
import { layerLook } from '../ground/look';
import {
  carvedDepth,
  caveFlag,
  followRamps,
  KNOT_SPACING,
  LOWEST_LAND,
  newFlagFault,
  RAMP_STEP,
  SEA_FLAG,
  STOCK_TILES,
  type ValueAt,
  valuesOf,
  verticesOfSample,
} from '../ground/rules';
import { GROUND_FLAG } from '../ground/shape';
import type { Floor, Grid, TerrainLayer } from '../terrain/terrain';

export interface Ground {
  heights: Grid<Float32Array>;
  flags: Grid<Uint8Array>;
  river: Grid<Uint8Array>;
}

function forEachChange(before: Grid<Uint8Array>, after: Grid<Uint8Array>, visit: (x: number, y: number) => void): void {
  forEachCell(wholeOf(before), (x, y) => cellAt(before, x, y) !== cellAt(after, x, y) && visit(x, y));
}

/** Sea lies at height 0 and land above it. Whichever of a vertex's height and flag was not painted follows the other. */
export function followShoreline(original: Ground, { heights, flags }: Ground): void {
  original.flags.cells.forEach((flag, vertex) => {
    const [before, after, painted] = [original.heights.cells[vertex], heights.cells[vertex], flags.cells[vertex]];
    if (painted === flag) {
      if (before > 0 && after <= 0) flags.cells[vertex] = SEA_FLAG;
      else if (before <= 0 && after > 0 && flag === SEA_FLAG) flags.cells[vertex] = GROUND_FLAG;
    } else if (after === before && (painted === SEA_FLAG || after <= 0)) {
      heights.cells[vertex] = painted / RAMP_STEP;
    }
  });
}

export function followFlags(before: Grid<Uint8Array>, after: Grid<Uint8Array>, mask: Grid<Uint8Array>): void {
  const setMask = (x: number, y: number, value: number): void => void (mask.cells[y * mask.width + x] = value);
  forEachChange(before, after, (x, y) => followRamps(valuesOf(before), valuesOf(after), x, y, setMask));
}

/** Sinks the bed and the rim of river that was painted where there was none. */
export function sinkNewRiver(original: Ground, edited: Ground, floor: Floor): void {
  const before = valuesOf(original.river);
  const after: ValueAt = (x, y) => before(x, y) || cellAt(edited.river, x, y);
  forEachCell(wholeOf(original.heights), (x, y) => {
    const vertex = y * original.heights.width + x;
    const height = original.heights.cells[vertex];
    if (before(2 * x, 2 * y) || edited.heights.cells[vertex] !== height || edited.flags.cells[vertex] === SEA_FLAG)
      return;
    const depth = carvedDepth(after, x, y) - carvedDepth(before, x, y);
    if (depth > 0)
      edited.heights.cells[vertex] = Math.max(height - depth, floor === 'surface' ? LOWEST_LAND : -Infinity);
  });
}

/** New river gets a liquid at the corners of its tiles: the one that is strongest there, else the map's first, else water. */
export function followRiver(original: Ground, { river, flags }: Ground, layers: TerrainLayer[]): void {
  const liquids = layers.filter((layer) => layerLook(layer).liquid);
  forEachChange(original.river, river, (sampleX, sampleY) => {
    if (cellAt(original.river, sampleX, sampleY)) return;
    if (liquids.length === 0) {
      liquids.push({ path: STOCK_TILES.water, weights: filledGrid(flags.width, flags.height, 0) });
      layers.push(liquids[0]);
    }
    forEachCell(widen(verticesOfSample(sampleX, sampleY), 0, flags), (x, y) => {
      const vertex = y * flags.width + x;
      const strongest = liquids.reduce((best, layer) =>
        layer.weights.cells[vertex] > best.weights.cells[vertex] ? layer : best,
      );
      strongest.weights.cells[vertex] = 255;
    });
  });
}

/** The first changed vertex at which the edit breaks a rule that the original kept, and how. */
export function findFlagFault(
  original: Ground,
  edited: Ground,
  floor: Floor,
): { vertex: number; fault: string } | undefined {
  const [before, after] = [valuesOf(original.flags), valuesOf(edited.flags)];
  const caveFault = (x: number, y: number): string | undefined =>
    after(x, y) !== caveFlag(after, x, y) && before(x, y) === caveFlag(before, x, y)
      ? `a cave wall no longer follows from the vertices whose x and y are multiples of ${KNOT_SPACING}`
      : undefined;
  const seaFault = ({ flags, heights }: Ground, vertex: number): boolean =>
    flags.cells[vertex] === SEA_FLAG ? heights.cells[vertex] !== 0 : heights.cells[vertex] <= 0;

  const { width, cells } = edited.flags;
  for (let vertex = 0; vertex < cells.length; vertex++) {
    if (floor === 'surface' && seaFault(edited, vertex) && !seaFault(original, vertex))
      return { vertex, fault: 'sea is not at height 0, or land is not above it' };
    if (cells[vertex] === original.flags.cells[vertex]) continue;
    const [x, y] = [vertex % width, Math.floor(vertex / width)];
    let fault: string | undefined;
    forEachCell(
      widen(rectBetween(x, y, x, y), floor === 'surface' ? 1 : KNOT_SPACING - 1, edited.flags),
      (column, row) => {
        fault ??= floor === 'surface' ? newFlagFault(before, after, column, row) : caveFault(column, row);
      },
    );
    if (fault) return { vertex, fault };
  }
  return undefined;
}
