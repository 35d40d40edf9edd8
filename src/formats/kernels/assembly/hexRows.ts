import { DOT, LF, SPACE } from '../../ascii';
import { INPUT, OUTPUT } from '../layout';

function hexDigits(nibbles: v128): v128 {
  return i8x16.swizzle(i8x16(48, 49, 50, 51, 52, 53, 54, 55, 56, 57, 65, 66, 67, 68, 69, 70), nibbles);
}

function highDigits(bytes: v128): v128 {
  return hexDigits(i8x16.shr_u(bytes, 4));
}

function lowDigits(bytes: v128): v128 {
  return hexDigits(v128.and(bytes, i8x16.splat(15)));
}

/** The lanes of `digits` that `order` names, and a space for each -1. */
function spaced(digits: v128, order: v128): v128 {
  return i8x16.max_u(i8x16.swizzle(digits, order), i8x16.splat(<i8>SPACE));
}

/** Writes "offset  digits  characters" for each 16 bytes, with an offset of `width` digits. Gives the text's length. */
export function writeHexRows(length: i32, firstOffset: f64, width: i32): i32 {
  const lastDigits = i8x16.add(
    i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15),
    i8x16.splat(<i8>(16 - width)),
  );
  let at = 0;
  for (let row = 0, offset = <i64>firstOffset; row < length; row += 16, offset += 16) {
    const place = i64x2.splat(offset);
    const placeDigits = i8x16.shuffle(highDigits(place), lowDigits(place), 7, 23, 6, 22, 5, 21, 4, 20, 3, 19, 2, 18, 1, 17, 0, 16); // prettier-ignore
    v128.store(at, spaced(placeDigits, lastDigits), OUTPUT);
    at += width + 2;

    const bytes = v128.load(row, INPUT);
    const high = highDigits(bytes);
    const low = lowDigits(bytes);
    const first = i8x16.shuffle(high, low, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
    const second = i8x16.shuffle(high, low, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
    const head = i8x16(0, 1, -1, 2, 3, -1, 4, 5, -1, 6, 7, -1, 8, 9, -1, 10);
    const tail = i8x16(11, -1, 12, 13, -1, 14, 15, -1, -1, -1, -1, -1, -1, -1, -1, -1);
    v128.store(at, spaced(first, head), OUTPUT);
    v128.store(at + 16, spaced(first, tail), OUTPUT);
    v128.store(at + 24, spaced(second, head), OUTPUT);
    v128.store(at + 40, spaced(second, tail), OUTPUT);

    const isPrintable = i8x16.lt_u(i8x16.sub(bytes, i8x16.splat(<i8>SPACE)), i8x16.splat(<i8>(0x7f - SPACE)));
    v128.store(at + 49, v128.bitselect(bytes, i8x16.splat(<i8>DOT), isPrintable), OUTPUT);
    store<u8>(at + 65, LF, OUTPUT);
    at += 66;
  }
  return at;
}
