// Reads a run of OBJ lines that need no comment: faultless v, vt, vn and f, which is nearly all of any file.
import { CR, LF, LOWER_F, LOWER_N, LOWER_T, LOWER_V, MINUS, SLASH, SPACE } from '../../ascii';
import {
  CORNER_COUNT,
  CORNERS,
  FACE_CORNERS,
  FACE_COUNT,
  FACE_SIZES,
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
import { byteAt, digitCount, digitsAt, getCount, isLineBreak, setCount, skipBlanks, valueOf } from './input';
import { numberAt, scanNumbers } from './objNumbers';

const REFUSED = -1;

/** Gives the end of the line, which must have from `needed` numbers up to too few for a colour. */
function readNumbers(start: i32, needed: i32): i32 {
  const end = scanNumbers(start);
  const count = getCount(NUMBER_COUNT);
  const isFaultless = count >= needed && !isNaN(numberAt(0) + numberAt(1) + numberAt(needed - 1));
  return isFaultless && count < 6 && isLineBreak(byteAt(end)) ? end : REFUSED;
}

/** Adds a face to CORNERS and FACE_SIZES, and gives the end of its line. Every index must be defined already. */
function readFace(start: i32): i32 {
  let at = inline.always(skipBlanks(start));
  let cornerCount = 0;
  for (let corner = CORNERS + 12 * getCount(CORNER_COUNT); !isLineBreak(byteAt(at)); corner += 12) {
    if (++cornerCount > FACE_CORNERS) return REFUSED;
    store<u64>(corner, 0, 4);
    for (let attribute = POSITION_COUNT; ; attribute++, at++) {
      const isRelative = byteAt(at) === MINUS;
      const digits = isRelative ? digitsAt(++at) : digitsAt(at);
      const count = digitCount(digits);
      const value = inline.always(valueOf(digits, count));
      const defined = getCount(attribute);
      at += count;
      if (<u32>(value - 1) < <u32>defined) store<i32>(corner + 4 * attribute, isRelative ? defined + 1 - value : value);
      else if (count > 0 || isRelative || attribute !== UV_COUNT) return REFUSED;
      if (byteAt(at) !== SLASH || attribute === NORMAL_COUNT) break;
    }
    if (byteAt(at) > SPACE) return REFUSED;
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
