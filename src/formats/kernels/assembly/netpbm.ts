import { SPACE, ZERO } from '../../ascii';
import { INPUT, OUTPUT, SAMPLE_COUNT } from '../layout';
import { setCount, valuesOf } from './input';

/** A bit for each of 16 bytes that is part of a word. */
function wordBits(at: i32): u64 {
  return <u64>i8x16.bitmask(i8x16.gt_u(v128.load(at, INPUT), i8x16.splat(<i8>SPACE)));
}

/**
 * Reads up to `wanted` whole numbers into 16-bit samples, and gives where the last one ends. It stops at or just before
 * any other word, one above `maxval`, or one that `length` may have cut. The ends of 64 bytes' words are found at once,
 * so that no word waits for the length of the one before it, and they are converted two at a time.
 */
export function readSamples(length: i32, wanted: i32, maxval: i32): i32 {
  const limit = i32x4.splat(maxval);
  let count = 0;
  let done = 0;
  let carry: u64 = 0;
  for (let base = 0; base < length; base += 64) {
    const low = wordBits(base) | (wordBits(base + 16) << 16);
    const bits = low | (wordBits(base + 32) << 32) | (wordBits(base + 48) << 48);
    let ends = ~bits & ((bits << 1) | carry);
    carry = bits >> 63;
    if (length - base < 64) ends &= ((<u64>1) << (length - base)) - 1;
    while (ends !== 0 && count < wanted) {
      const first = base + <i32>ctz(ends);
      ends &= ends - 1;
      const isPair = ends !== 0 && count + 1 < wanted;
      const second = isPair ? base + <i32>ctz(ends) : first;
      ends &= ends - 1;
      // The eight bytes before each end, of which those up to the last blank are cleared.
      const bytes = v128.load64_lane(second, v128.load64_zero(first, INPUT - 8), 1, INPUT - 8);
      let before = i8x16.le_u(bytes, i8x16.splat(<i8>SPACE));
      before = v128.or(before, i64x2.shr_u(before, 8));
      before = v128.or(before, i64x2.shr_u(before, 16));
      before = v128.or(before, i64x2.shr_u(before, 32));
      const digits = v128.andnot(i8x16.sub(bytes, i8x16.splat(<i8>ZERO)), before);
      const values = inline.always(valuesOf(digits));
      const faults = v128.or(i8x16.sub_sat_u(digits, i8x16.splat(9)), i32x4.gt_s(values, limit));
      if (v128.any_true(faults) || !i64x2.all_true(before)) {
        base = length;
        break;
      }
      v128.store32_lane(2 * count, i16x8.narrow_i32x4_u(values, values), 0, OUTPUT);
      count += 1 + <i32>isPair;
      done = second;
    }
  }
  setCount(SAMPLE_COUNT, count);
  return done;
}
