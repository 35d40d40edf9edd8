// Reading the input. Digits are taken eight at a time, as one word with the first in its lowest byte.
import { CR, LF, SPACE } from '../../ascii';
import { COUNTS, INPUT } from '../layout';

/** Both halves of a 64-bit word. */
function twice(half: u32): u64 {
  return ((<u64>half) << 32) | half;
}

export function byteAt(at: i32): i32 {
  return load<u8>(at, INPUT);
}

export function isLineBreak(byte: i32): bool {
  return byte === LF || byte === CR;
}

export function skipBlanks(start: i32): i32 {
  let at = start;
  // With no &&, of which V8 makes a number before it branches.
  for (; byteAt(at) <= SPACE; at++) if (isLineBreak(byteAt(at))) break;
  return at;
}

/** Eight characters, with each digit turned into its value. */
export function digitsAt(at: i32): u64 {
  return load<u64>(at, INPUT) ^ twice(0x30303030);
}

/** How many characters, from the first on, are digits. */
export function digitCount(digits: u64): i32 {
  return (<i32>ctz(((digits + twice(0x76767676)) | digits) & twice(0x80808080))) >> 3;
}

/** The number that the first `count` digits spell. */
export function valueOf(digits: u64, count: i32): i32 {
  // In two steps, since a shift by 64 does nothing.
  const shift = 32 - 4 * count;
  const pairs = ((((digits << shift) << shift) * 2561) >> 8) & twice(0x00ff00ff);
  const fours = ((pairs * 6553601) >> 16) & twice(0x0000ffff);
  return <i32>((fours * (((<u64>10_000) << 32) + 1)) >> 32);
}

function foursOf(digits: v128): v128 {
  const pairs = i16x8.shr_u(i16x8.mul(digits, i16x8.splat(2561)), 8);
  return i32x4.dot_i16x8_s(pairs, i32x4.splat((1 << 16) | 100));
}

/** The numbers that each half's eight digits spell, in four 32-bit lanes. */
export function valuesOf(first: v128, second: v128 = first): v128 {
  const fours = i16x8.narrow_i32x4_u(inline.always(foursOf(first)), inline.always(foursOf(second)));
  return i32x4.dot_i16x8_s(fours, i32x4.splat((1 << 16) | 10_000));
}

export function getCount(index: i32): i32 {
  return load<i32>(4 * index, COUNTS);
}

export function setCount(index: i32, count: i32): void {
  store<i32>(4 * index, count, COUNTS);
}
