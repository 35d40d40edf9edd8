// Undoes PNG's filters. Each pixel is predicted from the one before it, so a row cannot be split. Four rows go side by
// side instead, each in a 32-bit lane and a pixel behind the row above it.
import { INPUT, SCRATCH_GAP } from '../layout';

const SUB = 1;
const UP = 2;
const AVERAGE = 3;
const PAETH = 4;

/** What to add to `corner` for whichever of the three lies nearest to left + above - corner. */
function paethStep(left: v128, above: v128, corner: v128): v128 {
  const down = i8x16.sub_sat_u(corner, i8x16.min_u(left, above));
  const up = i8x16.sub_sat_u(i8x16.max_u(left, above), corner);
  const goesDown = i8x16.le_u(up, i8x16.sub_sat_u(down, up));
  const goesUp = i8x16.le_u(down, i8x16.sub_sat_u(up, down));
  return i8x16.sub(v128.and(up, goesUp), v128.and(down, goesDown));
}

function averageOf(left: v128, above: v128): v128 {
  return i8x16.sub(i8x16.avgr_u(left, above), v128.and(v128.xor(left, above), i8x16.splat(1)));
}

/** Four bytes of each pixel. Sub, Up and no filter are Paeth's with zeros for the neighbours that they leave out. */
function unfilterLanes(filters: v128, finished: i32, from: i32, to: i32, rowBytes: i32, pixelBytes: i32): void {
  const isPaeth = i32x4.eq(filters, i32x4.splat(PAETH));
  const isAverage = i32x4.eq(filters, i32x4.splat(AVERAGE));
  const usesLeft = v128.or(isPaeth, i32x4.eq(filters, i32x4.splat(SUB)));
  const usesAbove = v128.or(isPaeth, i32x4.eq(filters, i32x4.splat(UP)));
  const fromStep = rowBytes + 1 - pixelBytes;
  const toStep = rowBytes + SCRATCH_GAP - pixelBytes;
  let hasStarted = i32x4(-1, 0, 0, 0);
  let left = i32x4.splat(0);
  let corner = left;
  for (let at = 0; at < rowBytes + 3 * pixelBytes; at += pixelBytes) {
    let stored = v128.load32_zero(from + at, INPUT);
    stored = v128.load32_lane(from + at + fromStep, stored, 1, INPUT);
    stored = v128.load32_lane(from + at + 2 * fromStep, stored, 2, INPUT);
    stored = v128.load32_lane(from + at + 3 * fromStep, stored, 3, INPUT);
    const above = i32x4.shuffle(v128.load32_splat(finished + at, INPUT), left, 3, 4, 5, 6);
    const average = v128.and(inline.always(averageOf(left, above)), isAverage);
    const step = inline.always(paethStep(v128.and(left, usesLeft), v128.and(above, usesAbove), corner));
    left = i8x16.add(i8x16.add(i8x16.add(v128.and(stored, hasStarted), corner), average), step);
    corner = v128.and(above, isPaeth);
    hasStarted = i32x4.shuffle(hasStarted, hasStarted, 0, 0, 1, 2);
    v128.store32_lane(to + at, left, 0, INPUT);
    v128.store32_lane(to + at + toStep, left, 1, INPUT);
    v128.store32_lane(to + at + 2 * toStep, left, 2, INPUT);
    v128.store32_lane(to + at + 3 * toStep, left, 3, INPUT);
  }
}

/**
 * The input is a finished row and `count` filtered ones, which close up as each loses the byte that names its filter.
 * At `scratch` there is room for four rows and five gaps. Gives how many rows had a filter that exists.
 */
export function unfilter(count: i32, rowBytes: i32, pixelBytes: i32, scratch: i32): i32 {
  for (let row = 0; row < count; row += 4) {
    const finished = row * rowBytes;
    const from = finished + rowBytes + row + 1;
    const rows = min(4, count - row);
    let filters = i32x4.splat(0);
    for (let lane = 0; lane < 4; lane++) {
      const filter = lane < rows ? <i32>load<u8>(from - 1 + lane * (rowBytes + 1), INPUT) : 0;
      if (filter > PAETH) return row + lane;
      filters = i32x4.shuffle(filters, i32x4.splat(filter), 1, 2, 3, 4);
    }
    const isFiltered = v128.any_true(filters);
    const to = scratch + SCRATCH_GAP;
    for (let done = 0; isFiltered && done < pixelBytes; done += 4) {
      const byte = min(done, max(0, pixelBytes - 4));
      unfilterLanes(filters, finished + byte, from + byte, to + byte, rowBytes, pixelBytes);
    }
    for (let lane = 0; lane < rows; lane++) {
      const source = isFiltered ? to + lane * (rowBytes + SCRATCH_GAP) : from + lane * (rowBytes + 1);
      memory.copy(INPUT + finished + (lane + 1) * rowBytes, INPUT + source, rowBytes);
    }
  }
  return count;
}
