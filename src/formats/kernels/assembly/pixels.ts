import { INPUT, OUTPUT } from '../layout';

/** Turns each `step` bytes into 16, in the order that the four words give. A place of -1 makes a byte of 255. */
export function reorder(length: i32, step: i32, a: i32, b: i32, c: i32, d: i32): void {
  const order = i32x4(a, b, c, d);
  const opaque = i8x16.lt_s(order, i8x16.splat(0));
  for (let from = 0, to = 0; from < length; from += step, to += 16) {
    v128.store(to, v128.or(i8x16.swizzle(v128.load(from, INPUT), order), opaque), OUTPUT);
  }
}
