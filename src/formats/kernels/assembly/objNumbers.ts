// The numbers of an OBJ statement. The input ends with a line break, so no loop checks for its end.
import { DOT, HASH, LOWER_CASE_BIT, LOWER_E, MINUS, PLUS, SPACE, ZERO } from '../../ascii';
import { LINE_NUMBERS, NUMBER_COUNT, NUMBERS, POWERS } from '../layout';
import { byteAt, digitCount, digitsAt, isLineBreak, setCount, skipBlanks, valueOf } from './input';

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
  const signBit = (<u64>(byteAt(start) === MINUS)) << 63;
  store<u64>(8 * slot, reinterpret<u64>(isNumber && value <= FLOAT32_MAX ? value : NaN) | signBit, NUMBERS);
  return at;
}

export function numberAt(slot: i32): f64 {
  return load<f64>(8 * slot, NUMBERS);
}

/** Reads the words from `start` to the end of the statement into NUMBERS, and gives where it stopped. */
export function scanNumbers(start: i32): i32 {
  let count = 0;
  let at = inline.always(skipBlanks(start));
  while (count < LINE_NUMBERS && !isLineBreak(byteAt(at)) && byteAt(at) !== HASH) {
    at = scanNumber(at, count++);
    at = inline.always(skipBlanks(at));
  }
  setCount(NUMBER_COUNT, count);
  return at;
}
