// The ETC2 block in hand, and the best encoding of it so far. Each mode's search offers its candidates here.
// A colour is an i32x4 of red, green and blue, and a palette is four packed colours in one vector.
import { transposed, loadChannel, packColour, sumEach, sumLanes } from './lanes';

/** Eight texels as four i16x8: red, green, blue and their sum. */
export const HALF: usize = 64;
/** The left, right, top and bottom halves. The first two list the texels in the format's own order, by column. */
export const HALVES = memory.data(4 * 64, 16);

export let bestError = 0;
export let bestBlock: u64 = 0;

export function loadBlock(block: usize, stride: usize): void {
  for (let channel = 0; channel < 3; channel++) {
    const rows = loadChannel(block, stride, channel);
    const at = HALVES + 16 * channel;
    v128.store(at, i16x8.extend_low_i8x16_u(transposed(rows)));
    v128.store(at + HALF, i16x8.extend_high_i8x16_u(transposed(rows)));
    v128.store(at + 2 * HALF, i16x8.extend_low_i8x16_u(rows));
    v128.store(at + 3 * HALF, i16x8.extend_high_i8x16_u(rows));
  }
  for (let half = HALVES; half < HALVES + 4 * HALF; half += HALF) {
    v128.store(half, i16x8.add(v128.load(half), i16x8.add(v128.load(half, 16), v128.load(half, 32))), 48);
  }
  bestError = i32.MAX_VALUE;
}

export function keep(error: i32, high: i32, low: i32): void {
  bestError = error;
  bestBlock = bswap<u64>(((<u64>high) << 32) | (<u64>(<u32>low)));
}

/** The sums of a half's red, green, blue and all three, each texel times its i16 weight. */
export function weighedSums(half: usize, weights: v128): v128 {
  const red = i32x4.dot_i16x8_s(v128.load(half), weights);
  const green = i32x4.dot_i16x8_s(v128.load(half, 16), weights);
  return sumEach(
    red,
    green,
    i32x4.dot_i16x8_s(v128.load(half, 32), weights),
    i32x4.dot_i16x8_s(v128.load(half, 48), weights),
  );
}

/** Colours, as floats, in levels of `bits` bits. */
export function toLevels(colour: v128, bits: i32): v128 {
  return f32x4.mul(colour, f32x4.splat(<f32>((1 << bits) - 1) / 255));
}

/** Adding 1.5 * 2^23 leaves a whole number in a float's low bits, in fewer steps than a conversion takes. */
export function rounded(values: v128): v128 {
  return i32x4.sub(f32x4.add(values, f32x4.splat(12582912)), f32x4.splat(12582912));
}

export function clampLanes(values: v128, top: i32): v128 {
  return i32x4.min_s(i32x4.max_s(values, i32x4.splat(0)), i32x4.splat(top));
}

export function widenLevels(levels: v128, bits: i32): v128 {
  return v128.or(i32x4.shl(levels, 8 - bits), i32x4.shr_u(levels, 2 * bits - 8));
}

/** Brightens each of four packed colours by its own step, which may be negative. */
export function brightened(colours: v128, steps: v128): v128 {
  const zero = i32x4.splat(0);
  const everyChannel = i32x4.splat(0x010101);
  const up = i32x4.mul(i32x4.max_s(steps, zero), everyChannel);
  return i8x16.sub_sat_u(i8x16.add_sat_u(colours, up), i32x4.mul(i32x4.max_s(i32x4.neg(steps), zero), everyChannel));
}

export function packLevels(levels: v128, bits: i32): i32 {
  return packColour(widenLevels(levels, bits));
}

function squaredDistance(values: v128, palette: v128, byte: i32): v128 {
  const difference = i16x8.sub(values, i8x16.swizzle(palette, i16x8.splat(<i16>(0x8000 | byte))));
  return i16x8.mul(difference, difference);
}

/** Squared distances from one entry, as u16 that stop at 65,535. */
function distances(half: usize, palette: v128, entry: i32): v128 {
  const red = squaredDistance(v128.load(half), palette, 4 * entry);
  const green = squaredDistance(v128.load(half, 16), palette, 4 * entry + 1);
  return i16x8.add_sat_u(i16x8.add_sat_u(red, green), squaredDistance(v128.load(half, 32), palette, 4 * entry + 2));
}

export function halfError(half: usize, palette: v128): i32 {
  let nearest = i16x8.splat(-1);
  for (let entry = 0; entry < 4; entry++) nearest = i16x8.min_u(nearest, distances(half, palette, entry));
  return sumLanes(i32x4.extadd_pairwise_i16x8_u(nearest));
}

/** The block's last four bytes, were all its texels to use this palette: the indices' low bits, then their high bits. */
export function indicesOf(palette: v128): i32 {
  let bits = 0;
  for (let side = 0; side < 2; side++) {
    let nearest = i16x8.splat(-1);
    let indices = i16x8.splat(0);
    for (let entry = 0; entry < 4; entry++) {
      const nearer = i16x8.min_u(nearest, distances(HALVES + HALF * side, palette, entry));
      indices = v128.bitselect(indices, i16x8.splat(<i16>entry), i16x8.eq(nearer, nearest));
      nearest = nearer;
    }
    bits |= (i16x8.bitmask(i16x8.shl(indices, 15)) | (i16x8.bitmask(i16x8.shl(indices, 14)) << 16)) << (8 * side);
  }
  return bits;
}

// A byte of a differential block is a 5-bit level and a signed 3-bit difference. The modes that ETC2 adds are told by
// the first such sum that leaves 0..31, and have spare bits to steer it.

/** Adds the top bit that keeps the sum in range. */
export function inRangeByte(sevenBits: i32): i32 {
  return sevenBits | ((sevenBits & 4) << 5);
}

/** Holds four bits, and a sum that is out of range. */
export function overflowingByte(fourBits: i32): i32 {
  const high = fourBits >> 2;
  const low = fourBits & 3;
  return (high << 3) | low | (high + low >= 4 ? 0xe0 : 4);
}
