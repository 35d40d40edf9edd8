// The numbers of an OBJ statement. The input ends with a line break, so no loop checks for its end.
import { DOT, HASH, LOWER_CASE_BIT, LOWER_E, MINUS, PLUS, SPACE, ZERO } from '../../ascii';
import { INPUT, LINE_NUMBERS, NUMBER_COUNT, NUMBERS, POWERS } from '../layout';
import { byteAt, digitCount, digitsAt, isLineBreak, setCount, skipBlanks, valueOf, valuesOf } from './input';

const MAX_EXACT_POWER = 22;
const FLOAT32_MAX = 3.4028235e38;

for (let power = 0, value = 1.0; power <= MAX_EXACT_POWER; power++, value *= 10) store<f64>(8 * power, value, POWERS);

function powerOfTen(power: i32): f64 {
  return load<f64>(8 * power, POWERS);
}

function scaled(mantissa: f64, exponent: i32): f64 {
  let value = mantissa;
  let power = exponent;
  for (; power > MAX_EXACT_POWER; power -= MAX_EXACT_POWER) value *= powerOfTen(MAX_EXACT_POWER);
  for (; power < -MAX_EXACT_POWER; power += MAX_EXACT_POWER) value /= powerOfTen(MAX_EXACT_POWER);
  return power < 0 ? value / powerOfTen(-power) : value * powerOfTen(power);
}

/** With no branch, since signs are random and one would often be mispredicted. */
function signLength(byte: i32): i32 {
  return (<i32>(byte === MINUS)) | (<i32>(byte === PLUS));
}

function setNumber(slot: i32, size: f64, isNegative: bool): void {
  store<u64>(8 * slot, reinterpret<u64>(size) | ((<u64>isNegative) << 63), NUMBERS);
}

/**
 * Reads the word at `start` into a slot, as NaN unless it is a number that float32 holds. Gives its end. Up to 15
 * digits are exact in a double, and one division then rounds them correctly.
 */
function scanNumber(start: i32, slot: i32): i32 {
  const first = start + signLength(byteAt(start));
  let at = first;
  let value = 0.0;
  let power = 0;
  let count = 8;
  for (; count === 8; at += count) {
    const digits = digitsAt(at);
    count = digitCount(digits);
    value = value * powerOfTen(count) + <f64>inline.always(valueOf(digits, count));
  }
  let isNumber = at > first;
  if (byteAt(at) === DOT) {
    for (at++, count = 8; count === 8; at += count) {
      const digits = digitsAt(at);
      count = digitCount(digits);
      if (value >= 1e17) continue; // Past what a double holds.
      value = value * powerOfTen(count) + <f64>inline.always(valueOf(digits, count));
      power -= count;
    }
    isNumber = at > first + 1;
  }
  if ((byteAt(at) | LOWER_CASE_BIT) === LOWER_E) {
    const sign = byteAt(++at);
    const from = (at += signLength(sign));
    let exponent = 0;
    for (; <u32>(byteAt(at) - ZERO) < 10; at++) exponent = min(exponent * 10 + byteAt(at) - ZERO, 9999);
    if (at === from) isNumber = false;
    power += sign === MINUS ? -exponent : exponent;
  }
  value = inline.always(scaled(value, power));
  // "1.#QNAN" is how old C libraries print NaN, so a comment may follow a number only after a digit.
  if (byteAt(at) > SPACE && (byteAt(at) !== HASH || byteAt(at - 1) === DOT)) {
    isNumber = false;
    while (byteAt(at) > SPACE) at++;
  }
  setNumber(slot, isNumber && value <= FLOAT32_MAX ? value : NaN, byteAt(start) === MINUS);
  return at;
}

/** The fast path, for a word such as -12.345678 of up to 15 characters after its sign. Gives its end, or else 0. */
function scanShortDecimal(start: i32, slot: i32): i32 {
  const isNegative = byteAt(start) === MINUS;
  const first = start + <i32>isNegative;
  const characters = i8x16.sub(v128.load(first, INPUT), i8x16.splat(<i8>ZERO));
  const others = i8x16.bitmask(i8x16.add_sat_u(characters, i8x16.splat(<i8>(0x80 - 10))));
  const point = ctz(others);
  const length = ctz(others & (others - 1));
  if (<u32>(length - 2) >= 14) return 0;
  if (byteAt(first + point) !== DOT) return 0;
  if (byteAt(first + length) > SPACE) return 0;
  // Moves the digits to the last lanes, closing the gap that the point leaves.
  const lanes = i8x16(-15, -14, -13, -12, -11, -10, -9, -8, -7, -6, -5, -4, -3, -2, -1, 0);
  const sources = i8x16.add(lanes, i8x16.splat(<i8>(length - 1)));
  const order = i8x16.add(sources, i8x16.ge_s(i8x16.splat(<i8>point), sources));
  const halves = inline.always(valuesOf(i8x16.swizzle(characters, order)));
  const mantissa = <i64>i32x4.extract_lane(halves, 0) * 100_000_000 + i32x4.extract_lane(halves, 1);
  setNumber(slot, <f64>mantissa / powerOfTen(length - point - 1), isNegative);
  return first + length;
}

/** The same for an index: up to eight digits. */
function scanShortInteger(start: i32, slot: i32): i32 {
  const digits = digitsAt(start);
  const count = digitCount(digits);
  if (byteAt(start + count) > SPACE) return 0;
  store<f64>(8 * slot, <f64>inline.always(valueOf(digits, count)), NUMBERS);
  return start + count;
}

export function numberAt(slot: i32): f64 {
  return load<f64>(8 * slot, NUMBERS);
}

/** Reads the words from `start` to the end of the statement into NUMBERS, and gives where it stopped. */
export function scanNumbers(start: i32): i32 {
  let count = 0;
  let at = inline.always(skipBlanks(start));
  while (count < LINE_NUMBERS && !isLineBreak(byteAt(at)) && byteAt(at) !== HASH) {
    let end = inline.always(scanShortDecimal(at, count));
    if (end === 0) end = inline.always(scanShortInteger(at, count));
    at = end > 0 ? end : scanNumber(at, count);
    count++;
    at = inline.always(skipBlanks(at));
  }
  setCount(NUMBER_COUNT, count);
  return at;
}
