export function sumLanes(values: v128): i32 {
  const pairs = i32x4.add(values, i32x4.shuffle(values, values, 2, 3, 0, 1));
  return i32x4.extract_lane(pairs, 0) + i32x4.extract_lane(pairs, 1);
}

export function sumFloats(values: v128): f32 {
  const pairs = f32x4.add(values, f32x4.shuffle(values, values, 2, 3, 0, 1));
  return f32x4.extract_lane(pairs, 0) + f32x4.extract_lane(pairs, 1);
}

/** The sum of each of four i32x4 vectors, in a lane of its own. */
export function sumEach(a: v128, b: v128, c: v128, d: v128): v128 {
  const ab = i32x4.add(i32x4.shuffle(a, b, 0, 4, 1, 5), i32x4.shuffle(a, b, 2, 6, 3, 7));
  const cd = i32x4.add(i32x4.shuffle(c, d, 0, 4, 1, 5), i32x4.shuffle(c, d, 2, 6, 3, 7));
  return i32x4.add(i64x2.shuffle(ab, cd, 0, 2), i64x2.shuffle(ab, cd, 1, 3));
}

/** The squares of eight i16 values, added in pairs. */
export function squares(values: v128): v128 {
  return i32x4.dot_i16x8_s(values, values);
}

export function byteDistance(a: v128, b: v128): v128 {
  return v128.or(i8x16.sub_sat_u(a, b), i8x16.sub_sat_u(b, a));
}

export function lowestByte(bytes: v128): i32 {
  let lowest = i8x16.min_u(bytes, i64x2.shuffle(bytes, bytes, 1, 0));
  lowest = i8x16.min_u(lowest, i64x2.shr_u(lowest, 32));
  lowest = i8x16.min_u(lowest, i64x2.shr_u(lowest, 16));
  return i8x16.extract_lane_u(i8x16.min_u(lowest, i64x2.shr_u(lowest, 8)), 0);
}

export function highestByte(bytes: v128): i32 {
  return 255 - lowestByte(v128.not(bytes));
}

/** The four bytes of a packed colour, each in an i32 lane. */
export function spreadColour(colour: i32): v128 {
  return i32x4.extend_low_i16x8_u(i16x8.extend_low_i8x16_u(i32x4.splat(colour)));
}

/** The reverse, clamping each lane to a byte. */
export function packColour(lanes: v128): i32 {
  const words = i16x8.narrow_i32x4_s(lanes, lanes);
  return i32x4.extract_lane(i8x16.narrow_i16x8_u(words, words), 0);
}

/** One channel of a block's sixteen texels, in rows. */
export function loadChannel(block: usize, stride: usize, channel: i32): v128 {
  const top = i16x8.narrow_i32x4_u(rowChannel(block, channel), rowChannel(block + stride, channel));
  const bottom = i16x8.narrow_i32x4_u(rowChannel(block + 2 * stride, channel), rowChannel(block + 3 * stride, channel));
  return i8x16.narrow_i16x8_u(top, bottom);
}

function rowChannel(row: usize, channel: i32): v128 {
  return v128.and(i32x4.shr_u(v128.load(row), 8 * channel), i32x4.splat(255));
}

/** Sixteen bytes as a 4 x 4 matrix: rows become columns, and four texels become four channels. */
export function transposed(bytes: v128): v128 {
  return i8x16.shuffle(bytes, bytes, 0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
}

export function clamp(value: i32, low: i32, high: i32): i32 {
  return min(max(value, low), high);
}

/** Widens a value of 4 to 8 bits to a byte by repeating its top bits. */
export function widen(value: i32, bits: i32): i32 {
  return (value << (8 - bits)) | (value >> (2 * bits - 8));
}

export function all(value: f32): v128 {
  return f32x4.splat(value);
}

export function mulAdd(a: v128, b: v128, sum: v128): v128 {
  return f32x4.add(f32x4.mul(a, b), sum);
}

export function storeWhere(at: usize, value: v128, where: v128): void {
  v128.store(at, v128.bitselect(value, v128.load(at), where));
}

/** Stores the columns of four vectors of 32-bit lanes, `step` bytes apart. */
export function storeTransposed(at: usize, step: usize, a: v128, b: v128, c: v128, d: v128): void {
  const lowAb = i32x4.shuffle(a, b, 0, 4, 1, 5),
    lowCd = i32x4.shuffle(c, d, 0, 4, 1, 5);
  const highAb = i32x4.shuffle(a, b, 2, 6, 3, 7),
    highCd = i32x4.shuffle(c, d, 2, 6, 3, 7);
  v128.store(at, i64x2.shuffle(lowAb, lowCd, 0, 2));
  v128.store(at + step, i64x2.shuffle(lowAb, lowCd, 1, 3));
  v128.store(at + 2 * step, i64x2.shuffle(highAb, highCd, 0, 2));
  v128.store(at + 3 * step, i64x2.shuffle(highAb, highCd, 1, 3));
}
