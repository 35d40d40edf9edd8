// The modes of ETC1: each half of the block has one base colour, and a table of four brightness steps from it.
import { MODIFIERS } from '../../blocks/etc2Tables';
import {
  bestError,
  brightened,
  clampLanes,
  HALF,
  halfError,
  HALVES,
  indicesOf,
  keep,
  packLevels,
  rounded,
  toLevels,
  weighedSums,
  widenLevels,
} from './etc2Block';
import { packColour, spreadColour, squares, sumEach, sumLanes } from './lanes';

/** By table: its four steps as an i32x4, then three times its small and its large step as i16x8. */
const TABLES = memory.data(8 * 48, 16);
for (let table = 0; table < 8; table++) {
  const small = MODIFIERS[2 * table];
  const large = MODIFIERS[2 * table + 1];
  v128.store(TABLES + 48 * table, i32x4(small, large, -small, -large));
  v128.store(TABLES + 48 * table, i16x8.splat(<i16>(3 * small)), 16);
  v128.store(TABLES + 48 * table, i16x8.splat(<i16>(3 * large)), 32);
}

function tableError(brightness: v128, table: usize): v128 {
  const toSmall = i16x8.abs(i16x8.sub(brightness, v128.load(TABLES + 48 * table, 16)));
  return squares(i16x8.min_s(toSmall, i16x8.abs(i16x8.sub(brightness, v128.load(TABLES + 48 * table, 32)))));
}

/**
 * Three times a half's error, shifted left past the 3 bits of its best table. It leaves out clamping, which can only
 * lower the error, and so a texel's brightness alone decides its step.
 */
function score(half: usize, levels: v128, bits: i32): i32 {
  const base = widenLevels(levels, bits);
  const red = i16x8.sub(v128.load(half), i16x8.shuffle(base, base, 0, 0, 0, 0, 0, 0, 0, 0));
  const green = i16x8.sub(v128.load(half, 16), i16x8.shuffle(base, base, 2, 2, 2, 2, 2, 2, 2, 2));
  const blue = i16x8.sub(v128.load(half, 32), i16x8.shuffle(base, base, 4, 4, 4, 4, 4, 4, 4, 4));
  const hueError = sumLanes(
    i32x4.add(
      squares(i16x8.sub(red, green)),
      i32x4.add(squares(i16x8.sub(green, blue)), squares(i16x8.sub(blue, red))),
    ),
  );
  const light = i16x8.abs(i16x8.add(red, i16x8.add(green, blue)));
  const fine = sumEach(tableError(light, 0), tableError(light, 1), tableError(light, 2), tableError(light, 3));
  const coarse = sumEach(tableError(light, 4), tableError(light, 5), tableError(light, 6), tableError(light, 7));
  let best = i32x4.min_s(
    v128.or(i32x4.shl(fine, 3), i32x4(0, 1, 2, 3)),
    v128.or(i32x4.shl(coarse, 3), i32x4(4, 5, 6, 7)),
  );
  best = i32x4.min_s(best, i32x4.shuffle(best, best, 2, 3, 0, 1));
  return (hueError << 3) + min(i32x4.extract_lane(best, 0), i32x4.extract_lane(best, 1));
}

/** The packed levels that the last searchBase found. */
let foundLevels = 0;

/**
 * The best base has the half's mean hue, but not always its mean brightness. So this walks the storable colours that
 * lie nearest to the grey line through the mean: each place on the walk raises one channel by one level, in turn.
 */
function searchBase(half: usize, bits: i32, radius: i32, lowest: v128, highest: v128): i32 {
  const sums = weighedSums(half, i16x8.splat(1));
  const ideal = toLevels(f32x4.mul(f32x4.convert_i32x4_s(sums), f32x4.splat(0.125)), bits);
  const nearest = rounded(ideal);
  const rest = f32x4.sub(ideal, f32x4.convert_i32x4_s(nearest));
  const ahead = i32x4.add(
    f32x4.gt(rest, f32x4.shuffle(rest, rest, 1, 2, 0, 3)),
    f32x4.ge(rest, f32x4.shuffle(rest, rest, 2, 0, 1, 3)),
  );
  // A lane's turn is 2 when it is the nearest to its next level, and 0 when it is the farthest.
  const turns = i32x4.neg(ahead);

  // Skewed texels are best served from somewhere between their mean and the middle of their range.
  const lights = v128.load(half, 48);
  let ends = i16x8.min_s(
    i16x8.shuffle(lights, i16x8.neg(lights), 0, 1, 2, 3, 8, 9, 10, 11),
    i16x8.shuffle(lights, i16x8.neg(lights), 4, 5, 6, 7, 12, 13, 14, 15),
  );
  ends = i16x8.min_s(ends, i64x2.shr_u(ends, 32));
  ends = i16x8.min_s(ends, i64x2.shr_u(ends, 16));
  const skew = 4 * (<i32>i16x8.extract_lane_s(ends, 0) - i16x8.extract_lane_s(ends, 4)) - i32x4.extract_lane(sums, 3);
  const middle = ((skew << bits) + 1024) >> 11;

  let best = i32.MAX_VALUE;
  const stride = radius > 1 ? 1 : 1 + (abs(middle) + 2) / 5;
  for (let place = min(0, middle) - radius; place <= max(0, middle) + radius; place += stride) {
    // (turn + place) / 3, rounded down: the 300 keeps it positive, and 21846 is 65536 / 3.
    const raises = i32x4.shr_s(i32x4.dot_i16x8_s(i32x4.add(turns, i32x4.splat(place + 300)), i32x4.splat(21846)), 16);
    const levels = i32x4.min_s(i32x4.max_s(i32x4.add(nearest, i32x4.sub(raises, i32x4.splat(100))), lowest), highest);
    const found = score(half, levels, bits);
    if (found >= best) continue;
    best = found;
    foundLevels = packColour(levels) & 0xffffff;
  }
  return best;
}

function halfPalette(levels: i32, bits: i32, table: i32): v128 {
  return brightened(i32x4.splat(packLevels(spreadColour(levels), bits)), v128.load(TABLES + 48 * table));
}

/** The first four bytes of a block, from the packed levels and the table of each half. */
export function halvesHeader(bits: i32, first: i32, second: i32, firstTable: i32, secondTable: i32, flip: i32): i32 {
  const colours = bits === 4 ? (first << 4) | second : (first << 3) | (((second | 0x808080) - first) & 0x070707);
  return bswap<i32>(colours) | (firstTable << 5) | (secondTable << 2) | (bits === 5 ? 2 : 0) | flip;
}

/** The true error, shifted like a score. A larger table may win after all, where its steps clamp. */
function chooseTable(half: usize, levels: i32, bits: i32, table: i32): i32 {
  const error = (halfError(half, halfPalette(levels, bits, table)) << 3) | table;
  return table < 3 || table === 7
    ? error
    : min(error, (halfError(half, halfPalette(levels, bits, table + 1)) << 3) | (table + 1));
}

/** A score is 24 times an error, and clamping seldom takes away much of it. */
function isPromising(scores: i32): bool {
  return scores / 25 < bestError;
}

function tryBases(flip: i32, bits: i32, first: i32, firstScore: i32, second: i32, secondScore: i32): void {
  if (!isPromising(firstScore + secondScore)) return;
  const half = HALVES + 2 * HALF * flip;
  const a = chooseTable(half, first, bits, firstScore & 7);
  const b = chooseTable(half + HALF, second, bits, secondScore & 7);
  const error = (a >> 3) + (b >> 3);
  if (error >= bestError) return;
  const inSecond = flip ? 0xcccccccc : 0xff00ff00;
  const indices =
    (indicesOf(halfPalette(first, bits, a & 7)) & ~inSecond) | (indicesOf(halfPalette(second, bits, b & 7)) & inSecond);
  keep(error, halvesHeader(bits, first, second, a & 7, b & 7, flip), indices);
}

function searchAnyBase(half: usize, bits: i32, radius: i32): i32 {
  return searchBase(half, bits, radius, i32x4.splat(0), i32x4.splat((1 << bits) - 1));
}

/** Searches from `below` levels under the other half's base to 7 levels above that. */
function searchBaseNear(half: usize, radius: i32, other: i32, below: i32): i32 {
  const lowest = i32x4.sub(spreadColour(other), i32x4.splat(below));
  return searchBase(half, 5, radius, clampLanes(lowest, 31), clampLanes(i32x4.add(lowest, i32x4.splat(7)), 31));
}

export function tryHalves(flip: i32, isBest: bool): void {
  const radius = isBest ? 4 : 1;
  const half = HALVES + 2 * HALF * flip;
  const firstScore = searchAnyBase(half, 5, radius);
  const first = foundLevels;
  const secondScore = searchAnyBase(half + HALF, 5, radius);
  const second = foundLevels;
  // The differential mode holds a second base from 4 levels below the first to 3 above it.
  const isNear = ((((second | 0x808080) - first + 0x040404) ^ 0x808080) & 0xf8f8f8) === 0;
  if (isNear) {
    tryBases(flip, 5, first, firstScore, second, secondScore);
    if (!isBest) return;
  } else {
    if (!isPromising(firstScore + secondScore)) return;
    const movedSecond = searchBaseNear(half + HALF, radius, first, 4);
    tryBases(flip, 5, first, firstScore, foundLevels, movedSecond);
    if (isBest) {
      const movedFirst = searchBaseNear(half, radius, second, 3);
      tryBases(flip, 5, foundLevels, movedFirst, second, secondScore);
    }
  }
  const coarseScore = searchAnyBase(half, 4, radius);
  const coarse = foundLevels;
  const otherScore = searchAnyBase(half + HALF, 4, radius);
  tryBases(flip, 4, coarse, coarseScore, foundLevels, otherScore);
}
