// BC7, four blocks at a time. Estimates pick the partitions and the rotation, each mode is fitted for those, and each
// block keeps the mode with the least exact error.
import {
  ALPHA_INDICES,
  CHOICES,
  COLOUR_INDICES,
  ENCODING_BYTES,
  ENDPOINTS,
  Field,
  fieldOf,
  MODE,
  writeBlock,
  writeFlatBlock,
} from './bc7Write';
import { all, mulAdd, storeTransposed, storeWhere } from './lanes';
import {
  CHANNEL_WEIGHTS,
  COLOUR,
  ENDS,
  findExtent,
  INDICES,
  measure,
  refine,
  roundEnds,
  selectChannels,
  selectSubset,
  startAtExtent,
  TEXELS,
} from './lineFit';
import {
  nextBest,
  SCORES,
  ROTATION_SCORES,
  scorePartitions,
  scoreRotations,
  subsetsOfEach,
  sumRows,
} from './partitions';

const TRIAL = memory.data(192, 16);
const BEST = memory.data(192, 16);
const BEST_ERROR = memory.data(16, 16);
/** The error in alpha of the modes that have none. */
const OPAQUE_ERROR = memory.data(16, 16);
const PACKED = memory.data(16 * 16, 16);
/** The best fit of one subset so far: two packed endpoints, then its indices. */
const FIT = memory.data(64, 16);

/** How far each start moves the two ends outwards, in index steps. The search uses the first, and a refit the rest. */
const STARTS = memory.data<f32>([0, 0, 1, 0, 0, 1, -0.4, -0.4, 0.5, 0.5]);
const START_COUNT = 5;

let isBest = false;
let isRefit = false;
let isOpaque = false;
/** An opaque block of mode 6 has odd endpoints, so its black would be 1. */
let hasBlack = false;

function packedEnd(end: usize, from: i32, count: i32): v128 {
  let packed = i32x4.splat(0);
  for (let channel = from; channel < from + count; channel++) {
    const bits = i32x4.shl(f32x4.add(v128.load(end + 16 * channel), all(8388608)), 24);
    packed = v128.or(packed, i32x4.shr_u(bits, 24 - 8 * channel));
  }
  return packed;
}

/** Fits some channels of the selected subset, adds the result to TRIAL, and gives its error. */
function fit(from: i32, count: i32, bits: i32, parities: i32, indexBits: i32, ends: usize, indices: usize): v128 {
  const steps = <f32>((1 << indexBits) - 1);
  let least = all(f32.MAX_VALUE);
  selectChannels(from, count);
  findExtent();
  for (let start = <i32>isRefit, end = isRefit ? START_COUNT : 1; start < end; start++) {
    startAtExtent(load<f32>(STARTS + 8 * start) / steps, load<f32>(STARTS + 8 * start, 4) / steps);
    refine(steps);
    roundEnds(bits, parities, isBest);
    const error = measure(steps, isBest || !isOpaque);
    const wins = f32x4.lt(error, least);
    least = f32x4.pmin(least, error);
    storeWhere(FIT, packedEnd(ENDS, from, count), wins);
    storeWhere(FIT + 16, packedEnd(ENDS + COLOUR, from, count), wins);
    storeWhere(FIT + 32, v128.load(INDICES), wins);
    storeWhere(FIT + 48, v128.load(INDICES, 16), wins);
  }
  for (let half: usize = 0; half < 32; half += 16) {
    v128.store(TRIAL + ends + half, v128.or(v128.load(TRIAL + ends + half), v128.load(FIT + half)));
    v128.store(TRIAL + indices + half, v128.or(v128.load(TRIAL + indices + half), v128.load(FIT + half, 32)));
  }
  return least;
}

function startTrial(mode: i32, choices: v128): void {
  v128.store(TRIAL + MODE, i32x4.splat(mode));
  v128.store(TRIAL + CHOICES, choices);
  for (let at = ENDPOINTS; at < ENCODING_BYTES; at += 16) v128.store(TRIAL + at, i32x4.splat(0));
}

function canWin(error: v128): bool {
  return v128.any_true(f32x4.lt(error, v128.load(BEST_ERROR)));
}

function keepIfBest(error: v128): void {
  const wins = f32x4.lt(error, v128.load(BEST_ERROR));
  storeWhere(BEST_ERROR, error, wins);
  for (let at: usize = 0; at < ENCODING_BYTES; at += 16) storeWhere(BEST + at, v128.load(TRIAL + at), wins);
}

/** The modes with one index for each texel. */
function tryLines(mode: i32, ranked: v128): void {
  const subsetCount = fieldOf(mode, Field.Subsets);
  const subsets = subsetsOfEach(subsetCount, ranked);
  const parityBits = fieldOf(mode, Field.ParityBits);
  const hasAlpha = fieldOf(mode, Field.AlphaBits) > 0;
  // Alpha 255 needs both lowest bits set.
  const parities = parityBits === 0 ? 0 : parityBits === subsetCount ? 0b1001 : hasAlpha && isOpaque ? 0b1000 : 0b1111;
  let error = hasAlpha ? all(0) : v128.load(OPAQUE_ERROR);
  startTrial(mode, v128.and(ranked, i32x4.splat(63)));
  for (let subset = 0; subset < subsetCount && canWin(error); subset++) {
    selectSubset(subsets, subset);
    const added = fit(
      0,
      hasAlpha && !isOpaque ? 4 : 3,
      fieldOf(mode, Field.ColourBits),
      parities,
      fieldOf(mode, Field.IndexBits),
      ENDPOINTS + 32 * subset,
      COLOUR_INDICES,
    );
    error = f32x4.add(error, added);
  }
  for (let end = ENDPOINTS; isOpaque && end < ENDPOINTS + 32; end += 16)
    v128.store(TRIAL + end, v128.or(v128.load(TRIAL + end), i32x4.splat(0xff << 24)));
  keepIfBest(error);
}

/** Tries the `count` most promising of the partitions that were scored. The mode's error is seldom below `floor`. */
function tryPartitions(mode: i32, scored: i32, count: i32, floor: f32): void {
  const stepShare: f32 = fieldOf(mode, Field.IndexBits) === 3 ? 0.007 : 0.02;
  const base = f32x4.add(all(floor), mode === 7 ? all(0) : v128.load(OPAQUE_ERROR));
  for (let tried = 0, ranked = i32x4.splat(-1); tried < count; tried++) {
    ranked = nextBest(SCORES, scored, ranked, stepShare);
    if (!canWin(f32x4.add(ranked, base))) return;
    tryLines(mode, ranked);
  }
}

/** Trades each block's alpha for the channel that its rotation names, and so also trades it back. */
function rotate(rotations: v128): void {
  for (let channel: usize = 0; channel < 3; channel++) {
    const trades = i32x4.eq(rotations, i32x4.splat(<i32>channel + 1));
    if (!v128.any_true(trades)) continue;
    for (let texel = TEXELS; texel < TEXELS + 16 * COLOUR; texel += COLOUR) {
      const change = v128.and(v128.xor(v128.load(texel + 16 * channel), v128.load(texel, 48)), trades);
      v128.store(texel + 16 * channel, v128.xor(v128.load(texel + 16 * channel), change));
      v128.store(texel, v128.xor(v128.load(texel, 48), change), 48);
    }
  }
}

/** Modes 4 and 5, which give one channel indices of its own. */
function trySplit(mode: i32, selector: i32, rotations: v128): void {
  startTrial(mode, v128.or(rotations, i32x4.splat(selector << 2)));
  const colourIndexBits = fieldOf(mode, selector ? Field.SecondIndexBits : Field.IndexBits);
  const colour = fit(0, 3, fieldOf(mode, Field.ColourBits), 0, colourIndexBits, ENDPOINTS, COLOUR_INDICES);
  if (!canWin(colour)) return;
  const alphaIndexBits = fieldOf(mode, selector ? Field.IndexBits : Field.SecondIndexBits);
  keepIfBest(f32x4.add(colour, fit(3, 1, fieldOf(mode, Field.AlphaBits), 0, alphaIndexBits, ENDPOINTS, ALPHA_INDICES)));
}

/** Tries the most promising rotation. */
function tryRotation(): void {
  const ranked = nextBest(ROTATION_SCORES, 4, i32x4.splat(-1), 0.015);
  // Opaque blocks seldom gain from these modes, unless their channels hold unrelated data.
  if (!hasBlack && !canWin(isOpaque && !isBest ? mulAdd(ranked, all(2), all(16)) : ranked)) return;
  const rotations = v128.and(ranked, i32x4.splat(3));
  selectSubset(i32x4.splat(0), 0);
  rotate(rotations);
  trySplit(5, 0, rotations);
  trySplit(4, 0, rotations);
  trySplit(4, 1, rotations);
  rotate(rotations);
}

/** Gives a bit for each block that is one colour. */
function loadTexels(blocks: usize, stride: usize): i32 {
  for (let y: usize = 0; y < 4; y++) {
    const row = blocks + y * stride;
    storeTransposed(PACKED + 64 * y, 16, v128.load(row), v128.load(row, 16), v128.load(row, 32), v128.load(row, 48));
  }
  const byte = i32x4.splat(255);
  let changes = i32x4.splat(0),
    black = changes,
    opaqueError = all(0);
  for (let at: usize = 0; at < 256; at += 16) {
    const texel = v128.load(PACKED + at);
    const alpha = f32x4.convert_i32x4_s(i32x4.shr_u(texel, 24));
    v128.store(4 * at, f32x4.convert_i32x4_s(v128.and(texel, byte)), TEXELS);
    v128.store(4 * at, f32x4.convert_i32x4_s(v128.and(i32x4.shr_u(texel, 8), byte)), TEXELS + 16);
    v128.store(4 * at, f32x4.convert_i32x4_s(v128.and(i32x4.shr_u(texel, 16), byte)), TEXELS + 32);
    v128.store(4 * at, alpha, TEXELS + 48);
    changes = v128.or(changes, v128.xor(texel, v128.load(PACKED)));
    black = v128.or(black, i32x4.eq(texel, i32x4.splat(0xff << 24)));
    opaqueError = mulAdd(f32x4.sub(alpha, all(255)), f32x4.sub(alpha, all(255)), opaqueError);
  }
  v128.store(OPAQUE_ERROR, opaqueError);
  hasBlack = v128.any_true(black);
  isOpaque = !v128.any_true(opaqueError);
  // A block that is wholly opaque or wholly transparent stays so.
  const isExtreme = v128.or(f32x4.eq(opaqueError, all(0)), f32x4.eq(opaqueError, all(16 * 255 * 255)));
  for (let at: usize = 0; at < COLOUR; at += 16) v128.store(CHANNEL_WEIGHTS + at, all(1));
  storeWhere(CHANNEL_WEIGHTS + 48, all(1e6), isExtreme);
  const isFlat = i32x4.eq(changes, i32x4.splat(0));
  v128.store(BEST_ERROR, v128.andnot(all(f32.MAX_VALUE), isFlat));
  return i32x4.bitmask(isFlat);
}

function search(): void {
  tryLines(6, i32x4.splat(0));
  if (!canWin(all(0))) return;
  scoreRotations();
  if (!isOpaque) tryRotation();
  sumRows(!isOpaque);
  // The second half of the partitions adds 0.02 dB on photos.
  const scored = isBest ? 64 : 32;
  if (canWin(v128.load(OPAQUE_ERROR))) {
    scorePartitions(2, scored, false);
    tryPartitions(1, scored, isBest ? 2 : 1, 0);
    tryPartitions(3, scored, 1, isBest ? 4 : 16);
  }
  if (isOpaque) {
    tryRotation();
  } else if (canWin(all(4))) {
    scorePartitions(2, scored, true);
    tryPartitions(7, scored, isBest ? 2 : 1, 4);
  }
  if (isBest && canWin(f32x4.add(v128.load(OPAQUE_ERROR), all(12)))) {
    scorePartitions(3, 32, false);
    tryPartitions(0, 16, 1, 12);
    tryPartitions(2, 32, 1, 20);
  }
}

/** Fits each block's winning mode and choices again, from more starts. */
function refitWinners(): void {
  for (let lane: usize = 0, done = 0; lane < 16; lane += 4) {
    const mode = load<i32>(BEST + MODE + lane);
    const selector = mode === 4 ? load<i32>(BEST + CHOICES + lane) >> 2 : 0;
    if (load<f32>(BEST_ERROR + lane) === 0 || done & (1 << (mode + 8 * selector))) continue;
    done |= 1 << (mode + 8 * selector);
    const choiceBits = fieldOf(mode, Field.PartitionBits) + fieldOf(mode, Field.RotationBits);
    const choices = v128.and(v128.load(BEST + CHOICES), i32x4.splat((1 << choiceBits) - 1));
    if (fieldOf(mode, Field.RotationBits) === 0) {
      tryLines(mode, choices);
      continue;
    }
    selectSubset(i32x4.splat(0), 0);
    rotate(choices);
    trySplit(mode, selector, choices);
    rotate(choices);
  }
}

/** Reads and writes up to three blocks past the last. */
export function encodeBc7(strip: usize, stride: usize, blockCount: i32, out: usize, wantsBest: bool): void {
  isBest = wantsBest;
  for (let first = 0; first < blockCount; first += 4, strip += 64, out += 64) {
    const flatLanes = loadTexels(strip, stride);
    isRefit = false;
    if (flatLanes !== 15) search();
    isRefit = true;
    if (isBest) refitWinners();
    for (let lane = 0; lane < 4; lane++) {
      if ((flatLanes >> lane) & 1) writeFlatBlock(load<i32>(strip + 16 * lane), out + 16 * lane);
      else writeBlock(BEST + 4 * lane, out + 16 * lane);
    }
  }
}
