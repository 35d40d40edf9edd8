// Fits two endpoints to some of a block's texels, for BC6H and BC7. Four blocks lie side by side, so each f32x4 holds
// one quantity for all four, and a colour in memory is four such vectors.
import { all, mulAdd, storeWhere } from './lanes';

export const COLOUR: usize = 64;
export const TEXELS = memory.data(16 * 64, 16);
export const ENDS = memory.data(2 * 64, 16);
/** What `measure` gave each texel of the subset, in four bits: texels 0 to 7, then 8 to 15. */
export const INDICES = memory.data(32, 16);
/** What an error in each channel counts for when endpoints are rounded. */
export const CHANNEL_WEIGHTS = memory.data(64, 16);

/** For each texel, whether it is in the subset. The others are 0 in CENTRED, which is relative to MEAN. */
const MASKS = memory.data(16 * 16, 16);
const CENTRED = memory.data(16 * 64, 16);
const MEAN = memory.data(64, 16);
const COUNT = memory.data(16, 16);
/** The texels' extent on their principal axis, as two colours relative to MEAN. */
const EXTENT = memory.data(2 * 64, 16);
/** From the first endpoint to the second, and the same scaled so that a projection on it counts index steps. */
const SPAN = memory.data(64, 16);
const DIRECTION = memory.data(64, 16);
const MOMENTS = memory.data(64, 16);
/** Moving the endpoints from their ideal by a and b adds FIRST_COST a² + SECOND_COST (b + SLOPE a)² to the error. */
const FIRST_COST = memory.data(16, 16);
const SECOND_COST = memory.data(16, 16);
const SLOPE = memory.data(16, 16);
const IDEAL = memory.data(2 * 64, 16);
const ROUNDED = memory.data(2 * 64, 16);

/** Moves a solution towards the previous endpoints, which settles it when all texels have one index. */
const DAMPING: f32 = 0.002;

/** The channels that are fitted, as byte offsets in a colour: the first three, all four, or the last alone. */
let first: usize = 0;
let end: usize = 0;

export function selectChannels(from: i32, count: i32): void {
  first = 16 * from;
  end = first + 16 * count;
}

/** `subsets` has two bits for each texel. */
export function selectSubset(subsets: v128, subset: i32): void {
  const wanted = i32x4.splat(subset);
  const twoBits = i32x4.splat(3);
  let count = i32x4.splat(0);
  for (let at: usize = 0; at < 256; at += 16, subsets = i32x4.shr_u(subsets, 2)) {
    const mask = i32x4.eq(v128.and(subsets, twoBits), wanted);
    v128.store(MASKS + at, mask);
    count = i32x4.sub(count, mask);
  }
  v128.store(COUNT, f32x4.convert_i32x4_s(count));
}

export function centre(): void {
  for (let channel = first; channel < end; channel += 16) {
    let sum = all(0);
    for (let at: usize = 0; at < 256; at += 32) {
      const one = v128.and(v128.load(channel + 4 * at, TEXELS), v128.load(at, MASKS));
      sum = f32x4.add(
        sum,
        f32x4.add(one, v128.and(v128.load(channel + 4 * at, TEXELS + 64), v128.load(at, MASKS + 16))),
      );
    }
    const mean = f32x4.div(sum, v128.load(COUNT));
    v128.store(MEAN + channel, mean);
    for (let at: usize = 0; at < 256; at += 16) {
      const offset = f32x4.sub(v128.load(channel + 4 * at, TEXELS), mean);
      v128.store(channel + 4 * at, v128.and(offset, v128.load(at, MASKS)), CENTRED);
    }
  }
}

/** Row after row, each a colour. */
export const COVARIANCE = memory.data(4 * 64, 16);

function storeCovariance(row: usize, column: usize, value: v128): void {
  v128.store(COVARIANCE + 64 * row + 16 * column, value);
  v128.store(COVARIANCE + 64 * column + 16 * row, value);
}

function findCovariance(): void {
  let rr = all(0),
    rg = rr,
    rb = rr,
    gg = rr,
    gb = rr,
    bb = rr;
  for (let at: usize = 0; at < 1024; at += 64) {
    const r = v128.load(at, CENTRED),
      g = v128.load(at, CENTRED + 16),
      b = v128.load(at, CENTRED + 32);
    rr = mulAdd(r, r, rr);
    rg = mulAdd(r, g, rg);
    rb = mulAdd(r, b, rb);
    gg = mulAdd(g, g, gg);
    gb = mulAdd(g, b, gb);
    bb = mulAdd(b, b, bb);
  }
  storeCovariance(0, 0, rr);
  storeCovariance(0, 1, rg);
  storeCovariance(0, 2, rb);
  storeCovariance(1, 1, gg);
  storeCovariance(1, 2, gb);
  storeCovariance(2, 2, bb);
  let ra = all(0),
    ga = ra,
    ba = ra,
    aa = ra;
  for (let at: usize = 0; end === COLOUR && at < 1024; at += 64) {
    const a = v128.load(at, CENTRED + 48);
    ra = mulAdd(v128.load(at, CENTRED), a, ra);
    ga = mulAdd(v128.load(at, CENTRED + 16), a, ga);
    ba = mulAdd(v128.load(at, CENTRED + 32), a, ba);
    aa = mulAdd(a, a, aa);
  }
  storeCovariance(0, 3, ra);
  storeCovariance(1, 3, ga);
  storeCovariance(2, 3, ba);
  storeCovariance(3, 3, aa);
}

export function dotAt(colour: usize, x: v128, y: v128, z: v128, w: v128): v128 {
  const left = mulAdd(v128.load(colour), x, f32x4.mul(v128.load(colour, 16), y));
  return f32x4.add(left, mulAdd(v128.load(colour, 32), z, f32x4.mul(v128.load(colour, 48), w)));
}

function storeColour(at: usize, x: v128, y: v128, z: v128, w: v128): void {
  v128.store(at, x);
  v128.store(at, y, 16);
  v128.store(at, z, 32);
  v128.store(at, w, 48);
}

/** Sets DIRECTION to a unit vector, by power iteration from the covariance of the channel that varies most. */
function findAxis(): void {
  findCovariance();
  let most = all(1e-3),
    x = most,
    y = most,
    z = most,
    w = all(0);
  for (let channel: usize = 0; channel < end; channel += 16) {
    const row = COVARIANCE + 4 * channel;
    const leads = f32x4.gt(v128.load(row + channel), most);
    most = f32x4.pmax(most, v128.load(row + channel));
    x = v128.bitselect(v128.load(row), x, leads);
    y = v128.bitselect(v128.load(row, 16), y, leads);
    z = v128.bitselect(v128.load(row, 32), z, leads);
    w = v128.bitselect(v128.load(row, 48), w, leads);
  }
  const scale = f32x4.div(all(1), most);
  for (let iteration = 0; iteration < 2; iteration++) {
    const a = f32x4.mul(x, scale),
      b = f32x4.mul(y, scale),
      c = f32x4.mul(z, scale),
      d = f32x4.mul(w, scale);
    x = dotAt(COVARIANCE, a, b, c, d);
    y = dotAt(COVARIANCE + 64, a, b, c, d);
    z = dotAt(COVARIANCE + 128, a, b, c, d);
    w = dotAt(COVARIANCE + 192, a, b, c, d);
  }
  const squared = f32x4.add(mulAdd(x, x, f32x4.mul(y, y)), mulAdd(z, z, f32x4.mul(w, w)));
  const unit = f32x4.div(all(1), f32x4.sqrt(f32x4.pmax(squared, all(1e-12))));
  storeColour(DIRECTION, f32x4.mul(x, unit), f32x4.mul(y, unit), f32x4.mul(z, unit), f32x4.mul(w, unit));
}

/** Each texel's place along DIRECTION. */
const PLACES = memory.data(16 * 16, 16);

function project(): void {
  const x = v128.load(DIRECTION),
    y = v128.load(DIRECTION, 16),
    z = v128.load(DIRECTION, 32),
    w = v128.load(DIRECTION, 48);
  if (first !== 0) {
    for (let at: usize = 0; at < 256; at += 16) v128.store(at, f32x4.mul(v128.load(4 * at, CENTRED + 48), w), PLACES);
    return;
  }
  const hasFour = end === COLOUR;
  for (let at: usize = 0; at < 256; at += 16) {
    let place = mulAdd(v128.load(4 * at, CENTRED), x, f32x4.mul(v128.load(4 * at, CENTRED + 16), y));
    if (hasFour) place = mulAdd(v128.load(4 * at, CENTRED + 48), w, place);
    v128.store(at, mulAdd(v128.load(4 * at, CENTRED + 32), z, place), PLACES);
  }
}

/** Call it after the texels, the subset or the channels have changed. */
export function findExtent(): void {
  centre();
  if (first === 0) findAxis();
  else v128.store(DIRECTION, all(1), 48);
  project();
  let low = all(0),
    high = low;
  for (let at: usize = 0; at < 256; at += 16) {
    low = f32x4.pmin(low, v128.load(at, PLACES));
    high = f32x4.pmax(high, v128.load(at, PLACES));
  }
  for (let channel = first; channel < end; channel += 16) {
    v128.store(channel, f32x4.mul(v128.load(channel, DIRECTION), low), EXTENT);
    v128.store(channel, f32x4.mul(v128.load(channel, DIRECTION), high), EXTENT + 64);
  }
}

/** Puts ENDS at the extent, with each end moved outwards by a share of its length. */
export function startAtExtent(lowShare: f32, highShare: f32): void {
  for (let channel = first; channel < end; channel += 16) {
    const low = v128.load(channel, EXTENT),
      high = v128.load(channel, EXTENT + 64),
      mean = v128.load(channel, MEAN);
    const length = f32x4.sub(high, low);
    v128.store(channel, f32x4.add(mulAdd(length, all(-lowShare), low), mean), ENDS);
    v128.store(channel, f32x4.add(mulAdd(length, all(highShare), high), mean), ENDS + 64);
  }
}

/** Sets PLACES for the line between ENDS, and gives the first endpoint's own place. */
function projectOnEnds(steps: f32): v128 {
  let squared = all(1e-6);
  for (let channel = first; channel < end; channel += 16) {
    const span = f32x4.sub(v128.load(channel, ENDS + 64), v128.load(channel, ENDS));
    v128.store(channel, span, SPAN);
    squared = mulAdd(span, span, squared);
  }
  const scale = f32x4.div(all(steps), squared);
  let origin = all(0);
  for (let channel = first; channel < end; channel += 16) {
    const direction = f32x4.mul(v128.load(channel, SPAN), scale);
    v128.store(channel, direction, DIRECTION);
    origin = mulAdd(f32x4.sub(v128.load(channel, ENDS), v128.load(channel, MEAN)), direction, origin);
  }
  project();
  return origin;
}

/**
 * Gives each texel the nearest of the colours that lie `steps` apart, and moves ENDS to the least-squares solution.
 * The formats' weights are the even steps, rounded to 64ths.
 */
export function refine(steps: f32): void {
  const origin = projectOnEnds(steps);
  const zero = all(0),
    last = all(steps),
    perStep = all(64 / steps);
  const hasColour = first === 0,
    hasAlpha = end === COLOUR;
  let sum = zero,
    squareSum = zero,
    r = zero,
    g = zero,
    b = zero,
    a = zero;
  for (let at: usize = 0; at < 256; at += 16) {
    const index = f32x4.nearest(f32x4.pmin(f32x4.pmax(f32x4.sub(v128.load(at, PLACES), origin), zero), last));
    const weight = v128.and(f32x4.nearest(f32x4.mul(index, perStep)), v128.load(at, MASKS));
    sum = f32x4.add(sum, weight);
    squareSum = mulAdd(weight, weight, squareSum);
    if (hasAlpha) a = mulAdd(weight, v128.load(4 * at, CENTRED + 48), a);
    if (!hasColour) continue;
    r = mulAdd(weight, v128.load(4 * at, CENTRED), r);
    g = mulAdd(weight, v128.load(4 * at, CENTRED + 16), g);
    b = mulAdd(weight, v128.load(4 * at, CENTRED + 32), b);
  }
  storeColour(MOMENTS, r, g, b, a);
  solve(f32x4.mul(sum, all(1.0 / 64)), f32x4.mul(squareSum, all(1.0 / 4096)));
}

/** With u as a texel's share of the second endpoint, it is given the sums of u and of u². */
function solve(shares: v128, squares: v128): void {
  const damping = all(DAMPING);
  const ab = f32x4.sub(shares, squares);
  const aa = f32x4.add(f32x4.sub(f32x4.sub(v128.load(COUNT), shares), ab), damping);
  const bb = f32x4.add(squares, damping);
  const perBb = f32x4.div(all(1), bb);
  const slope = f32x4.mul(ab, perBb);
  const firstCost = f32x4.sub(aa, f32x4.mul(ab, slope));
  const perFirstCost = f32x4.div(all(1), firstCost);
  v128.store(FIRST_COST, firstCost);
  v128.store(SECOND_COST, bb);
  v128.store(SLOPE, slope);
  for (let channel = first; channel < end; channel += 16) {
    const mean = v128.load(channel, MEAN);
    const moment = f32x4.mul(v128.load(channel, MOMENTS), all(1.0 / 64));
    const towardsFirst = f32x4.sub(f32x4.mul(f32x4.sub(v128.load(channel, ENDS), mean), damping), moment);
    const towardsSecond = mulAdd(f32x4.sub(v128.load(channel, ENDS + 64), mean), damping, moment);
    const one = f32x4.mul(f32x4.sub(towardsFirst, f32x4.mul(slope, towardsSecond)), perFirstCost);
    v128.store(channel, f32x4.add(one, mean), ENDS);
    v128.store(channel, f32x4.add(f32x4.sub(f32x4.mul(towardsSecond, perBb), f32x4.mul(slope, one)), mean), ENDS + 64);
  }
}

/**
 * Sets ROUNDED to the best bytes that have `bits` bits and then, where `parityBits` is 1, the given lowest bit. Both
 * neighbours of the first endpoint are tried, each with the second endpoint that suits it. Gives the added error.
 */
function roundWith(bits: i32, parityBits: i32, firstParity: f32, secondParity: f32, triesBoth: bool): v128 {
  const total = bits + parityBits;
  const perLevel = <f32>(1 << parityBits);
  // A level becomes a byte by repeating its top bits below it.
  const widening = <f32>((256 >> total) * ((1 << total) + 1)) / <f32>(1 << total);
  const toLevel = all(<f32>((1 << total) - 1) / (255 * perLevel)),
    toByte = all(perLevel * widening);
  const zero = all(0),
    top = all(<f32>((1 << bits) - 1));
  let added = zero;
  for (let channel = first; channel < end; channel += 16) {
    const idealA = v128.load(channel, IDEAL);
    let level = f32x4.floor(mulAdd(idealA, toLevel, all((<f32>!triesBoth - firstParity) / 2)));
    let least = all(f32.MAX_VALUE),
      bestA = zero,
      bestB = zero;
    for (let side = 0; side <= <i32>triesBoth; side++, level = f32x4.add(level, all(1))) {
      const a = f32x4.floor(mulAdd(f32x4.pmin(f32x4.pmax(level, zero), top), toByte, all(firstParity * widening)));
      const movedA = f32x4.sub(a, idealA);
      const idealB = f32x4.sub(v128.load(channel, IDEAL + 64), f32x4.mul(movedA, v128.load(SLOPE)));
      const levelB = f32x4.nearest(mulAdd(idealB, toLevel, all(-secondParity / 2)));
      const b = f32x4.floor(mulAdd(f32x4.pmin(f32x4.pmax(levelB, zero), top), toByte, all(secondParity * widening)));
      const movedB = f32x4.sub(b, idealB);
      const error = mulAdd(
        f32x4.mul(movedA, movedA),
        v128.load(FIRST_COST),
        f32x4.mul(f32x4.mul(movedB, movedB), v128.load(SECOND_COST)),
      );
      const wins = f32x4.lt(error, least);
      least = f32x4.pmin(least, error);
      bestA = v128.bitselect(a, bestA, wins);
      bestB = v128.bitselect(b, bestB, wins);
    }
    v128.store(channel, bestA, ROUNDED);
    v128.store(channel, bestB, ROUNDED + 64);
    added = mulAdd(least, v128.load(channel, CHANNEL_WEIGHTS), added);
  }
  return added;
}

/** After `refine`, moves ENDS to bytes that BC7 can store. `parities` has a bit for each allowed pair of lowest bits. */
export function roundEnds(bits: i32, parities: i32, triesBoth: bool): void {
  for (let at: usize = 0; at < 128; at += 16) v128.store(at, v128.load(at, ENDS), IDEAL);
  let least = all(f32.MAX_VALUE);
  for (let left = max(1, parities); left !== 0; left &= left - 1) {
    const pair = ctz(left);
    const added = roundWith(bits, min(1, parities), <f32>(pair & 1), <f32>(pair >> 1), triesBoth);
    const wins = f32x4.lt(added, least);
    least = f32x4.pmin(least, added);
    for (let channel = first; channel < end; channel += 16) {
      storeWhere(ENDS + channel, v128.load(channel, ROUNDED), wins);
      storeWhere(ENDS + 64 + channel, v128.load(channel, ROUNDED + 64), wins);
    }
  }
}

/** The 1/256 rounds halves up, as the decoder does. */
function channelError(texel: usize, channel: usize, share: v128, nudge: v128): v128 {
  const decoded = f32x4.nearest(mulAdd(v128.load(SPAN + channel), share, f32x4.add(v128.load(ENDS + channel), nudge)));
  const difference = f32x4.sub(decoded, v128.load(texel + channel, TEXELS));
  return f32x4.mul(difference, difference);
}

const CHOSEN = memory.data(16 * 16, 16);
const ERRORS = memory.data(16 * 16, 16);

/**
 * Sets INDICES for ENDS, and gives the subset's exact error. The decoder's rounding can make a texel's second nearest
 * place on the line the better one, which `triesBoth` finds.
 */
export function measure(steps: f32, triesBoth: bool): v128 {
  const origin = projectOnEnds(steps);
  const zero = all(0),
    last = all(steps),
    perStep = all(64 / steps),
    perWeight = all(1.0 / 64),
    nudge = all(1.0 / 256);
  const hasColour = first === 0,
    hasAlpha = end === COLOUR;
  for (let pass = 0; pass <= <i32>triesBoth; pass++) {
    const start = f32x4.sub(origin, all(triesBoth ? 0.98 * (<f32>pass - 0.5) : 0));
    for (let at: usize = 0; at < 256; at += 16) {
      let index = f32x4.nearest(f32x4.pmin(f32x4.pmax(f32x4.sub(v128.load(at, PLACES), start), zero), last));
      const share = f32x4.mul(f32x4.nearest(f32x4.mul(index, perStep)), perWeight);
      let error = hasAlpha ? channelError(4 * at, 48, share, nudge) : zero;
      if (hasColour) {
        const redGreen = f32x4.add(channelError(4 * at, 0, share, nudge), channelError(4 * at, 16, share, nudge));
        error = f32x4.add(redGreen, f32x4.add(channelError(4 * at, 32, share, nudge), error));
      }
      if (pass > 0) {
        index = v128.bitselect(index, v128.load(at, CHOSEN), f32x4.lt(error, v128.load(at, ERRORS)));
        error = f32x4.pmin(error, v128.load(at, ERRORS));
      }
      v128.store(at, index, CHOSEN);
      v128.store(at, error, ERRORS);
    }
  }
  // Adding 2^23 leaves a whole number in a float's low bits.
  const toBits = all(8388608);
  let total = zero;
  for (let half: usize = 0; half < 32; half += 16) {
    let indices = zero;
    for (let at: usize = half << 3; at < (half << 3) + 128; at += 16) {
      const mask = v128.load(at, MASKS);
      total = f32x4.add(total, v128.and(v128.load(at, ERRORS), mask));
      indices = v128.or(
        i32x4.shr_u(indices, 4),
        i32x4.shl(v128.and(f32x4.add(v128.load(at, CHOSEN), toBits), mask), 28),
      );
    }
    v128.store(INDICES + half, indices);
  }
  return total;
}
