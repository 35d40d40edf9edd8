import { all, byteDistance, squares, sumFloats, transposed } from './lanes';

// What the last row that was measured came to. Errors are sums of squares.
/** An f64 for each channel. */
export const ROW_ERRORS = memory.data(32, 16);
export let rowWorstError: f32 = 0;
export let rowWorstBlock: i32 = 0;
export let rowUsesAlpha: bool = false;

export function startRow(): void {
  memory.fill(ROW_ERRORS, 0, 32);
  rowWorstError = 0;
  rowUsesAlpha = false;
}

/** `errors` has a float for each channel, which holds those of bytes exactly. */
export function addBlockError(block: i32, errors: v128): void {
  const error = sumFloats(errors);
  const lastTwo = i64x2.shuffle(errors, errors, 1, 1);
  v128.store(ROW_ERRORS, f64x2.add(v128.load(ROW_ERRORS), f64x2.promote_low_f32x4(errors)));
  v128.store(ROW_ERRORS, f64x2.add(v128.load(ROW_ERRORS, 16), f64x2.promote_low_f32x4(lastTwo)), 16);
  if (error <= rowWorstError) return;
  rowWorstError = error;
  rowWorstBlock = block;
}

/** Compares the `width` x `rows` texels that are not padding, in the bytes that `channels` masks. */
export function compareRow(
  reference: usize,
  other: usize,
  stride: usize,
  width: i32,
  rows: i32,
  skipsHidden: bool,
  channels: i32,
): void {
  const alphaBits = i32x4.splat(0xff << 24);
  const hideable = i32x4.splat(skipsHidden ? 0xffffff : 0);
  const zero = i32x4.splat(0);
  let translucent = zero;
  startRow();
  for (let x = 0; x < width; x += 4) {
    const inside = v128.and(i32x4.lt_s(i32x4(0, 1, 2, 3), i32x4.splat(width - x)), i32x4.splat(channels));
    let redGreen = zero,
      blueAlpha = zero;
    for (let y = 0, at = <usize>(4 * x); y < rows; y++, at += stride) {
      const a = v128.load(reference + at);
      const b = v128.load(other + at);
      const hidden = v128.and(i32x4.eq(v128.and(a, alphaBits), zero), hideable);
      const distance = v128.and(byteDistance(a, b), v128.andnot(inside, hidden));
      const byChannel = transposed(distance);
      redGreen = i32x4.add(redGreen, squares(i16x8.extend_low_i8x16_u(byChannel)));
      blueAlpha = i32x4.add(blueAlpha, squares(i16x8.extend_high_i8x16_u(byChannel)));
      translucent = v128.or(translucent, v128.andnot(inside, v128.and(a, b)));
    }
    addBlockError(
      x >> 2,
      f32x4.convert_i32x4_s(
        i32x4.add(i32x4.shuffle(redGreen, blueAlpha, 0, 2, 4, 6), i32x4.shuffle(redGreen, blueAlpha, 1, 3, 5, 7)),
      ),
    );
  }
  rowUsesAlpha = v128.any_true(v128.and(translucent, alphaBits));
}

/** Brings a float that may pass 1 below it. */
function bounded(values: v128): v128 {
  return f32x4.div(values, f32x4.add(all(1), f32x4.abs(values)));
}

/** The same for strips of floats that run up to these values, where 1 stands for no limit. Errors are in 255ths. */
export function compareFloatRow(
  reference: usize,
  other: usize,
  stride: usize,
  width: i32,
  rows: i32,
  skipsHidden: bool,
  channels: i32,
  referenceMax: f32,
  otherMax: f32,
): void {
  const kept = i32x4.extend_low_i16x8_s(i16x8.extend_low_i8x16_s(i32x4.splat(channels)));
  const hideable = skipsHidden ? i32x4(-1, -1, -1, 0) : all(0);
  let translucent = all(0);
  startRow();
  for (let left = 0; left < width; left += 4) {
    let errors = all(0);
    for (let y = 0, row = <usize>(16 * left); y < rows; y++, row += stride) {
      for (let at = row; at < row + 16 * min(4, width - left); at += 16) {
        const a = f32x4.div(v128.load(reference + at), all(referenceMax));
        const b = f32x4.div(v128.load(other + at), all(otherMax));
        const hidden = v128.and(f32x4.eq(f32x4.shuffle(a, a, 3, 3, 3, 3), all(0)), hideable);
        let distance = f32x4.sub(a, b);
        if (otherMax === 1) distance = f32x4.sub(bounded(a), bounded(b));
        distance = v128.and(distance, v128.andnot(kept, hidden));
        errors = f32x4.add(errors, f32x4.mul(distance, distance));
        translucent = v128.or(translucent, v128.or(f32x4.ne(a, all(1)), f32x4.ne(b, all(1))));
      }
    }
    addBlockError(left >> 2, f32x4.mul(errors, all(255 * 255)));
  }
  rowUsesAlpha = i32x4.extract_lane(translucent, 3) !== 0;
}
