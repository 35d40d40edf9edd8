// The numbers of an OBJ statement. The input ends with a line break, so no loop checks for its end.
import { DOT, HASH, LOWER_CASE_BIT, LOWER_E, MINUS, PLUS, SPACE, ZERO } from '../../ascii';
import { INPUT, LINE_NUMBERS, NUMBER_COUNT, NUMBER_SHAPES, NUMBERS, POWERS } from '../layout';
import { byteAt, digitCount, digitsAt, isLineBreak, setCount, valueOf, valuesOf } from './input';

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

function shapeAt(signLength: i32, length: i32, point: i32): i32 {
  return 32 * (2 * (16 * length + point) + signLength);
}

/**
 * A shape has 16 bytes that move the digits to the last lanes and leave zeros before them, and the number to divide by.
 * For a word with no digit it picks the blank that follows, which is then refused.
 */
function storeShape(signLength: i32, length: i32, point: i32): void {
  const shape = shapeAt(signLength, length, point);
  let lane = 16;
  v128.store(shape, i8x16.splat(-1), NUMBER_SHAPES);
  for (let from = length - 1; from >= signLength; from--)
    if (from !== point) store<i8>(shape + --lane, from, NUMBER_SHAPES);
  if (lane === 16) store<i8>(shape, length, NUMBER_SHAPES);
  const divisor = powerOfTen(max(0, length - point - 1));
  store<f64>(shape + 16, signLength ? -divisor : divisor, NUMBER_SHAPES);
}

for (let length = 0; length < 16; length++)
  for (let shape = 0; shape < 2 * (length + 1); shape++) storeShape(shape & 1, length, shape >> 1);

/**
 * The fast path, for a word such as -12.345678 or 42 of up to 15 characters. Gives its end, or else 0. The end comes
 * from the blanks alone, so that the CPU can start on the next word while it converts this one.
 */
function scanShortNumber(start: i32, slot: i32): i32 {
  const text = v128.load(start, INPUT);
  const ends = i8x16.bitmask(i8x16.le_u(text, i8x16.splat(<i8>SPACE)));
  if (ends === 0) return 0;
  const point = ctz(i8x16.bitmask(i8x16.eq(text, i8x16.splat(<i8>DOT))) | ends);
  const shape = inline.always(shapeAt(<i32>(byteAt(start) === MINUS), ctz(ends), point));
  const digits = i8x16.swizzle(i8x16.sub(text, i8x16.splat(<i8>ZERO)), v128.load(shape, NUMBER_SHAPES));
  if (v128.any_true(i8x16.sub_sat_u(digits, i8x16.splat(9)))) return 0;
  const halves = inline.always(valuesOf(digits));
  const mantissa = <i64>i32x4.extract_lane(halves, 0) * 100_000_000 + i32x4.extract_lane(halves, 1);
  store<f64>(8 * slot, <f64>mantissa / load<f64>(shape, NUMBER_SHAPES + 16), NUMBERS);
  return start + ctz(ends);
}

export function numberAt(slot: i32): f64 {
  return load<f64>(8 * slot, NUMBERS);
}

/** Reads the words from `start` to the end of the statement into NUMBERS, and gives where it stopped. */
export function scanNumbers(start: i32): i32 {
  let count = 0;
  let at = start;
  for (; ; at++) {
    if (byteAt(at) > SPACE) {
      if (count === LINE_NUMBERS) break;
      const end = inline.always(scanShortNumber(at, count));
      if (end === 0 && byteAt(at) === HASH) break;
      at = end > 0 ? end : scanNumber(at, count);
      count++;
    }
    if (byteAt(at) === SPACE) continue;
    if (isLineBreak(byteAt(at)) || byteAt(at) === HASH) break;
  }
  setCount(NUMBER_COUNT, count);
  return at;
}
