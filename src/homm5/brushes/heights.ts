// The brushes that shape the ground.
import { cellAt, forEachCell, rectBetween } from '../ground/grid';
import {
  canBeRamp,
  followRamps,
  LOWEST_LAND,
  newFlagFault,
  RAMP_STEP,
  SEA_FLAG,
  TOP_FLAG,
  type ValueAt,
  valuesOf,
} from '../ground/rules';
import { GROUND_FLAG, isRamp } from '../ground/shape';
import { type Area, cornersIn, falloff } from './area';
import { WALL_HEIGHT_PER_FLAG } from './caves';
import type { TerrainDraft } from './draft';

export type TierTool = 'raise' | 'lower' | 'plateau' | 'ramp';

export interface Level {
  flag: number;
  height: number;
}

const TIER_HEIGHT = 2;
/** World units that one stamp at full strength adds or takes. */
const BULK_HEIGHT = 0.5;

/** Land on the surface stays above the sea bed, and the sea bed stays where it is. */
export function setLandHeight(draft: TerrainDraft, x: number, y: number, height: number): void {
  const { floor, flags, heights } = draft.terrain;
  if (floor === 'underground') return draft.set(heights, x, y, height);
  if (cellAt(flags, x, y) !== SEA_FLAG) draft.set(heights, x, y, Math.max(height, LOWEST_LAND));
}

/** @param strength Negative to dig. */
export function bulk(draft: TerrainDraft, area: Area, strength: number): void {
  const { heights } = draft.terrain;
  for (const [x, y] of cornersIn(area, draft.terrain))
    setLandHeight(draft, x, y, heights.cells[y * heights.width + x] + strength * BULK_HEIGHT * falloff(area, x, y, 1));
}

/** Cuts and cave walls keep their height. */
export function smooth(draft: TerrainDraft, area: Area, strength: number): void {
  const { floor, flags, heights } = draft.terrain;
  const smoothed = cornersIn(area, draft.terrain).map(([x, y]) => {
    const [flag, height] = [flags.cells[y * flags.width + x], heights.cells[y * flags.width + x]];
    let [sum, count] = [0, 0];
    forEachCell(rectBetween(x - 1, y - 1, x + 1, y + 1), (column, row) => {
      const step = (cellAt(flags, column, row) ?? Infinity) - flag;
      if (Math.abs(step) >= GROUND_FLAG) return;
      sum += heights.cells[row * flags.width + column] - (floor === 'underground' ? WALL_HEIGHT_PER_FLAG * step : 0);
      count++;
    });
    return [x, y, height + (sum / count - height) * strength * falloff(area, x, y, 1)];
  });
  for (const [x, y, height] of smoothed) setLandHeight(draft, x, y, height);
}

/** What a vertex becomes under a stroke that began at `start`, if it changes. */
function nextLevel(tool: TierTool, start: Level, { flag, height }: Level, isAtCut: () => boolean): Level | undefined {
  if (tool === 'plateau') return isRamp(start.flag) ? undefined : start;
  if (flag !== (start.flag & -GROUND_FLAG)) return undefined;
  if (tool === 'ramp') return isAtCut() ? { flag: flag + RAMP_STEP, height: height + TIER_HEIGHT / 2 } : undefined;
  if (tool === 'raise') return flag < TOP_FLAG ? { flag: flag + GROUND_FLAG, height: height + TIER_HEIGHT } : undefined;
  return flag > SEA_FLAG ? { flag: flag - GROUND_FLAG, height: height - TIER_HEIGHT } : undefined;
}

/** Moves vertices to another tier, except where that would break a rule of the flags. */
export function stepTiers(draft: TerrainDraft, area: Area, tool: TierTool, start: Level): void {
  const { flags, heights, rampMask } = draft.terrain;
  const { width } = flags;
  const before = valuesOf(flags);
  const planned = new Map<number, Level & { x: number; y: number }>();
  for (const [x, y] of cornersIn(area, draft.terrain)) {
    const level = { flag: flags.cells[y * width + x], height: heights.cells[y * width + x] };
    const next = nextLevel(tool, start, level, () => canBeRamp(before, x, y));
    if (next) planned.set(y * width + x, { ...next, x, y });
  }

  const after: ValueAt = (x, y) => (x >= 0 && x < width ? planned.get(y * width + x)?.flag : undefined) ?? before(x, y);
  const forEachNear = (x: number, y: number, visit: (x: number, y: number) => void): void =>
    forEachCell(rectBetween(Math.max(0, x - 1), Math.max(0, y - 1), Math.min(width - 1, x + 1), y + 1), visit);
  // Giving a vertex back may break a rule beside it, so its neighbours are looked at again.
  const unchecked = new Set<number>();
  const recheck = (x: number, y: number): void =>
    forEachNear(x, y, (column, row) => unchecked.add(row * width + column));
  for (const { x, y } of planned.values()) recheck(x, y);
  for (const vertex of unchecked) {
    unchecked.delete(vertex);
    const [x, y] = [vertex % width, Math.floor(vertex / width)];
    if (!newFlagFault(before, after, x, y)) continue;
    forEachNear(x, y, (column, row) => planned.delete(row * width + column) && recheck(column, row));
  }

  for (const { x, y, flag } of planned.values())
    if (flag !== before(x, y)) followRamps(before, after, x, y, (...place) => draft.set(rampMask, ...place));
  for (const { x, y, flag, height } of planned.values()) {
    draft.set(flags, x, y, flag);
    draft.set(heights, x, y, flag === SEA_FLAG ? 0 : Math.max(height, LOWEST_LAND));
  }
}
