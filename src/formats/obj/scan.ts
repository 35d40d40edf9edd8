/* eslint-disable @typescript-eslint/no-unsafe-enum-comparison -- Byte names plain numbers. */
// Byte-level reading of a statement. The bytes always end with a line break, so no loop checks for their end.

/** An enum, because the bundler turns constants into variables, which the hot loops would have to load. */
export const enum Byte {
  LineFeed = 10,
  Return = 13,
  Space = 32,
  Hash = 35,
  Plus = 43,
  Minus = 45,
  Dot = 46,
  Slash = 47,
  Zero = 48,
  LowerE = 101,
}

/** As many digits as an int32 always holds. */
export const INT_DIGITS = 9;
export const POWERS_OF_TEN = Float64Array.from({ length: 64 }, (_, power) => Number(`1e${power}`));
const FLOAT32_MAX = 3.4028235e38;

export function isLineBreak(byte: number): boolean {
  return byte === Byte.LineFeed || byte === Byte.Return;
}

/** Control characters count too: the padding and end-of-file marks of old tools. */
export function skipBlanks(bytes: Uint8Array, start: number): number {
  let at = start;
  for (let byte = bytes[at]; byte <= Byte.Space && !isLineBreak(byte);) byte = bytes[++at];
  return at;
}

export function endsStatement(byte: number): boolean {
  return byte === Byte.LineFeed || byte === Byte.Return || byte === Byte.Hash;
}

export function skipWord(bytes: Uint8Array, start: number): number {
  let at = start;
  while (bytes[at] > Byte.Space && bytes[at] !== Byte.Hash) at++;
  return at;
}

export function lineEnd(bytes: Uint8Array, start: number): number {
  let at = start;
  while (!isLineBreak(bytes[at])) at++;
  return at;
}

export function nextLine(bytes: Uint8Array, start: number): number {
  const at = lineEnd(bytes, start);
  return bytes[at] === Byte.Return && at + 1 < bytes.length && bytes[at + 1] === Byte.LineFeed ? at + 2 : at + 1;
}

/**
 * Reads the word at `start` into `values[slot]`, as NaN unless it is a number that float32 holds. Gives its end.
 * This is the path of short decimals: their digits fit an int32, and one division rounds them correctly.
 */
export function scanNumber(bytes: Uint8Array, start: number, values: Float64Array, slot: number): number {
  const isNegative = bytes[start] === Byte.Minus;
  const first = isNegative || bytes[start] === Byte.Plus ? start + 1 : start;
  let at = first;
  let mantissa = 0;
  let digit = bytes[at] - Byte.Zero;
  for (; digit >>> 0 < 10; digit = bytes[++at] - Byte.Zero) mantissa = (Math.imul(mantissa, 10) + digit) | 0;
  let digits = at - first;
  let decimals = 0;
  if (digit === Byte.Dot - Byte.Zero) {
    const point = ++at;
    const last = point + INT_DIGITS - digits;
    for (digit = bytes[at] - Byte.Zero; digit >>> 0 < 10 && at < last; digit = bytes[++at] - Byte.Zero) {
      mantissa = (Math.imul(mantissa, 10) + digit) | 0;
    }
    decimals = at - point;
    digits += decimals;
  }
  if (digit <= Byte.Space - Byte.Zero && digits > 0 && digits <= INT_DIGITS) {
    const value = mantissa / POWERS_OF_TEN[decimals];
    values[slot] = isNegative ? -value : value;
    return at;
  }
  values[slot] = digits > INT_DIGITS ? wholePart(bytes, first) : digits > 0 ? mantissa : NaN;
  at = finishNumber(bytes, at, decimals, values, slot);
  if (isNegative) values[slot] = -values[slot];
  return at;
}

function wholePart(bytes: Uint8Array, start: number): number {
  let value = 0;
  for (let at = start; (bytes[at] - Byte.Zero) >>> 0 < 10; at++) value = value * 10 + (bytes[at] - Byte.Zero);
  return value;
}

/** Adds the further decimals and the exponent to the digits in `values[slot]`. */
function finishNumber(bytes: Uint8Array, start: number, decimals: number, values: Float64Array, slot: number): number {
  let value = values[slot];
  let power = -decimals;
  let at = start;
  let digit = bytes[at] - Byte.Zero;
  while (digit >>> 0 < 10) {
    const from = at;
    let more = 0;
    for (; digit >>> 0 < 10 && at < from + INT_DIGITS; digit = bytes[++at] - Byte.Zero)
      more = (Math.imul(more, 10) + digit) | 0;
    if (value >= 1e17) continue; // Past what a double holds.
    value = value * POWERS_OF_TEN[at - from] + more;
    power -= at - from;
  }
  if ((bytes[at] | 0x20) === Byte.LowerE) {
    const sign = bytes[++at];
    if (sign === Byte.Minus || sign === Byte.Plus) at++;
    const from = at;
    let exponent = 0;
    for (digit = bytes[at] - Byte.Zero; digit >>> 0 < 10; digit = bytes[++at] - Byte.Zero) {
      exponent = Math.min(exponent * 10 + digit, 9999);
    }
    if (at === from) value = NaN;
    power += sign === Byte.Minus ? -exponent : exponent;
  }
  const size = Math.abs(power);
  const scale = size < POWERS_OF_TEN.length ? POWERS_OF_TEN[size] : Math.min(10 ** size, Number.MAX_VALUE);
  value = power < 0 ? value / scale : value * scale;
  // "1.#QNAN" is how old C libraries print NaN, so a comment may follow a number only after a digit.
  const isWhole = bytes[at] <= Byte.Space || (bytes[at] === Byte.Hash && bytes[at - 1] !== Byte.Dot);
  values[slot] = isWhole && value <= FLOAT32_MAX ? value : NaN;
  if (!isWhole) while (bytes[at] > Byte.Space) at++;
  return at;
}
