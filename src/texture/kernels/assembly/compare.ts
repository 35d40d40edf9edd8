import { byteDistance, squares, sumLanes } from './lanes';

// What the last row that was measured came to. Errors are sums of squares.
export let rowError: f64 = 0;
export let rowWorstError: i32 = 0;
export let rowWorstBlock: i32 = 0;
export let rowUsesAlpha: bool = false;

export function startRow(): void {
  rowError = 0;
  rowWorstError = 0;
  rowUsesAlpha = false;
}

export function addBlockError(block: i32, error: i32): void {
  rowError += error;
  if (error <= rowWorstError) return;
  rowWorstError = error;
  rowWorstBlock = block;
}

/** Compares the `width` x `rows` texels that are not padding. */
export function compareRow(
  reference: usize,
  other: usize,
  stride: usize,
  width: i32,
  rows: i32,
  skipsHidden: bool,
): void {
  const alphaBits = i32x4.splat(0xff << 24);
  const lowBytes = i16x8.splat(255);
  const hideable = i32x4.splat(skipsHidden ? 0xffffff : 0);
  const zero = i32x4.splat(0);
  let translucent = zero;
  startRow();
  for (let x = 0; x < width; x += 4) {
    const inside = i32x4.lt_s(i32x4(0, 1, 2, 3), i32x4.splat(width - x));
    let errors = zero;
    for (let y = 0, at = <usize>(4 * x); y < rows; y++, at += stride) {
      const a = v128.load(reference + at);
      const b = v128.load(other + at);
      const hidden = v128.and(i32x4.eq(v128.and(a, alphaBits), zero), hideable);
      const distance = v128.and(byteDistance(a, b), v128.andnot(inside, hidden));
      errors = i32x4.add(errors, i32x4.add(squares(v128.and(distance, lowBytes)), squares(i16x8.shr_u(distance, 8))));
      translucent = v128.or(translucent, v128.andnot(inside, v128.and(a, b)));
    }
    addBlockError(x >> 2, sumLanes(errors));
  }
  rowUsesAlpha = v128.any_true(v128.and(translucent, alphaBits));
}
