import { INPUT, OUTPUT, ROW_GAP } from '../layout';

/** Turns each `step` bytes into 16, in the order that the four words give. A place of -1 makes a byte of 255. */
export function reorder(length: i32, step: i32, a: i32, b: i32, c: i32, d: i32): void {
  const order = i32x4(a, b, c, d);
  const opaque = i8x16.lt_s(order, i8x16.splat(0));
  for (let from = 0, to = 0; from < length; from += step, to += 16) {
    v128.store(to, v128.or(i8x16.swizzle(v128.load(from, INPUT), order), opaque), OUTPUT);
  }
}

/** Whichever of the three lies nearest to left + above - corner, in a form where little waits for `left`. */
function paeth(left: v128, above: v128, corner: v128): v128 {
  const limit = i16x8.sub(i16x8.sub(i16x8.add(corner, i16x8.add(corner, corner)), above), left);
  const low = i16x8.min_s(left, above);
  const high = i16x8.max_s(left, above);
  const other = v128.bitselect(corner, low, i16x8.gt_s(high, limit));
  return v128.bitselect(other, high, i16x8.gt_s(limit, low));
}

/** A pixel at a time, with a byte in each lane, since each is predicted from the one before. */
function unfilterPixels(filter: i32, from: i32, to: i32, rowBytes: i32, pixelBytes: i32): void {
  let left = i16x8.splat(0);
  let corner = left;
  for (let at = 0; at < rowBytes; at += pixelBytes) {
    const above = v128.load8x8_u(to - rowBytes + at, INPUT);
    if (filter === 3) left = i16x8.shr_u(i16x8.add(left, above), 1);
    if (filter === 4) left = inline.always(paeth(left, above, corner));
    left = i8x16.add(left, v128.load8x8_u(from + at, INPUT));
    v128.store64_lane(to + at, i8x16.narrow_i16x8_u(left, left), 0, INPUT);
    corner = above;
  }
}

/**
 * Undoes PNG's filters. The input is a finished row, `ROW_GAP` bytes and `count` filtered rows, which move up to follow
 * the finished one. Gives how many of them had a filter that exists.
 */
export function unfilter(count: i32, rowBytes: i32, pixelBytes: i32): i32 {
  for (let row = 0; row < count; row++) {
    const to = (row + 1) * rowBytes;
    const from = to + ROW_GAP + row + 1;
    const filter = <i32>load<u8>(from - 1, INPUT);
    if (filter > 4) return row;
    if (filter === 0) memory.copy(INPUT + to, INPUT + from, rowBytes);
    else if (filter === 4) inline.always(unfilterPixels(4, from, to, rowBytes, pixelBytes));
    else if (filter !== 2) unfilterPixels(filter, from, to, rowBytes, pixelBytes);
    else
      for (let at = 0; at < rowBytes; at += 16)
        v128.store(to + at, i8x16.add(v128.load(from + at, INPUT), v128.load(to - rowBytes + at, INPUT)), INPUT);
  }
  return count;
}
