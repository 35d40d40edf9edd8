// The floor and wall brushes, which work on knots: see KNOT_SPACING.
import type { Rect } from '../../asset/links';
import { cellAt, forEachCell, rectBetween, widen } from '../ground/grid';
import { caveFlag, KNOT_SPACING, ROCK_FLAG, valuesOf } from '../ground/rules';
import { GROUND_FLAG, type MapSize } from '../ground/shape';
import type { Area } from './area';
import type { TerrainDraft } from './draft';

export const WALL_HEIGHT_PER_FLAG = 1.125;

/** The tiles that the knots nearest to an area shape. The outermost knots stay rock, and are left out. */
export function caveArea({ x, y, width, height }: Rect, { tilesX, tilesY }: MapSize): Area {
  const span = (first: number, count: number, tiles: number): [number, number] => {
    const from = Math.max(1, Math.round((first + 0.5) / KNOT_SPACING));
    const to = Math.min(Math.floor(tiles / KNOT_SPACING) - 1, Math.round((first + count - 0.5) / KNOT_SPACING));
    return [(from - 1) * KNOT_SPACING, to < from ? 0 : (to - from + 2) * KNOT_SPACING];
  };
  const [[left, across], [bottom, up]] = [span(x, width, tilesX), span(y, height, tilesY)];
  return { x: left, y: bottom, width: across, height: up, shape: 'square' };
}

/** @param area From `caveArea`. */
export function carveCave(draft: TerrainDraft, area: Area, isRock: boolean): void {
  const { flags, heights } = draft.terrain;
  const wasRock = (x: number, y: number): boolean => (cellAt(flags, x, y) ?? ROCK_FLAG) >= ROCK_FLAG;
  const flipped = new Map<number, [x: number, y: number]>();
  for (let y = area.y + KNOT_SPACING; y < area.y + area.height; y += KNOT_SPACING) {
    for (let x = area.x + KNOT_SPACING; x < area.x + area.width; x += KNOT_SPACING)
      if (wasRock(x, y) !== isRock) flipped.set(y * flags.width + x, [x, y]);
  }

  // Two caves must not touch only at a corner.
  const rockAt = (x: number, y: number): boolean => (flipped.has(y * flags.width + x) ? isRock : wasRock(x, y));
  const makesChequer = ([x, y]: [number, number]): boolean =>
    [-KNOT_SPACING, KNOT_SPACING].some((dx) =>
      [-KNOT_SPACING, KNOT_SPACING].some(
        (dy) => rockAt(x + dx, y + dy) === isRock && rockAt(x + dx, y) !== isRock && rockAt(x, y + dy) !== isRock,
      ),
    );
  for (let count = Infinity; flipped.size < count;) {
    count = flipped.size;
    for (const [vertex, knot] of flipped) if (makesChequer(knot)) flipped.delete(vertex);
  }

  const setFlag = (x: number, y: number, flag: number): void => {
    const vertex = y * flags.width + x;
    draft.set(heights, x, y, heights.cells[vertex] + WALL_HEIGHT_PER_FLAG * (flag - flags.cells[vertex]));
    draft.set(flags, x, y, flag);
  };
  for (const [x, y] of flipped.values()) setFlag(x, y, isRock ? ROCK_FLAG : GROUND_FLAG);
  for (const [x, y] of flipped.values()) {
    forEachCell(widen(rectBetween(x, y, x, y), KNOT_SPACING - 1, flags), (column, row) =>
      setFlag(column, row, caveFlag(valuesOf(flags), column, row)),
    );
  }
}
