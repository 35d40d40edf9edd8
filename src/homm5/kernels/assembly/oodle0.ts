// Oodle0's arithmetic coder, which takes the stream a bit at a time. The stream lies reversed in memory.
import { Model } from './model';

const HALF: u64 = 1 << 30;
const QUARTER: u64 = 1 << 29;

let code: u64 = 0;
let low: u64 = 0;
let high: u64 = 0;
let bitsTaken = 0;
export let cursor: usize = 0;

function nextBit(): u64 {
  const bit = (load<u8>(cursor) >> (<u8>bitsTaken)) & 1;
  bitsTaken = (bitsTaken + 1) & 7;
  if (bitsTaken === 0) cursor--;
  return bit;
}

export function start(first: usize): void {
  cursor = first;
  bitsTaken = 0;
  low = code = 0;
  high = 2 * HALF - 1;
  for (let bit = 0; bit < 31; bit++) code = 2 * code + nextBit();
}

function look(total: u64): i32 {
  return <i32>(((code - low + 1) * total - 1) / (high - low + 1));
}

function take(from: u64, width: u64, total: u64): void {
  const range = high - low + 1;
  high = low + (range * (from + width)) / total - 1;
  low += (range * from) / total;
  while (high < HALF || low >= HALF || (low >= QUARTER && high < 3 * QUARTER)) {
    const settled = high < HALF ? 0 : low >= HALF ? HALF : QUARTER;
    low = 2 * (low - settled);
    high = 2 * (high - settled) + 1;
    code = 2 * (code - settled) + nextBit();
  }
}

/** The most frequent value moves to where the compressor's sixteen blocks of slots have their last start. */
function adapt(model: Model): void {
  const before = model.last;
  let block = 1;
  while (max(2 * block, before + 1 - 30 * block) < max(block, before + 1 - 15 * block)) block *= 2;
  const best = model.halve(2);
  if (best > 0) model.swap(best, before < 5 ? 1 : max(1, min(model.last / block, 15) * block));
}

export function read(model: Model, choices: i32): i32 {
  if (model.total >= 16384) adapt(model);
  const place = look(model.total);
  let index = 0;
  let from = 0;
  while (from + model.count(index) <= place) from += model.count(index++);
  take(from, model.count(index), model.total);
  model.add(index, 1);
  if (index > 0) return model.value(index);
  const value = look(choices);
  take(value, 1, choices);
  return model.learn(value);
}
