// Oodle1's range coder. The stream lies reversed in memory, so that a little-endian load gives its next bytes in order.
import { Model } from './model';

const SCALE_BITS = 14;
const SCALE = 1 << SCALE_BITS;

let code: u32 = 0;
let range: u32 = 0;
/** The byte whose lowest bit comes next. */
export let cursor: usize = 0;

export function start(first: usize): void {
  code = load<u8>(first) >> 1;
  range = 128;
  cursor = first;
}

/** Takes in bytes until the range is above 2^23. */
function refill(): void {
  const bits = (clz(range - 1) - 1) & 24;
  const next: u32 = load<u32>(cursor - 3) << 7;
  code = (code << bits) | ((next >> 8) >> (24 - bits));
  range <<= bits;
  cursor -= bits >> 3;
}

function uniform(choices: u32): i32 {
  inline.always(refill());
  const step = range / choices;
  const value = min(code / step, choices - 1);
  code -= value * step;
  range = select(step, range - value * step, value + 1 < choices);
  return value;
}

/** Edges past the last slot are SCALE, which no search passes. */
function writeEdges(model: Model): void {
  const edges = model.edges;
  const last = model.last;
  const share = (8 * SCALE) / model.total;
  for (let index = 0, sum = 0; index <= last; index++) {
    store<u16>(edges + (index << 1), sum);
    sum += (model.count(index) * share) >> 3;
  }
  v128.store(edges + (last << 1), i16x8.splat(<i16>SCALE), 2);
  v128.store(edges + (last << 1), i16x8.splat(<i16>SCALE), 18);
  for (let block = 1; block <= 16; block++)
    store<u16>(model.coarseEdges + (block << 1) - 2, block << 4 <= last ? load<u16>(edges + (block << 5)) : SCALE);
  model.active = last;
}

export function reset(model: Model, alphabet: i32, distinct: i32): void {
  model.reset(distinct, 4);
  model.due = 8;
  model.gap = 4;
  model.limit = max(256, min(32 * (alphabet - 1), 15160));
  model.maxGap = max(128, min(2 * (alphabet - 1), model.limit / 2 - 32));
  writeEdges(model);
}

function adapt(model: Model): void {
  const best = model.due >= model.limit ? model.halve(1) : 0;
  if (best > 0) model.swap(best, model.last);
  writeEdges(model);
  model.gap = min(2 * model.gap, model.maxGap);
  model.due = model.total + model.gap;
}

function escape(model: Model, choices: i32): i32 {
  if (model.last === model.active || uniform(2) === 0) return model.learn(uniform(choices));
  const index = model.active + 1 + uniform(model.last - model.active);
  model.add(index, 2);
  return model.value(index);
}

/** How many of the sixteen rising edges at `at` are at most `place`. */
function countPassed(at: usize, place: v128): i32 {
  const above = i8x16.narrow_i16x8_s(i16x8.gt_s(v128.load(at), place), i16x8.gt_s(v128.load(at, 16), place));
  return ctz(i8x16.bitmask(above) | 0x10000);
}

export function read(model: Model, choices: i32): i32 {
  if (model.total >= model.due) adapt(model);
  inline.always(refill());
  const step = range >> SCALE_BITS;
  const place = i16x8.splat(<i16>min<u32>(code / step, SCALE - 1));
  let index = model.active <= 16 ? 0 : inline.always(countPassed(model.coarseEdges, place)) << 4;
  index += inline.always(countPassed(model.edges + (index << 1) + 2, place));
  const from = <u32>load<u16>(model.edges + (index << 1)) * step;
  const to = <u32>load<u16>(model.edges + (index << 1), 2) * step;
  code -= from;
  range = select(range, to, index === model.active) - from;
  model.add(index, 1);
  return index > 0 ? model.value(index) : escape(model, choices);
}
