import { DISTANCES, MODIFIERS } from '../../blocks/etc2Tables';
import {
  bestBlock,
  bestError,
  clampLanes,
  HALF,
  HALVES,
  keep,
  loadBlock,
  rounded,
  toLevels,
  widenLevels,
} from './etc2Block';
import { halvesHeader, tryHalves } from './etc2Halves';
import { tryPairs, tryT } from './etc2Pairs';
import { tryPlanar } from './etc2Planar';
import { packColour, spreadColour, sumLanes } from './lanes';

/** Below this error, the 4-bit colours of the T and H modes seldom win. */
const MIN_ERROR_FOR_PAIRS = 500;

/** The error of one texel with what the last flatLevels found. */
let flatError = 0;

/** The packed levels that come nearest to a colour once `step` is added to them and the sums are clamped. */
function flatLevels(colour: i32, bits: i32, step: i32): i32 {
  const target = spreadColour(colour);
  const nearest = rounded(toLevels(f32x4.convert_i32x4_s(i32x4.sub(target, i32x4.splat(step))), bits));
  let best = i32x4.splat(i32.MAX_VALUE);
  for (let shift = -1; shift <= 1; shift++) {
    const levels = clampLanes(i32x4.add(nearest, i32x4.splat(shift)), (1 << bits) - 1);
    const difference = i32x4.sub(clampLanes(i32x4.add(widenLevels(levels, bits), i32x4.splat(step)), 255), target);
    best = i32x4.min_s(best, v128.or(i32x4.shl(i32x4.mul(difference, difference), 8), levels));
  }
  best = i32x4.replace_lane(best, 3, 0);
  flatError = sumLanes(i32x4.shr_u(best, 8));
  return packColour(v128.and(best, i32x4.splat(255)));
}

/** Tries every way in which a block can be one colour. */
function searchFlat(colour: i32): void {
  tryPlanar(true);
  for (let choice = 0; choice < 64 && bestError > 0; choice++) {
    const index = choice & 3;
    const table = (choice >> 2) & 7;
    const bits = 5 - (choice >> 5);
    const levels = flatLevels(colour, bits, MODIFIERS[2 * table + (index & 1)] * (index & 2 ? -1 : 1));
    const indices = (index & 1 ? 0xffff : 0) | (index & 2 ? 0xffff0000 : 0);
    if (16 * flatError < bestError) keep(16 * flatError, halvesHeader(bits, levels, levels, table, table, 0), indices);
  }
  for (let choice = -8; choice <= 8 && bestError > 0; choice++) {
    const distanceIndex = max(0, abs(choice) - 1);
    const levels = flatLevels(colour, 4, choice === 0 ? 0 : DISTANCES[distanceIndex] * (choice < 0 ? -1 : 1));
    if (16 * flatError < bestError) tryT(levels, levels, distanceIndex);
  }
}

/** The block's packed colour, or -1 if it has several. */
function flatColour(block: usize, stride: usize): i32 {
  const first = v128.load32_splat(block);
  let changes = i32x4.splat(0);
  for (let row = block; row < block + 4 * stride; row += stride)
    changes = v128.or(changes, v128.xor(v128.load(row), first));
  return v128.any_true(i32x4.shl(changes, 8)) ? -1 : load<i32>(block) & 0xffffff;
}

/** Text and line art, where clamped T and H colours can be exact. */
function hasTwoBrightnesses(): bool {
  const left = v128.load(HALVES, 48);
  const right = v128.load(HALVES + HALF, 48);
  const first = v128.load16_splat(HALVES, 48);
  const isFirst = i16x8.bitmask(i16x8.eq(left, first)) | (i16x8.bitmask(i16x8.eq(right, first)) << 8);
  const other = ctz(~isFirst) & 15;
  const second = v128.load16_splat(HALVES + HALF * (other >> 3) + 2 * (other & 7), 48);
  return (isFirst | i16x8.bitmask(i16x8.eq(left, second)) | (i16x8.bitmask(i16x8.eq(right, second)) << 8)) === 0xffff;
}

function search(isBest: bool): void {
  tryHalves(0, isBest);
  tryHalves(1, isBest);
  tryPlanar(false);
  if (bestError > 0 && (isBest || bestError > MIN_ERROR_FOR_PAIRS || hasTwoBrightnesses())) tryPairs(isBest);
}

/** Writes 8 bytes every `blockBytes`: 8 for ETC2 RGB8, or 16 for the colour of ETC2 RGBA8. */
export function encodeEtc2Row(
  strip: usize,
  stride: usize,
  blockCount: i32,
  out: usize,
  blockBytes: usize,
  isBest: bool,
): void {
  let previousColour = -1;
  for (let block = strip; block < strip + 16 * blockCount; block += 16, out += blockBytes) {
    const colour = flatColour(block, stride);
    if (colour < 0 || colour !== previousColour) {
      loadBlock(block, stride);
      if (colour < 0) search(isBest);
      else searchFlat(colour);
    }
    store<u64>(out, bestBlock);
    previousColour = colour;
  }
}
