// Reads a run of OBJ lines that need no comment: faultless v, vt, vn and f, which is nearly all of any file.
import { CR, LF, LOWER_F, LOWER_N, LOWER_T, LOWER_V, MINUS, SLASH, SPACE, ZERO } from '../../ascii';
import {
  CORNER_COUNT,
  CORNERS,
  COUNTS,
  FACE_CORNERS,
  FACE_COUNT,
  FACE_SIZES,
  INPUT,
  LAST_BYTES,
  LINE_COUNT,
  NORMAL_COUNT,
  NORMALS,
  NUMBER_COUNT,
  POSITION_COUNT,
  POSITIONS,
  RUN_LINES,
  UV_COUNT,
  UVS,
} from '../layout';
import { byteAt, getCount, isLineBreak, setCount, skipBlanks, valuesOf } from './input';
import { numberAt, scanNumbers } from './objNumbers';

const REFUSED = -1;

/** Gives the end of the line, which must have from `needed` numbers up to too few for a colour. */
function readNumbers(start: i32, needed: i32): i32 {
  const end = inline.always(scanNumbers(start));
  const count = getCount(NUMBER_COUNT);
  const isFaultless = count >= needed && !isNaN(numberAt(0) + numberAt(1) + numberAt(needed - 1));
  return isFaultless && count < 6 && isLineBreak(byteAt(end)) ? end : REFUSED;
}

memory.fill(LAST_BYTES + 8, 255, 48);

/** A bit for each of 16 characters that ends an index. */
function stopBits(at: i32): i32 {
  const text = v128.load(at, INPUT);
  return i8x16.bitmask(v128.or(i8x16.le_u(text, i8x16.splat(<i8>SPACE)), i8x16.eq(text, i8x16.splat(<i8>SLASH))));
}

/** The word at each of two places. */
function wordsAt(first: i32, second: i32): v128 {
  return v128.load64_lane(second, v128.load64_zero(first), 1);
}

/** The eight characters before each of two ends, as digits where `kept` is set and as zeros elsewhere. */
function digitsBefore(first: i32, second: i32, kept: v128): v128 {
  return v128.and(i8x16.sub(wordsAt(INPUT - 8 + first, INPUT - 8 + second), i8x16.splat(<i8>ZERO)), kept);
}

/**
 * Stores the three indices of a corner such as 1, 1/2, 1//3 or -1/-2/-3, and gives its end. All their ends are found
 * first, and then they are converted side by side. Every index must be among the `defined` ones.
 */
function readCorner(start: i32, corner: i32, defined: v128): i32 {
  let stops = inline.always(stopBits(start)) | (inline.always(stopBits(start + 16)) << 16);
  const positionEnd = start + ctz(stops);
  let uvEnd = positionEnd;
  let end = positionEnd;
  let positionLength = positionEnd - start;
  let uvLength = 0;
  let normalLength = 0;
  if (byteAt(end) === SLASH) {
    uvEnd = end = start + ctz((stops &= stops - 1));
    uvLength = uvEnd - positionEnd - 1;
    if (byteAt(end) === SLASH) {
      end = start + ctz(stops & (stops - 1));
      normalLength = end - uvEnd - 1;
    }
  }
  const isRelative = byteAt(start) === MINUS;
  if (isRelative) {
    positionLength--;
    if (uvLength > 0 && (byteAt(positionEnd + 1) !== MINUS || --uvLength === 0)) return REFUSED;
    if (normalLength > 0 && (byteAt(uvEnd + 1) !== MINUS || --normalLength === 0)) return REFUSED;
  }
  if (byteAt(end) > SPACE || ((positionLength - 1) | (8 - positionLength) | (8 - uvLength) | (8 - normalLength)) < 0)
    return REFUSED;
  const keptFirst = wordsAt(LAST_BYTES + positionLength, LAST_BYTES + uvLength);
  const keptSecond = v128.load64_zero(LAST_BYTES + normalLength);
  const first = inline.always(digitsBefore(positionEnd, uvEnd, keptFirst));
  const second = inline.always(digitsBefore(end, end, keptSecond));
  const isGiven = i32x4.shr_s(i32x4.shuffle(keptFirst, keptSecond, 1, 3, 5, 7), 31);
  // Counted from 0, so that one comparison refuses both 0 and too much.
  const places = i32x4.add(inline.always(valuesOf(first, second)), isGiven);
  const nonDigits = i8x16.sub_sat_u(i8x16.max_u(first, second), i8x16.splat(9));
  if (v128.any_true(v128.or(nonDigits, v128.and(i32x4.ge_u(places, defined), isGiven)))) return REFUSED;
  v128.store(corner, isRelative ? v128.and(i32x4.sub(defined, places), isGiven) : i32x4.sub(places, isGiven));
  return end;
}

/** Adds a face to CORNERS and FACE_SIZES, and gives the end of its line. */
function readFace(start: i32): i32 {
  const defined = v128.load(COUNTS + 4 * POSITION_COUNT);
  let at = inline.always(skipBlanks(start));
  let cornerCount = 0;
  for (let corner = CORNERS + 12 * getCount(CORNER_COUNT); !isLineBreak(byteAt(at)); corner += 12) {
    if (++cornerCount > FACE_CORNERS || (at = inline.always(readCorner(at, corner, defined))) === REFUSED)
      return REFUSED;
    at = inline.always(skipBlanks(at));
  }
  if (cornerCount < 3) return REFUSED;
  store<u8>(getCount(FACE_COUNT), cornerCount, FACE_SIZES);
  setCount(CORNER_COUNT, getCount(CORNER_COUNT) + cornerCount);
  return at;
}

function addOne(index: i32): void {
  setCount(index, getCount(index) + 1);
}

/** Gives the start of the first line that it leaves unread. */
export function readRun(start: i32, length: i32): i32 {
  let position = POSITIONS;
  let uv = UVS;
  let normal = NORMALS;
  let next = start;
  let lineCount = 0;
  setCount(FACE_COUNT, 0);
  setCount(CORNER_COUNT, 0);
  for (; next < length && lineCount < RUN_LINES; lineCount++) {
    const at = inline.always(skipBlanks(next));
    const first = byteAt(at);
    const second = byteAt(at + 1);
    let end = REFUSED;
    if (first === LOWER_F && second <= SPACE) {
      if ((end = readFace(at + 1)) === REFUSED) break;
      addOne(FACE_COUNT);
    } else if (first === LOWER_V && second <= SPACE) {
      if ((end = readNumbers(at + 1, 3)) === REFUSED) break;
      for (let axis = 0; axis < 3; axis++, position += 8) store<f64>(position, numberAt(axis));
      addOne(POSITION_COUNT);
    } else if (first === LOWER_V && second === LOWER_T && byteAt(at + 2) <= SPACE) {
      if ((end = readNumbers(at + 2, 2)) === REFUSED) break;
      for (let axis = 0; axis < 2; axis++, uv += 4) store<f32>(uv, <f32>(axis ? 1 - numberAt(1) : numberAt(0)));
      addOne(UV_COUNT);
    } else if (first === LOWER_V && second === LOWER_N && byteAt(at + 2) <= SPACE) {
      if ((end = readNumbers(at + 2, 3)) === REFUSED) break;
      for (let axis = 0; axis < 3; axis++, normal += 4) store<f32>(normal, <f32>numberAt(axis));
      addOne(NORMAL_COUNT);
    }
    if (end === REFUSED) break;
    next = byteAt(end) === CR && end + 1 < length && byteAt(end + 1) === LF ? end + 2 : end + 1;
  }
  setCount(LINE_COUNT, lineCount);
  return next;
}
