// Reading the input. Digits are taken eight at a time, as one word with the first in its lowest byte.
import { CR, LF, SPACE } from '../../ascii';
import { COUNTS, INPUT } from '../layout';

/** Both halves of a 64-bit word. */
function twice(half: u32): u64 {
  return ((<u64>half) << 32) | half;
}

export function byteAt(at: i32): i32 {
  return load<u8>(at + INPUT);
}

export function isLineBreak(byte: i32): bool {
  return byte === LF || byte === CR;
}

export function skipBlanks(start: i32): i32 {
  let at = start;
  while (byteAt(at) <= SPACE && !isLineBreak(byteAt(at))) at++;
  return at;
}

/** Eight characters, with each digit turned into its value. */
export function digitsAt(at: i32): u64 {
  return load<u64>(at + INPUT) ^ twice(0x30303030);
}

/** The top bit of each byte that is no digit. After a byte that is not ASCII, a digit's may be set too. */
export function nonDigits(digits: u64): u64 {
  return ((digits + twice(0x76767676)) | digits) & twice(0x80808080);
}

/** How many characters, from the first on, are digits. */
export function digitCount(digits: u64): i32 {
  return (<i32>ctz(nonDigits(digits))) >> 3;
}

/** The number that the first `count` digits spell. */
export function valueOf(digits: u64, count: i32): i32 {
  // In two steps, since a shift by 64 does nothing.
  const shift = 32 - 4 * count;
  const pairs = ((((digits << shift) << shift) * 2561) >> 8) & twice(0x00ff00ff);
  const fours = ((pairs * 6553601) >> 16) & twice(0x0000ffff);
  return <i32>((fours * (((<u64>10_000) << 32) + 1)) >> 32);
}

export function getCount(index: i32): i32 {
  return load<i32>(4 * index, COUNTS);
}

export function setCount(index: i32, count: i32): void {
  store<i32>(4 * index, count, COUNTS);
}
