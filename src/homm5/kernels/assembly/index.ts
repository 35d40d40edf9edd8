// Granny's two compressions: LZ77 over an adaptive coder. The caller checks the headers, and provides the memory.
import { isDamaged, Model, MODEL_BYTES, setDamaged } from './model';
import * as oodle0 from './oodle0';
import * as oodle1 from './oodle1';

const LENGTH_CODES = 65;
// The models' numbers. The first are for the length code, by the code before it.
const LITERALS = LENGTH_CODES;
const LOW = LITERALS + 4;
const MIDDLES = LOW + 1;
const HIGH = MIDDLES + 256;

/** Where the caller's memory starts. Oodle0's last model has at most a slot for each of its 16,384 counts. */
export const FREE: i32 = (HIGH + 1) * MODEL_BYTES + 16400 * 4;

let output: usize = 0;
let streamEnd: usize = 0;

function modelAt(index: i32): Model {
  return changetype<Model>(index * MODEL_BYTES);
}

/** The stream lies reversed from `first` down to `last`, with zeros below. The output needs 16 spare bytes. */
export function start(isOodle0: bool, first: usize, last: usize, to: usize): void {
  if (isOodle0) oodle0.start(first);
  else oodle1.start(first);
  output = to;
  // A coder reads a few bytes ahead.
  streamEnd = last - 8;
  setDamaged(false);
}

function reset(isOodle0: bool, index: i32, alphabet: i32, distinct: i32): void {
  if (isOodle0) modelAt(index).reset(distinct, 3);
  else oodle1.reset(modelAt(index), alphabet, min(distinct, 256));
}

function read(isOodle0: bool, index: i32, choices: i32): i32 {
  return isOodle0 ? oodle0.read(modelAt(index), choices) : inline.always(oodle1.read(modelAt(index), choices));
}

function copyMatch(to: usize, distance: i32, length: i32): void {
  if (distance >= 16) for (let at = 0; at < length; at += 16) v128.store(to + at, v128.load(to + at - distance));
  else for (let at = 0; at < length; at++) store<u8>(to + at, load<u8>(to + at - distance));
}

/** Inlined once for each scheme. */
function run(isOodle0: bool, from: i32, to: i32, literals: i32, window: i32): i32 {
  let at = from;
  let middlesMade = 0;
  for (let code = 0; at < to;) {
    if (isDamaged || (isOodle0 ? oodle0.cursor : oodle1.cursor) < streamEnd) return at;
    code = inline.always(read(isOodle0, code, LENGTH_CODES));
    if (code === 0) {
      store<u8>(output + at, inline.always(read(isOodle0, LITERALS + (isOodle0 ? 0 : (at - from) & 3), literals)));
      at++;
      continue;
    }
    const length = code <= 60 ? code + 1 : code === 64 ? 512 : (code - 59) * 64;
    const reach = min(at - from, window);
    let distance = inline.always(read(isOodle0, LOW, 4)) + 1;
    const high = inline.always(read(isOodle0, HIGH, (reach >> (isOodle0 ? 2 : 10)) + 1));
    if (isOodle0) {
      distance += 4 * high;
    } else {
      while (middlesMade <= high) reset(false, MIDDLES + middlesMade++, 256, 256);
      distance += 1024 * high + 4 * inline.always(read(false, MIDDLES + high, min(256, (reach >> 2) + 1)));
    }
    // A match may reach into an earlier part.
    if (distance > at || length > to - at) return at;
    inline.always(copyMatch(output + at, distance, length));
    at += length;
  }
  return isDamaged ? at - 1 : at;
}

/** Decodes the output's bytes from `from` up to `to` under a header's three words. Gives how far it came. */
export function decodePart(isOodle0: bool, from: i32, to: i32, sizes: u32, used: u32, usedLengths: u32): i32 {
  const literals = sizes & 511;
  const window = sizes >> 9;
  for (let code = 0; code < LENGTH_CODES; code++)
    reset(isOodle0, code, LENGTH_CODES, (usedLengths >> (24 - 8 * min(code >> 4, 3))) & 255);
  for (let index = LITERALS; index < LOW; index++) reset(isOodle0, index, literals, min(used & 511, 256));
  reset(isOodle0, LOW, 4, 4);
  reset(isOodle0, HIGH, (window >> 10) + 1, isOodle0 ? used >> 9 : (used >> 19) + 1);
  return isOodle0
    ? inline.always(run(true, from, to, literals, window))
    : inline.always(run(false, from, to, literals, window));
}
