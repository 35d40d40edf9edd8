import { SPACE } from '../../ascii';
import { INPUT, OUTPUT, SAMPLE_COUNT } from '../layout';
import { byteAt, digitsAt, nonDigits, setCount, valueOf } from './input';

/** Turns RGB into opaque RGBA: every 12 bytes into 16. Wide samples have 16 bits, and become little-endian. */
export function expandRgb(length: i32, isWide: bool): void {
  const order = isWide
    ? i8x16(1, 0, 3, 2, 5, 4, -1, -1, 7, 6, 9, 8, 11, 10, -1, -1)
    : i8x16(0, 1, 2, -1, 3, 4, 5, -1, 6, 7, 8, -1, 9, 10, 11, -1);
  const opaque = i8x16.lt_s(order, i8x16.splat(0));
  for (let from = 0, to = 0; from < length; from += 12, to += 16) {
    v128.store(to, v128.or(i8x16.swizzle(v128.load(from, INPUT), order), opaque), OUTPUT);
  }
}

/** A bit for each of 16 bytes that is part of a word. */
function wordBits(at: i32): u64 {
  return <u64>i8x16.bitmask(i8x16.gt_u(v128.load(at, INPUT), i8x16.splat(<i8>SPACE)));
}

/**
 * Reads up to `wanted` whole numbers into 16-bit samples, and gives where the last one ends. It stops at any other
 * word, one above `maxval`, or one that `length` may have cut. The ends of 64 bytes' words are found at once, so that
 * no word waits for the length of the one before it.
 */
export function readSamples(length: i32, wanted: i32, maxval: i32): i32 {
  let count = 0;
  let done = 0;
  let carry: u64 = 0;
  let ends: u64 = 0;
  for (let base = -64; count < wanted && base < length;) {
    if (ends === 0) {
      base += 64;
      const low = wordBits(base) | (wordBits(base + 16) << 16);
      const bits = low | (wordBits(base + 32) << 32) | (wordBits(base + 48) << 48);
      ends = ~bits & ((bits << 1) | carry);
      carry = bits >> 63;
      continue;
    }
    const end = base + <i32>ctz(ends);
    ends &= ends - 1;
    const digits = digitsAt(end - 8);
    const size = (<i32>clz(nonDigits(digits))) >> 3;
    const value = inline.always(valueOf(digits >> (64 - 8 * size), size));
    if (end >= length || size === 0 || byteAt(end - size - 1) > SPACE || value > maxval) break;
    store<u16>(2 * count++, value, OUTPUT);
    done = end;
  }
  setCount(SAMPLE_COUNT, count);
  return done;
}
