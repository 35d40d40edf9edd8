// BC1 blocks, and the colour half of BC3 blocks.
import { BEST_ENDS, BEST_HAS_FOUR, searchEndpoints } from './bc1Fit';
import { flatBlock, flatErrors, flatSteps } from './bc1Flat';
import { COLOUR, findAxis, findLine, loadTexels, MEAN, negatedSteps, TEXELS, toPairs } from './bc1Group';
import { addBlockError, startRow } from './compare';
import { all, squares, storeTransposed } from './lanes';

/** The final endpoints as two i16x8 colours, each texel's steps from the first, and each block's error by channel. */
const END_BYTES = memory.data(2 * 48, 16);
const STEPS = memory.data(8 * 16, 16);
const ERRORS = memory.data(4 * 16, 16);

function to565(end: usize): v128 {
  const red = i16x8.shl(i16x8.shr_u(v128.load(end), 3), 11);
  const green = i16x8.shl(i16x8.shr_u(v128.load(end, 16), 2), 5);
  return i32x4.shr_u(v128.or(v128.or(red, green), i16x8.shr_u(v128.load(end, 32), 3)), 16);
}

/** Two bits for each texel of two rows. */
function packSteps(steps: usize): v128 {
  const upper = v128.or(v128.load(steps), i16x8.shl(v128.load(steps, 16), 2));
  const lower = v128.or(v128.load(steps, 32), i16x8.shl(v128.load(steps, 48), 2));
  return i32x4.dot_i16x8_s(v128.or(upper, i16x8.shl(lower, 8)), i32x4.splat(0x100001));
}

function writeBlocks(out: usize, blockBytes: usize): void {
  const hasFour = v128.load(BEST_HAS_FOUR);
  findLine(BEST_ENDS, hasFour);
  for (let pair: usize = 0; pair < 8; pair++)
    v128.store(STEPS + 16 * pair, i16x8.neg(negatedSteps(TEXELS + COLOUR * pair)));
  for (let channel: usize = 0; channel < COLOUR; channel += 16) {
    const mean = v128.load(MEAN + channel);
    v128.store(END_BYTES + channel, toPairs(f32x4.add(v128.load(BEST_ENDS + channel), mean)));
    v128.store(END_BYTES + channel, toPairs(f32x4.add(v128.load(BEST_ENDS + channel, COLOUR), mean)), COLOUR);
  }
  let places = v128.or(packSteps(STEPS), i32x4.shl(packSteps(STEPS + 64), 16));
  // The order of the endpoints tells the mode. Equal ones leave every texel at place 0, which is right in both.
  const first = to565(END_BYTES);
  const second = to565(END_BYTES + COLOUR);
  const swaps = v128.bitselect(i32x4.lt_s(first, second), i32x4.gt_s(first, second), hasFour);
  const ends = v128.bitselect(v128.or(second, i32x4.shl(first, 16)), v128.or(first, i32x4.shl(second, 16)), swaps);
  places = v128.bitselect(i32x4.sub(v128.or(hasFour, i32x4.splat(0xaaaaaaaa)), places), places, swaps);
  // Places 0, 1, 2, 3 have the indices 0, 2, 3, 1, and places 0, 1, 2 of three colours have 0, 2, 1.
  const low = v128.and(places, i32x4.splat(0x55555555));
  const high = v128.and(i32x4.shr_u(places, 1), i32x4.splat(0x55555555));
  const indices = v128.or(high, i32x4.shl(v128.xor(low, v128.and(high, hasFour)), 1));
  const left = i32x4.shuffle(ends, indices, 0, 4, 1, 5);
  const right = i32x4.shuffle(ends, indices, 2, 6, 3, 7);
  v128.store64_lane(out, left, 0);
  v128.store64_lane(out + blockBytes, left, 1);
  v128.store64_lane(out + 2 * blockBytes, right, 0);
  v128.store64_lane(out + 3 * blockBytes, right, 1);
}

/** The exact error of what writeBlocks wrote, in the `width` x `rows` texels that are not padding.
 * Rounding (x - 1) / 3 and (x - 1) / 2 to the nearest rounds them down. */
function measureBlocks(width: i32, rows: i32): void {
  const limit = i16x8.splat(<i16>min(width, 16));
  const evenInside = i16x8.lt_s(i16x8(0, 2, 4, 6, 8, 10, 12, 14), limit);
  const oddInside = i16x8.lt_s(i16x8(1, 3, 5, 7, 9, 11, 13, 15), limit);
  const hasFour = v128.load(BEST_HAS_FOUR);
  const stepCount = i16x8.sub(i16x8.splat(2), hasFour);
  const perStep = v128.bitselect(i16x8.splat(10923), i16x8.splat(16384), hasFour);
  for (let channel: usize = 0; channel < COLOUR; channel += 16) {
    let errors = all(0);
    const first = v128.load(END_BYTES + channel);
    const span = i16x8.sub(v128.load(END_BYTES + channel, COLOUR), first);
    const start = i16x8.sub(i16x8.mul(first, stepCount), i16x8.splat(1));
    for (let row = 0, steps = STEPS, texels = TEXELS + channel; row < rows; row++, steps += 32, texels += 2 * COLOUR) {
      const even = i16x8.q15mulr_sat_s(i16x8.add(start, i16x8.mul(span, v128.load(steps))), perStep);
      const odd = i16x8.q15mulr_sat_s(i16x8.add(start, i16x8.mul(span, v128.load(steps, 16))), perStep);
      errors = i32x4.add(errors, squares(v128.and(i16x8.sub(even, v128.load(texels)), evenInside)));
      errors = i32x4.add(errors, squares(v128.and(i16x8.sub(odd, v128.load(texels, COLOUR)), oddInside)));
    }
    v128.store(ERRORS + channel, errors);
  }
  storeTransposed(ERRORS, 16, v128.load(ERRORS), v128.load(ERRORS, 16), v128.load(ERRORS, 32), all(0));
}

/**
 * Writes 8 bytes every `blockBytes`: 8 for BC1, or 16 for the colour of BC3, which has no three-colour mode. Reads and
 * writes up to three blocks past the last. It sets the errors of `width` x `rows` texels, as compareRow does.
 */
export function encodeBc1Row(
  strip: usize,
  stride: usize,
  blockCount: i32,
  out: usize,
  blockBytes: usize,
  isBest: bool,
  width: i32,
  rows: i32,
): void {
  const allowsHalves = blockBytes === 8;
  startRow();
  for (let first = 0; first < blockCount; first += 4, strip += 64, out += 4 * blockBytes) {
    loadTexels(strip, stride);
    const spread = findAxis();
    const flatLanes = i32x4.bitmask(f32x4.eq(spread, all(0)));
    if (flatLanes !== 15) {
      searchEndpoints(spread, allowsHalves, isBest);
      writeBlocks(out, blockBytes);
      if (rows > 0) measureBlocks(width - 4 * first, rows);
    }
    for (let lanes = flatLanes; lanes !== 0; lanes &= lanes - 1) {
      const lane = <usize>ctz(lanes);
      const colour = load<i32>(strip + 16 * lane);
      const steps = flatSteps(colour, allowsHalves);
      store<u64>(out + lane * blockBytes, flatBlock(steps, colour));
      v128.store(
        ERRORS + 16 * lane,
        i32x4.mul(flatErrors(steps, colour), i32x4.splat(rows * min(4, width - 4 * (first + <i32>lane)))),
      );
    }
    for (let lane = 0; rows > 0 && lane < min(4, blockCount - first); lane++)
      addBlockError(first + lane, f32x4.convert_i32x4_s(v128.load(ERRORS + 16 * lane)));
  }
}
