/* eslint-disable @typescript-eslint/no-unsafe-enum-comparison -- Byte names plain numbers. */
// The fast path, for lines as nearly every exporter writes them: single spaces, short decimals and plain indices. It
// reads four digits at a time. At anything else it gives up with -1, and the general code reads the line.
import { Byte, isLineBreak, POWERS_OF_TEN } from './scan';

/** Four characters, the first in the lowest byte, with each digit turned into its value. */
function digitsAt(view: DataView, at: number): number {
  return view.getInt32(at, true) ^ 0x30303030;
}

/** How many of them, from the first on, are digits. */
function digitCount(digits: number): number {
  const others = ((digits + 0x76767676) | 0 | digits) & 0x80808080;
  return (32 - Math.clz32(~others & ((others - 1) | 0))) >> 3;
}

/** The number that four digits spell. */
function valueOfFour(digits: number): number {
  const pairs = (Math.imul(digits, 2561) >>> 8) & 0x00ff00ff;
  return Math.imul(pairs, 6553601) >>> 16;
}

/** The number that the first `count` digits of two words spell, for a count from 1 to 8. */
function valueOf(first: number, second: number, count: number): number {
  if (count <= 4) return valueOfFour(first << (32 - count * 8));
  const shift = 64 - count * 8;
  return (
    (Math.imul(valueOfFour(first << shift), 10_000) +
      valueOfFour((second << shift) | ((first >>> 1) >>> (31 - shift)))) |
    0
  );
}

/** Reads `count` numbers, each after one space, into `values`. Gives the end of the line, which must follow them. */
export function plainNumbers(view: DataView, start: number, count: number, values: Float64Array): number {
  let at = start;
  for (let slot = 0; slot < count; slot++) {
    if (view.getUint8(at) !== Byte.Space) return -1;
    // Signs are random, so a branch on them would often be mispredicted.
    const sign = +(view.getUint8(at + 1) === Byte.Minus);
    at += 1 + sign;
    const whole = digitsAt(view, at);
    const wholeCount = digitCount(whole);
    at += wholeCount;
    if (wholeCount === 0 || view.getUint8(at) !== Byte.Dot) return -1;
    const first = digitsAt(view, at + 1);
    const second = digitsAt(view, at + 5);
    let decimals = digitCount(first);
    if (decimals === 4) decimals += digitCount(second);
    if (decimals === 0) return -1;
    at += 1 + decimals;
    const scale = POWERS_OF_TEN[decimals];
    values[slot] =
      ((1 - 2 * sign) * (valueOfFour(whole << (32 - wholeCount * 8)) * scale + valueOf(first, second, decimals))) /
      scale;
  }
  return isLineBreak(view.getUint8(at)) ? at : -1;
}

/**
 * Reads corners into `indices` as position, uv and normal, with 0 for one that is left out, and puts 0 after the
 * last. Gives the end of the line.
 */
export function plainCorners(view: DataView, start: number, indices: Int32Array): number {
  let at = start;
  let next = view.getUint8(at);
  let corner = 0;
  for (; next === Byte.Space && corner + 3 < indices.length; corner += 3) {
    indices[corner + 1] = indices[corner + 2] = 0;
    let attribute = 0;
    do {
      const isRelative = view.getUint8(at + 1) === Byte.Minus;
      if (isRelative) at++;
      const first = digitsAt(view, at + 1);
      const second = digitsAt(view, at + 5);
      let count = digitCount(first);
      if (count === 4) count += digitCount(second);
      at += 1 + count;
      next = view.getUint8(at);
      const index = count === 0 ? 0 : valueOf(first, second, count);
      // Only a uv may be left out, or a whole corner after a space at the end of the line.
      if (index === 0 && (count > 0 || isRelative || !(attribute === 1 || (attribute === 0 && isLineBreak(next)))))
        return -1;
      indices[corner + attribute] = isRelative ? -index : index;
    } while (next === Byte.Slash && ++attribute < 3);
  }
  indices[corner] = 0;
  return isLineBreak(next) ? at : -1;
}
