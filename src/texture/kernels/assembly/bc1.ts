// BC1 colour, four blocks at a time: each f32x4 holds the same quantity for all four.
//
// A fit starts from two points on the principal axis of the texels, and repeats two moves: give each texel the nearest
// of the `steps + 1` colours on the line, then solve for the endpoints by least squares. A fit that takes 3 steps from
// one endpoint to the other is the four-colour mode; one that takes 2 is the three-colour mode, whose transparent entry
// is never used. Colours in memory are three vectors: red, green, blue.
import { flatBlock, flatPair } from './bc1Flat';

const COLOUR: usize = 48;
const TEXELS = memory.data(16 * 48, 16);
const MEAN = memory.data(48, 16);
/** A unit vector, and how far the texels reach along it on each side of the mean. */
const AXIS = memory.data(48, 16);
const REACH = memory.data(32, 16);
/** Two endpoints each, relative to the mean. */
const ENDS = memory.data(2 * 48, 16);
const BEST_ENDS = memory.data(2 * 48, 16);
const BEST_ERROR = memory.data(16, 16);
const BEST_STEPS = memory.data(16, 16);

/** Each start scales the texels' reach on the two sides, and gives the number of steps. */
const BEST_STARTS = memory.data<f32>([
  0.75, 0.75, 3, 1.7, 0.9, 3, 0.9, 1.7, 3, 1.1, 0.65, 3, 0.65, 1.1, 3, 0.9, 0.9, 2,
]);
const BEST_START_COUNT = 6;

/** Half of a 5-bit step: a shorter line would round to a point and leave the interpolated colours unused. */
const LEAST_REACH: f32 = 4;
/** Blocks whose squared distances from their mean add up to less also try the endpoints of that flat colour. */
const NEARLY_FLAT: f32 = 64;
/** Pulls a solution towards the previous endpoints, which settles it when all texels have one index. */
const DAMPING: f32 = 0.01;
/** Adding it rounds a small float to a whole number, which then stands in the low bits. */
const ROUNDER: f32 = 8388608;

function all(value: f32): v128 {
  return f32x4.splat(value);
}

function mulAdd(a: v128, b: v128, sum: v128): v128 {
  return f32x4.add(f32x4.mul(a, b), sum);
}

function dot(ar: v128, ag: v128, ab: v128, br: v128, bg: v128, bb: v128): v128 {
  return mulAdd(ar, br, mulAdd(ag, bg, f32x4.mul(ab, bb)));
}

function dotAt(colour: usize, red: v128, green: v128, blue: v128): v128 {
  return dot(v128.load(colour), v128.load(colour, 16), v128.load(colour, 32), red, green, blue);
}

function storeColour(at: usize, red: v128, green: v128, blue: v128): void {
  v128.store(at, red);
  v128.store(at, green, 16);
  v128.store(at, blue, 32);
}

function storeTexel(at: usize, packed: v128, byteMask: v128): void {
  v128.store(at, f32x4.convert_i32x4_s(v128.and(packed, byteMask)));
  v128.store(at, f32x4.convert_i32x4_s(v128.and(i32x4.shr_u(packed, 8), byteMask)), 16);
  v128.store(at, f32x4.convert_i32x4_s(v128.and(i32x4.shr_u(packed, 16), byteMask)), 32);
}

function loadTexels(blocks: usize, stride: usize): void {
  const byteMask = i32x4.splat(255);
  for (let row = blocks, to = TEXELS; to < TEXELS + 16 * COLOUR; row += stride, to += 4 * COLOUR) {
    const left01 = i32x4.shuffle(v128.load(row), v128.load(row, 16), 0, 4, 1, 5);
    const right01 = i32x4.shuffle(v128.load(row), v128.load(row, 16), 2, 6, 3, 7);
    const left23 = i32x4.shuffle(v128.load(row, 32), v128.load(row, 48), 0, 4, 1, 5);
    const right23 = i32x4.shuffle(v128.load(row, 32), v128.load(row, 48), 2, 6, 3, 7);
    storeTexel(to, i64x2.shuffle(left01, left23, 0, 2), byteMask);
    storeTexel(to + COLOUR, i64x2.shuffle(left01, left23, 1, 3), byteMask);
    storeTexel(to + 2 * COLOUR, i64x2.shuffle(right01, right23, 0, 2), byteMask);
    storeTexel(to + 3 * COLOUR, i64x2.shuffle(right01, right23, 1, 3), byteMask);
  }
}

/** Sets MEAN and AXIS, and gives the sum of squared distances from the mean. It is exact, so 0 means flat. */
function findAxis(): v128 {
  let r = all(0),
    g = r,
    b = r,
    rr = r,
    rg = r,
    rb = r,
    gg = r,
    gb = r,
    bb = r;
  for (let texel = TEXELS; texel < TEXELS + 16 * COLOUR; texel += COLOUR) {
    const red = v128.load(texel);
    const green = v128.load(texel, 16);
    const blue = v128.load(texel, 32);
    r = f32x4.add(r, red);
    g = f32x4.add(g, green);
    b = f32x4.add(b, blue);
    rr = mulAdd(red, red, rr);
    rg = mulAdd(red, green, rg);
    rb = mulAdd(red, blue, rb);
    gg = mulAdd(green, green, gg);
    gb = mulAdd(green, blue, gb);
    bb = mulAdd(blue, blue, bb);
  }
  const meanR = f32x4.mul(r, all(0.0625));
  const meanG = f32x4.mul(g, all(0.0625));
  const meanB = f32x4.mul(b, all(0.0625));
  storeColour(MEAN, meanR, meanG, meanB);
  rr = f32x4.sub(rr, f32x4.mul(r, meanR));
  rg = f32x4.sub(rg, f32x4.mul(r, meanG));
  rb = f32x4.sub(rb, f32x4.mul(r, meanB));
  gg = f32x4.sub(gg, f32x4.mul(g, meanG));
  gb = f32x4.sub(gb, f32x4.mul(g, meanB));
  bb = f32x4.sub(bb, f32x4.mul(b, meanB));

  // Power iteration, from the covariance of the channel that varies most: grey would miss an axis from red to green.
  const redLeads = f32x4.gt(rr, gg);
  const blueLeads = f32x4.gt(bb, f32x4.pmax(rr, gg));
  let x = v128.bitselect(rb, v128.bitselect(rr, rg, redLeads), blueLeads);
  let y = v128.bitselect(gb, v128.bitselect(rg, gg, redLeads), blueLeads);
  let z = v128.bitselect(bb, v128.bitselect(rb, gb, redLeads), blueLeads);
  for (let iteration = 0; iteration < 2; iteration++) {
    const nextX = dot(rr, rg, rb, x, y, z);
    const nextY = dot(rg, gg, gb, x, y, z);
    z = dot(rb, gb, bb, x, y, z);
    x = nextX;
    y = nextY;
  }
  const scale = f32x4.div(all(1), f32x4.sqrt(f32x4.pmax(dot(x, y, z, x, y, z), all(1e-6))));
  storeColour(AXIS, f32x4.mul(x, scale), f32x4.mul(y, scale), f32x4.mul(z, scale));
  return f32x4.add(rr, f32x4.add(gg, bb));
}

function findReach(): void {
  const x = v128.load(AXIS);
  const y = v128.load(AXIS, 16);
  const z = v128.load(AXIS, 32);
  const centre = dotAt(MEAN, x, y, z);
  let low = f32x4.sub(centre, all(LEAST_REACH));
  let high = f32x4.add(centre, all(LEAST_REACH));
  for (let texel = TEXELS; texel < TEXELS + 16 * COLOUR; texel += COLOUR) {
    const along = dotAt(texel, x, y, z);
    low = f32x4.pmin(along, low);
    high = f32x4.pmax(along, high);
  }
  v128.store(REACH, f32x4.sub(low, centre));
  v128.store(REACH, f32x4.sub(high, centre), 16);
}

function startOnAxis(lowScale: f32, highScale: f32): void {
  const low = f32x4.mul(v128.load(REACH), all(lowScale));
  const high = f32x4.mul(v128.load(REACH, 16), all(highScale));
  for (let channel: usize = 0; channel < COLOUR; channel += 16) {
    v128.store(ENDS + channel, f32x4.mul(v128.load(AXIS + channel), low));
    v128.store(ENDS + COLOUR + channel, f32x4.mul(v128.load(AXIS + channel), high));
  }
}

function startFlat(): void {
  for (let at: usize = 0; at < COLOUR; at += 4) {
    const mean = load<f32>(MEAN + at);
    const pair = flatPair(3, <i32>(at >> 4), <i32>(mean + 0.5));
    store<f32>(ENDS + at, <f32>(pair & 255) - mean);
    store<f32>(ENDS + COLOUR + at, <f32>((pair >> 8) & 255) - mean);
  }
}

/** A texel's dot product with the first three, plus the fourth, is its place on the line in steps. */
const LINE = memory.data(64, 16);

function findLine(ends: usize, steps: v128): void {
  let x = f32x4.sub(v128.load(ends, 48), v128.load(ends));
  let y = f32x4.sub(v128.load(ends, 64), v128.load(ends, 16));
  let z = f32x4.sub(v128.load(ends, 80), v128.load(ends, 32));
  const scale = f32x4.div(steps, f32x4.pmax(dot(x, y, z, x, y, z), all(1)));
  x = f32x4.mul(x, scale);
  y = f32x4.mul(y, scale);
  z = f32x4.mul(z, scale);
  storeColour(LINE, x, y, z);
  v128.store(LINE, f32x4.neg(f32x4.add(dotAt(ends, x, y, z), dotAt(MEAN, x, y, z))), 48);
}

function nearestStep(texel: usize, steps: v128): v128 {
  const along = f32x4.add(dotAt(texel, v128.load(LINE), v128.load(LINE, 16), v128.load(LINE, 32)), v128.load(LINE, 48));
  return f32x4.pmin(f32x4.pmax(along, all(0)), steps);
}

/** What the indices make of the error of one channel with endpoints a and b, less a constant. */
function channelError(a: v128, b: v128, aa: v128, ab: v128, bb: v128, pull: v128): v128 {
  const cross = mulAdd(f32x4.mul(a, b), ab, f32x4.mul(f32x4.sub(a, b), pull));
  return mulAdd(f32x4.mul(a, a), aa, mulAdd(f32x4.mul(b, b), bb, f32x4.add(cross, cross)));
}

/** The byte that a 5- or 6-bit level stands for, relative to the mean. */
function levelValue(level: v128, top: v128, spacing: v128, mean: v128): v128 {
  return f32x4.sub(f32x4.floor(f32x4.mul(f32x4.pmin(f32x4.pmax(level, all(0)), top), spacing)), mean);
}

/** By channel: the top level, levels per byte value, and the factor that repeats a level's top bits below it. */
const LEVELS = memory.data<f32>([31, 0.12156863, 8.25, 0, 63, 0.24705882, 4.0625, 0, 31, 0.12156863, 8.25, 0]);
const PULLS = memory.data(48, 16);

/**
 * Gives each texel its index for ENDS, moves ENDS to the best storable endpoints for those indices unless `keepsEnds`,
 * and gives the error. With u as a texel's share of the second endpoint, aa, ab and bb are the sums of (1 - u)²,
 * (1 - u)u and u², and a channel's pull is the sum of u times the texel's distance from the mean.
 */
function refine(stepCount: f32, keepsEnds: bool): v128 {
  const steps = all(stepCount);
  findLine(ENDS, steps);
  let sum = all(0),
    squareSum = sum,
    red = sum,
    green = sum,
    blue = sum;
  for (let texel = TEXELS; texel < TEXELS + 16 * COLOUR; texel += COLOUR) {
    const step = f32x4.nearest(nearestStep(texel, steps));
    sum = f32x4.add(sum, step);
    squareSum = mulAdd(step, step, squareSum);
    red = mulAdd(step, v128.load(texel), red);
    green = mulAdd(step, v128.load(texel, 16), green);
    blue = mulAdd(step, v128.load(texel, 32), blue);
  }
  storeColour(PULLS, red, green, blue);
  const share = all(1 / stepCount);
  const bb = f32x4.mul(squareSum, f32x4.mul(share, share));
  const ab = f32x4.sub(f32x4.mul(sum, share), bb);
  const aa = f32x4.sub(f32x4.sub(all(16), bb), f32x4.add(ab, ab));
  const damping = all(DAMPING);
  const dampedBb = f32x4.add(bb, damping);
  const perDeterminant = f32x4.div(all(1), f32x4.sub(f32x4.mul(f32x4.add(aa, damping), dampedBb), f32x4.mul(ab, ab)));
  const perBb = f32x4.div(all(1), dampedBb);

  let error = all(0);
  for (let channel: usize = 0; channel < COLOUR; channel += 16) {
    const mean = v128.load(MEAN + channel);
    const pull = f32x4.mul(f32x4.sub(v128.load(PULLS + channel), f32x4.mul(mean, sum)), share);
    const oldA = v128.load(ENDS + channel);
    const oldB = v128.load(ENDS + COLOUR + channel);
    if (keepsEnds) {
      error = f32x4.add(error, channelError(oldA, oldB, aa, ab, bb, pull));
      continue;
    }
    const top = v128.load32_splat(LEVELS + channel);
    const toLevel = v128.load32_splat(LEVELS + channel, 4);
    const spacing = v128.load32_splat(LEVELS + channel, 8);
    const pullA = f32x4.sub(f32x4.mul(damping, oldA), pull);
    const pullB = mulAdd(damping, oldB, pull);
    const idealA = f32x4.mul(f32x4.sub(f32x4.mul(pullA, dampedBb), f32x4.mul(pullB, ab)), perDeterminant);

    // Try the level on each side of the first endpoint, and solve again for the second.
    const level = f32x4.floor(f32x4.mul(f32x4.add(idealA, mean), toLevel));
    const a0 = levelValue(level, top, spacing, mean);
    const a1 = levelValue(f32x4.add(level, all(1)), top, spacing, mean);
    const b0 = levelValue(
      f32x4.nearest(f32x4.mul(mulAdd(f32x4.sub(pullB, f32x4.mul(ab, a0)), perBb, mean), toLevel)),
      top,
      spacing,
      mean,
    );
    const b1 = levelValue(
      f32x4.nearest(f32x4.mul(mulAdd(f32x4.sub(pullB, f32x4.mul(ab, a1)), perBb, mean), toLevel)),
      top,
      spacing,
      mean,
    );
    const error0 = channelError(a0, b0, aa, ab, bb, pull);
    const error1 = channelError(a1, b1, aa, ab, bb, pull);
    const upperWins = f32x4.lt(error1, error0);
    v128.store(ENDS + channel, v128.bitselect(a1, a0, upperWins));
    v128.store(ENDS + COLOUR + channel, v128.bitselect(b1, b0, upperWins));
    error = f32x4.add(error, f32x4.pmin(error0, error1));
  }
  return error;
}

function storeWhere(at: usize, value: v128, where: v128): void {
  v128.store(at, v128.bitselect(value, v128.load(at), where));
}

function keepIfBest(error: v128, steps: f32): void {
  const isBetter = f32x4.lt(error, v128.load(BEST_ERROR));
  storeWhere(BEST_ERROR, error, isBetter);
  storeWhere(BEST_STEPS, all(steps), isBetter);
  for (let at: usize = 0; at < 2 * COLOUR; at += 16) storeWhere(BEST_ENDS + at, v128.load(ENDS + at), isBetter);
}

function fit(lowScale: f32, highScale: f32, steps: f32, refinements: i32): void {
  startOnAxis(lowScale, highScale);
  for (let done = 1; done < refinements; done++) refine(steps, false);
  keepIfBest(refine(steps, false), steps);
}

function wholeNumbers(values: v128): v128 {
  return v128.and(f32x4.add(values, all(ROUNDER)), i32x4.splat(0xffff));
}

function byteOf(end: usize, channel: usize): v128 {
  return wholeNumbers(f32x4.add(v128.load(end + channel), v128.load(MEAN + channel)));
}

function to565(end: usize): v128 {
  const red = i32x4.shl(i32x4.shr_u(byteOf(end, 0), 3), 11);
  return v128.or(v128.or(red, i32x4.shl(i32x4.shr_u(byteOf(end, 16), 2), 5)), i32x4.shr_u(byteOf(end, 32), 3));
}

function writeBlocks(out: usize, blockBytes: usize): void {
  const steps = v128.load(BEST_STEPS);
  findLine(BEST_ENDS, steps);
  let places = i32x4.splat(0);
  for (let texel = TEXELS; texel < TEXELS + 16 * COLOUR; texel += COLOUR) {
    places = v128.or(i32x4.shr_u(places, 2), i32x4.shl(f32x4.add(nearestStep(texel, steps), all(ROUNDER)), 30));
  }
  // The order of the endpoints tells the mode. Equal ones leave every texel at place 0, which is right in both.
  const first = to565(BEST_ENDS);
  const second = to565(BEST_ENDS + COLOUR);
  const hasFour = f32x4.eq(steps, all(3));
  const swaps = v128.bitselect(i32x4.lt_s(first, second), i32x4.gt_s(first, second), hasFour);
  const ends = v128.bitselect(v128.or(second, i32x4.shl(first, 16)), v128.or(first, i32x4.shl(second, 16)), swaps);
  places = v128.bitselect(i32x4.sub(v128.or(hasFour, i32x4.splat(0xaaaaaaaa)), places), places, swaps);
  // Places 0, 1, 2, 3 have the indices 0, 2, 3, 1, and places 0, 1, 2 of three colours have 0, 2, 1.
  const low = v128.and(places, i32x4.splat(0x55555555));
  const high = v128.and(i32x4.shr_u(places, 1), i32x4.splat(0x55555555));
  const indices = v128.or(high, i32x4.shl(v128.xor(low, v128.and(high, hasFour)), 1));
  const left = i32x4.shuffle(ends, indices, 0, 4, 1, 5);
  const right = i32x4.shuffle(ends, indices, 2, 6, 3, 7);
  v128.store64_lane(out, left, 0);
  v128.store64_lane(out + blockBytes, left, 1);
  v128.store64_lane(out + 2 * blockBytes, right, 0);
  v128.store64_lane(out + 3 * blockBytes, right, 1);
}

function search(spread: v128, allowsHalves: bool, isBest: bool): void {
  findReach();
  v128.store(BEST_ERROR, all(f32.MAX_VALUE));
  fit(1, 1, 3, isBest ? 3 : 2);
  for (let start = BEST_STARTS; isBest && start < BEST_STARTS + 12 * BEST_START_COUNT; start += 12) {
    const steps = load<f32>(start, 8);
    if (steps === 3 || allowsHalves) fit(load<f32>(start), load<f32>(start, 4), steps, 2);
  }
  const isNearlyFlat = f32x4.lt(spread, all(NEARLY_FLAT));
  if (v128.any_true(isNearlyFlat)) {
    startFlat();
    // Only for those blocks, so that no block's bytes depend on the other three.
    keepIfBest(v128.bitselect(refine(3, true), all(f32.MAX_VALUE), isNearlyFlat), 3);
  }
}

/**
 * Writes 8 bytes every `blockBytes`: 8 for BC1, or 16 for the colour of BC3, which has no three-colour mode. Reads and
 * writes up to three blocks past the last.
 */
export function encodeBc1Row(
  strip: usize,
  stride: usize,
  blockCount: i32,
  out: usize,
  blockBytes: usize,
  isBest: bool,
): void {
  const allowsHalves = blockBytes === 8;
  for (let blocks = strip; blocks < strip + 16 * blockCount; blocks += 64, out += 4 * blockBytes) {
    loadTexels(blocks, stride);
    const spread = findAxis();
    const flatLanes = i32x4.bitmask(f32x4.eq(spread, all(0)));
    if (flatLanes !== 15) {
      search(spread, allowsHalves, isBest);
      writeBlocks(out, blockBytes);
    }
    for (let lanes = flatLanes; lanes !== 0; lanes &= lanes - 1) {
      const lane = <usize>ctz(lanes);
      store<u64>(out + lane * blockBytes, flatBlock(load<i32>(blocks + 16 * lane), allowsHalves));
    }
  }
}
