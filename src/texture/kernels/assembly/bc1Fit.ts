// The search for a block's endpoints. A fit starts from two points on the principal axis of the texels, and repeats two
// moves: give each texel the nearest colour on the line, then solve for the endpoints by least squares. A fit that takes
// 3 steps from one endpoint to the other is the four-colour mode; one that takes 2 is the three-colour mode, whose
// transparent entry is never used.
import { flatPair } from './bc1Flat';
import {
  AXIS,
  COLOUR,
  findLine,
  findExtent,
  MEAN,
  EXTENT,
  negatedSteps,
  storeColour,
  sumPairs,
  TEXELS,
  TEXELS_END,
} from './bc1Group';
import { all, mulAdd, storeWhere } from './lanes';

/** Two endpoints each, relative to the mean. */
const ENDS = memory.data(2 * 48, 16);
export const BEST_ENDS = memory.data(2 * 48, 16);
export const BEST_HAS_FOUR = memory.data(16, 16);
const BEST_ERROR = memory.data(16, 16);

/** Each start scales the texels' extent on the two sides, and gives the number of steps. */
const BEST_STARTS = memory.data<f32>([
  0.75, 0.75, 3, 1.7, 0.9, 3, 0.9, 1.7, 3, 1.1, 0.65, 3, 0.65, 1.1, 3, 0.9, 0.9, 2,
]);
const BEST_START_COUNT = 6;

/** Blocks whose squared distances from their mean add up to less also try the endpoints of that flat colour. */
const NEARLY_FLAT: f32 = 64;
/** Moves a solution towards the previous endpoints, which settles it when all texels have one index. */
const DAMPING: f32 = 0.01;

function startOnAxis(lowScale: f32, highScale: f32): void {
  const low = f32x4.mul(v128.load(EXTENT), all(lowScale));
  const high = f32x4.mul(v128.load(EXTENT, 16), all(highScale));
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

// With u as a texel's share of the second endpoint, the indices come down to AA, AB and BB, the sums of (1 - u)²,
// (1 - u)u and u², and to each channel's moment, the sum of u times the texel's distance from the mean.
// These live in memory, and the solve runs in short loops, because V8 would otherwise repeat the divisions for each
// channel, in one chain that is too long for the CPU to overlap.
const AA = memory.data(16, 16);
const AB = memory.data(16, 16);
const BB = memory.data(16, 16);
const MOMENTS = memory.data(48, 16);
/** What the moments of the first and of the second endpoint do to the first, and how the second follows. */
const SOLUTION = memory.data(48, 16);
/** Two candidates for each of two endpoints. */
const CANDIDATES = memory.data(4 * 48, 16);

/** By channel: the top level, levels per byte value, and the factor that repeats a level's top bits below it. */
const LEVELS = memory.data(3 * 48, 16);
for (let channel: usize = 0; channel < COLOUR; channel += 16) {
  const top: f32 = channel === 16 ? 63 : 31;
  v128.store(LEVELS + channel, all(top));
  v128.store(LEVELS + channel, all(top / 255), COLOUR);
  v128.store(LEVELS + channel, all(channel === 16 ? 4.0625 : 8.25), 2 * COLOUR);
}

/** Gives each texel its index for ENDS, and gathers the sums. */
function assignTexels(steps: i32): void {
  findLine(ENDS, i32x4.splat(steps === 3 ? -1 : 0));
  let sum = all(0),
    squareSum = sum,
    red = sum,
    green = sum,
    blue = sum;
  for (let texels = TEXELS; texels < TEXELS_END; texels += COLOUR) {
    const negated = negatedSteps(texels);
    sum = i16x8.sub(sum, negated);
    squareSum = i16x8.add(squareSum, i16x8.mul(negated, negated));
    red = i16x8.sub(red, i16x8.mul(negated, v128.load(texels)));
    green = i16x8.sub(green, i16x8.mul(negated, v128.load(texels, 16)));
    blue = i16x8.sub(blue, i16x8.mul(negated, v128.load(texels, 32)));
  }
  const share = all(steps === 3 ? 1.0 / 3 : 0.5);
  const shares = f32x4.mul(sumPairs(sum), share);
  const bb = f32x4.mul(sumPairs(squareSum), f32x4.mul(share, share));
  const ab = f32x4.sub(shares, bb);
  const aa = f32x4.sub(f32x4.sub(all(16), shares), ab);
  const dampedBb = f32x4.add(bb, all(DAMPING));
  const determinant = f32x4.sub(f32x4.mul(f32x4.add(aa, all(DAMPING)), dampedBb), f32x4.mul(ab, ab));
  v128.store(AA, aa);
  v128.store(AB, ab);
  v128.store(BB, bb);
  storeColour(SOLUTION, f32x4.div(dampedBb, determinant), f32x4.div(ab, determinant), f32x4.div(all(1), dampedBb));
  storeColour(
    MOMENTS,
    momentOf(red, 0, share, shares),
    momentOf(green, 16, share, shares),
    momentOf(blue, 32, share, shares),
  );
}

function momentOf(sums: v128, channel: usize, share: v128, shares: v128): v128 {
  return f32x4.sub(f32x4.mul(sumPairs(sums), share), f32x4.mul(v128.load(MEAN + channel), shares));
}

/** What the indices make of the error of one channel with endpoints a and b, less a constant. */
function channelError(channel: usize, a: v128, b: v128): v128 {
  const cross = mulAdd(f32x4.mul(a, b), v128.load(AB), f32x4.mul(f32x4.sub(a, b), v128.load(MOMENTS + channel)));
  return f32x4.add(
    mulAdd(f32x4.mul(a, a), v128.load(AA), f32x4.mul(f32x4.mul(b, b), v128.load(BB))),
    f32x4.add(cross, cross),
  );
}

/** A value relative to the mean, in 5- or 6-bit levels. */
function levelOf(channel: usize, value: v128): v128 {
  return f32x4.mul(f32x4.add(value, v128.load(MEAN + channel)), v128.load(LEVELS + channel + COLOUR));
}

/** The reverse, for a whole level. */
function valueOf(channel: usize, level: v128): v128 {
  const stored = f32x4.pmin(f32x4.pmax(level, all(0)), v128.load(LEVELS + channel));
  return f32x4.sub(f32x4.floor(f32x4.mul(stored, v128.load(LEVELS + channel + 2 * COLOUR))), v128.load(MEAN + channel));
}

function secondMoment(channel: usize): v128 {
  return mulAdd(all(DAMPING), v128.load(ENDS + channel + COLOUR), v128.load(MOMENTS + channel));
}

function idealFirst(channel: usize): v128 {
  const firstMoment = f32x4.sub(f32x4.mul(all(DAMPING), v128.load(ENDS + channel)), v128.load(MOMENTS + channel));
  return f32x4.sub(
    f32x4.mul(firstMoment, v128.load(SOLUTION)),
    f32x4.mul(secondMoment(channel), v128.load(SOLUTION, 16)),
  );
}

function idealSecond(channel: usize, first: v128): v128 {
  return f32x4.mul(f32x4.sub(secondMoment(channel), f32x4.mul(v128.load(AB), first)), v128.load(SOLUTION, 32));
}

/** The best storable second endpoint to go with `first`. */
function secondFor(channel: usize, first: v128): v128 {
  return valueOf(channel, f32x4.nearest(levelOf(channel, idealSecond(channel, first))));
}

/** Moves ENDS to the best storable endpoints for the indices, trying both neighbours of the first. Gives the error. */
function solve(): v128 {
  for (let channel: usize = 0; channel < COLOUR; channel += 16) {
    const level = f32x4.floor(levelOf(channel, idealFirst(channel)));
    v128.store(CANDIDATES + channel, valueOf(channel, level));
    v128.store(CANDIDATES + channel + COLOUR, valueOf(channel, f32x4.add(level, all(1))));
  }
  for (let channel: usize = 0; channel < COLOUR; channel += 16) {
    const lower = secondFor(channel, v128.load(CANDIDATES + channel));
    const upper = secondFor(channel, v128.load(CANDIDATES + channel + COLOUR));
    v128.store(CANDIDATES + channel + 2 * COLOUR, lower);
    v128.store(CANDIDATES + channel + 3 * COLOUR, upper);
  }
  let error = all(0);
  for (let channel: usize = 0; channel < COLOUR; channel += 16) {
    const lowerA = v128.load(CANDIDATES + channel);
    const upperA = v128.load(CANDIDATES + channel + COLOUR);
    const lowerB = v128.load(CANDIDATES + channel + 2 * COLOUR);
    const upperB = v128.load(CANDIDATES + channel + 3 * COLOUR);
    const lowerError = channelError(channel, lowerA, lowerB);
    const upperError = channelError(channel, upperA, upperB);
    const upperWins = f32x4.lt(upperError, lowerError);
    v128.store(ENDS + channel, v128.bitselect(upperA, lowerA, upperWins));
    v128.store(ENDS + channel + COLOUR, v128.bitselect(upperB, lowerB, upperWins));
    error = f32x4.add(error, f32x4.pmin(lowerError, upperError));
  }
  return error;
}

/** Moves ENDS to the best endpoints for the indices, storable or not. */
function solveIdeal(): void {
  for (let channel: usize = 0; channel < COLOUR; channel += 16) {
    const first = idealFirst(channel);
    v128.store(ENDS + channel + COLOUR, idealSecond(channel, first));
    v128.store(ENDS + channel, first);
  }
}

function errorOfEnds(): v128 {
  let error = all(0);
  for (let channel: usize = 0; channel < COLOUR; channel += 16) {
    error = f32x4.add(error, channelError(channel, v128.load(ENDS + channel), v128.load(ENDS + channel + COLOUR)));
  }
  return error;
}

function keepIfBest(error: v128, steps: i32): void {
  const isBetter = f32x4.lt(error, v128.load(BEST_ERROR));
  storeWhere(BEST_ERROR, error, isBetter);
  storeWhere(BEST_HAS_FOUR, i32x4.splat(steps === 3 ? -1 : 0), isBetter);
  for (let at: usize = 0; at < 2 * COLOUR; at += 16) storeWhere(BEST_ENDS + at, v128.load(ENDS + at), isBetter);
}

function fit(lowScale: f32, highScale: f32, steps: i32, refinements: i32, isBest: bool): void {
  startOnAxis(lowScale, highScale);
  for (let done = 1; done < refinements; done++) {
    assignTexels(steps);
    // Rounding on the way gains 0.02 dB with many starts and nothing with one, for a tenth more time.
    if (isBest) solve();
    else solveIdeal();
  }
  assignTexels(steps);
  keepIfBest(solve(), steps);
}

export function searchEndpoints(spread: v128, allowsHalves: bool, isBest: bool): void {
  findExtent();
  v128.store(BEST_ERROR, all(f32.MAX_VALUE));
  fit(1, 1, 3, isBest ? 3 : 2, isBest);
  for (let start = BEST_STARTS; isBest && start < BEST_STARTS + 12 * BEST_START_COUNT; start += 12) {
    const steps = <i32>load<f32>(start, 8);
    if (steps === 3 || allowsHalves) fit(load<f32>(start), load<f32>(start, 4), steps, 2, true);
  }
  const isNearlyFlat = f32x4.lt(spread, all(NEARLY_FLAT));
  if (v128.any_true(isNearlyFlat)) {
    startFlat();
    assignTexels(3);
    // Only for those blocks, so that no block's bytes depend on the other three.
    keepIfBest(v128.bitselect(errorOfEnds(), all(f32.MAX_VALUE), isNearlyFlat), 3);
  }
}
