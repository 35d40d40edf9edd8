// Unsigned BC6H, four blocks at a time. The format interpolates the bits of half floats, scaled to 16 bits, so lines are
// fitted to those, and an error is roughly a ratio.
import { FIRST_SINGLE_MODE, MODES, RUNS } from '../../blocks/bc6hTables';
import { indicesAt, push, pushIndices, storeBlock } from './bc7Write';
import { all, mulAdd, storeTransposed, storeWhere } from './lanes';
import {
  centre,
  COLOUR,
  ENDS,
  findExtent,
  INDICES,
  measure,
  refine,
  selectChannels,
  selectSubset,
  startAtExtent,
  TEXELS,
} from './lineFit';
import { anchorOf, nextBest, scorePartitions, SCORES, subsetsOfEach, sumRows } from './partitions';

// An encoding of four blocks is a row of i32x4 fields: four endpoints as stored, each a colour, and then these.
const MODE: usize = 256;
const PARTITION: usize = 272;
const TEXEL_INDICES: usize = 288;
const ENCODING_BYTES: usize = 320;

const TRIAL = memory.data(320, 16);
const BEST = memory.data(320, 16);
const BEST_ERROR = memory.data(16, 16);
/** Four endpoints each: as fitted, as TRIAL decodes them, and the same two ways for the mode that is being weighed. */
const IDEAL = memory.data(256, 16);
const DECODED = memory.data(256, 16);
const MODE_STORED = memory.data(256, 16);
const MODE_DECODED = memory.data(256, 16);
const ANCHOR = memory.data(64, 16);

/** The middle of the 16-bit values that decode to the half float nearest to `values`. */
function toStoredScale(values: v128): v128 {
  const clamped = f32x4.pmin(f32x4.pmax(all(0), values), all(65504));
  const normal = i32x4.shr_s(i32x4.sub(clamped, i32x4.splat((112 << 23) - 4096)), 13);
  const subnormal = f32x4.nearest(f32x4.mul(clamped, all(16777216)));
  const half = v128.bitselect(subnormal, f32x4.convert_i32x4_s(normal), f32x4.lt(clamped, all(1.0 / 16384)));
  // Whole numbers add up exactly, which keeps a flat block flat.
  return f32x4.floor(mulAdd(half, all(64.0 / 31), all(32.0 / 31)));
}

function loadTexels(blocks: usize, stride: usize): void {
  for (let texel: usize = 0; texel < 16; texel++) {
    const from = blocks + stride * (texel >> 2) + 16 * (texel & 3);
    const to = TEXELS + COLOUR * texel;
    storeTransposed(to, 16, v128.load(from), v128.load(from, 64), v128.load(from, 128), v128.load(from, 192));
    for (let at = to; at < to + 48; at += 16) v128.store(at, toStoredScale(v128.load(at)));
  }
}

/** Copies ENDS to IDEAL, the one nearer to the subset's anchor first: the anchor's index lacks its top bit. */
function keepEnds(subsetCount: i32, subset: i32): void {
  for (let lane: usize = 0; lane < 16; lane += 4) {
    const texel = TEXELS + COLOUR * anchorOf(subsetCount, load<i32>(TRIAL + PARTITION + lane), subset);
    for (let at = lane; at < 48; at += 16) store<f32>(ANCHOR + at, load<f32>(texel + at));
  }
  let pastMiddle = all(0);
  for (let at: usize = 0; at < 48; at += 16) {
    const a = v128.load(ENDS + at),
      b = v128.load(ENDS + COLOUR + at);
    pastMiddle = mulAdd(mulAdd(f32x4.add(a, b), all(-0.5), v128.load(ANCHOR + at)), f32x4.sub(b, a), pastMiddle);
  }
  const swaps = f32x4.gt(pastMiddle, all(0));
  for (let at: usize = 0; at < 48; at += 16) {
    const a = v128.load(ENDS + at),
      b = v128.load(ENDS + COLOUR + at);
    v128.store(IDEAL + 2 * COLOUR * subset + at, v128.bitselect(b, a, swaps));
    v128.store(IDEAL + 2 * COLOUR * subset + at, v128.bitselect(a, b, swaps), COLOUR);
  }
}

/** Rounds IDEAL as a mode stores it, and gives the sum of the squares by which that moves it. */
function roundFor(mode: i32, end: usize): v128 {
  const fields = MODES[mode];
  const bits = fields[1];
  const zero = all(0),
    top = all(<f32>((1 << bits) - 1)),
    step = <f32>(65536 >> bits);
  const perStep = all(1 / step),
    middle = all(<f32>(32768 >> bits)),
    toNearest = all(bits === 16 ? 0.5 : 0);
  let moved = zero;
  for (let channel = 0; channel < 3; channel++) {
    const isDifference = fields[2 + channel] < bits;
    const limit = <f32>(1 << (fields[2 + channel] - 1));
    let lowest = zero,
      highest = top,
      base = zero;
    for (let at = <usize>(16 * channel); at < end; at += COLOUR) {
      const ideal = v128.load(at, IDEAL);
      const level = f32x4.pmin(f32x4.pmax(f32x4.floor(mulAdd(ideal, perStep, toNearest)), lowest), highest);
      const inner = v128.and(mulAdd(level, all(step), middle), f32x4.gt(level, zero));
      const decoded = v128.bitselect(all(65535), inner, f32x4.eq(level, top));
      v128.store(at, f32x4.sub(level, base), MODE_STORED);
      v128.store(at, decoded, MODE_DECODED);
      moved = mulAdd(f32x4.sub(decoded, ideal), f32x4.sub(decoded, ideal), moved);
      if (at >= COLOUR || !isDifference) continue;
      base = level;
      lowest = f32x4.pmax(f32x4.sub(level, all(limit)), zero);
      highest = f32x4.pmin(f32x4.add(level, all(limit - 1)), top);
    }
  }
  return moved;
}

/** Gives each block the mode that moves its endpoints least. */
function chooseModes(subsetCount: i32): void {
  const end = <usize>(2 * subsetCount) * COLOUR;
  let least = all(f32.MAX_VALUE);
  for (
    let mode = subsetCount > 1 ? 0 : FIRST_SINGLE_MODE;
    mode < (subsetCount > 1 ? FIRST_SINGLE_MODE : MODES.length);
    mode++
  ) {
    const moved = roundFor(mode, end);
    const wins = f32x4.lt(moved, least);
    if (!v128.any_true(wins)) continue;
    least = f32x4.pmin(least, moved);
    storeWhere(TRIAL + MODE, i32x4.splat(mode), wins);
    for (let at: usize = 0; at < end; at += 16) {
      storeWhere(TRIAL + at, v128.load(at, MODE_STORED), wins);
      storeWhere(DECODED + at, v128.load(at, MODE_DECODED), wins);
    }
  }
}

function tryLines(subsetCount: i32, ranked: v128, refinements: i32): void {
  const subsets = subsetsOfEach(subsetCount, ranked);
  const steps: f32 = subsetCount > 1 ? 7 : 15;
  v128.store(TRIAL + PARTITION, v128.and(ranked, i32x4.splat(31)));
  for (let subset = 0; subset < subsetCount; subset++) {
    selectSubset(subsets, subset);
    findExtent();
    startAtExtent(0, 0);
    for (let done = 0; done < refinements; done++) refine(steps);
    keepEnds(subsetCount, subset);
  }
  chooseModes(subsetCount);
  let error = all(0),
    upper = error,
    lower = error;
  for (let subset = 0; subset < subsetCount; subset++) {
    selectSubset(subsets, subset);
    centre();
    for (let at: usize = 0; at < 2 * COLOUR; at += 16)
      v128.store(ENDS + at, v128.load(DECODED + 2 * COLOUR * subset + at));
    error = f32x4.add(error, measure(steps, false));
    upper = v128.or(upper, v128.load(INDICES));
    lower = v128.or(lower, v128.load(INDICES, 16));
  }
  v128.store(TRIAL + TEXEL_INDICES, upper);
  v128.store(TRIAL + TEXEL_INDICES, lower, 16);
  const wins = f32x4.lt(error, v128.load(BEST_ERROR));
  storeWhere(BEST_ERROR, error, wins);
  for (let at: usize = 0; at < ENCODING_BYTES; at += 16) storeWhere(BEST + at, v128.load(TRIAL + at), wins);
}

/** `encoding` points at one lane. */
function writeBlock(encoding: usize, out: usize): void {
  const mode = load<i32>(encoding + MODE);
  const runs = RUNS[mode];
  push(MODES[mode][0], mode < 2 ? 2 : 5);
  for (let at = 0; at < runs.length; at++) {
    const run = runs[at];
    push((<i32>load<f32>(encoding + COLOUR * (run >> 12) + 16 * ((run >> 8) & 15))) >> ((run >> 4) & 15), run & 15);
  }
  const subsetCount = mode < FIRST_SINGLE_MODE ? 2 : 1;
  const partition = load<i32>(encoding + PARTITION);
  if (subsetCount > 1) push(partition, 5);
  const bits = 5 - subsetCount;
  let indices = indicesAt(encoding + TEXEL_INDICES);
  let anchors = 0;
  for (let subset = 0; subset < subsetCount; subset++) {
    const anchor = anchorOf(subsetCount, partition, subset);
    anchors |= 1 << anchor;
    // Rounding the endpoints may have moved the anchor just past the middle.
    const excess = max(0, ((<i32>(indices >> (4 * anchor))) & 15) - ((1 << (bits - 1)) - 1));
    indices -= (<u64>excess) << (4 * anchor);
  }
  pushIndices(indices, bits, anchors);
  storeBlock(out);
}

/** The strip holds four floats for each texel. Reads and writes up to three blocks past the last. */
export function encodeBc6h(strip: usize, stride: usize, blockCount: i32, out: usize, isBest: bool): void {
  selectChannels(0, 3);
  for (let first = 0; first < blockCount; first += 4, strip += 256, out += 64) {
    loadTexels(strip, stride);
    v128.store(BEST_ERROR, all(f32.MAX_VALUE));
    tryLines(1, i32x4.splat(0), isBest ? 3 : 2);
    sumRows(false);
    scorePartitions(2, 32, false);
    for (let left = isBest ? 6 : 1, ranked = i32x4.splat(-1); left > 0; left--) {
      ranked = nextBest(SCORES, 32, ranked, 0.007);
      if (!v128.any_true(f32x4.lt(ranked, v128.load(BEST_ERROR)))) break;
      tryLines(2, ranked, isBest ? 3 : 2);
    }
    for (let lane = 0; lane < 4; lane++) writeBlock(BEST + 4 * lane, out + 16 * lane);
  }
}
