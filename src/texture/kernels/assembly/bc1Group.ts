// Four blocks side by side, which the BC1 encoder treats at once. An f32x4 holds one quantity for all four, and an
// i16x8 holds it for two texels of each. A colour in memory is three such vectors: red, green, blue.
import { all, mulAdd, transposed } from './lanes';

export const COLOUR: usize = 48;
/** Eight i16x8 colours. Each row of the blocks gives two: its texels 0 and 2, then 1 and 3. */
export const TEXELS = memory.data(8 * 48, 16);
export const TEXELS_END = TEXELS + 8 * COLOUR;
export const MEAN = memory.data(48, 16);
/** A unit vector, and how far the texels extend along it on each side of the mean. */
export const AXIS = memory.data(48, 16);
export const EXTENT = memory.data(32, 16);
/** The line between two endpoints: its direction, its middle's place along that, and three thresholds from there. */
const LINE = memory.data(7 * 16, 16);

/** The length of a direction in whole numbers, at which the whole colour cube's projection still fits an i16. */
const UNIT: f32 = 64;
/** Half of a 5-bit step: a shorter line would round to a point and leave the interpolated colours unused. */
const LEAST_EXTENT: f32 = 4;

function dot(ar: v128, ag: v128, ab: v128, br: v128, bg: v128, bb: v128): v128 {
  return mulAdd(ar, br, mulAdd(ag, bg, f32x4.mul(ab, bb)));
}

function dotAt(colour: usize, red: v128, green: v128, blue: v128): v128 {
  return dot(v128.load(colour), v128.load(colour, 16), v128.load(colour, 32), red, green, blue);
}

export function storeColour(at: usize, red: v128, green: v128, blue: v128): void {
  v128.store(at, red);
  v128.store(at, green, 16);
  v128.store(at, blue, 32);
}

/** Each block's value, rounded, for both of its texels. Adding 1.5 * 2^23 leaves it in the float's low bits. */
export function toPairs(values: v128): v128 {
  const bits = f32x4.add(values, all(12582912));
  return i16x8.shuffle(bits, bits, 0, 0, 2, 2, 4, 4, 6, 6);
}

export function sumPairs(pairs: v128): v128 {
  return f32x4.convert_i32x4_s(i32x4.extadd_pairwise_i16x8_s(pairs));
}

function storeRow(at: usize, bytes: v128): void {
  v128.store(at, v128.and(bytes, i16x8.splat(255)));
  v128.store(at, i16x8.shr_u(bytes, 8), COLOUR);
}

export function loadTexels(blocks: usize, stride: usize): void {
  for (let row = blocks, to = TEXELS; to < TEXELS_END; row += stride, to += 2 * COLOUR) {
    const first = transposed(v128.load(row)),
      second = transposed(v128.load(row + 16)),
      third = transposed(v128.load(row + 32)),
      fourth = transposed(v128.load(row + 48));
    const left = i32x4.shuffle(first, second, 0, 4, 1, 5);
    const right = i32x4.shuffle(third, fourth, 0, 4, 1, 5);
    storeRow(to, i64x2.shuffle(left, right, 0, 2));
    storeRow(to + 16, i64x2.shuffle(left, right, 1, 3));
    storeRow(
      to + 32,
      i64x2.shuffle(i32x4.shuffle(first, second, 2, 6, 3, 7), i32x4.shuffle(third, fourth, 2, 6, 3, 7), 0, 2),
    );
  }
}

function addProducts(sum: v128, a: v128, b: v128): v128 {
  return i32x4.add(sum, i32x4.dot_i16x8_s(a, b));
}

function covariance(products: v128, sum: v128, mean: v128): v128 {
  return f32x4.sub(f32x4.convert_i32x4_s(products), f32x4.mul(sum, mean));
}

/** Sets MEAN and AXIS, and gives the sum of squared distances from the mean. It is exact, so 0 means flat. */
export function findAxis(): v128 {
  let r = all(0),
    g = r,
    b = r,
    rr = r,
    rg = r,
    rb = r,
    gg = r,
    gb = r,
    bb = r;
  for (let texels = TEXELS; texels < TEXELS_END; texels += COLOUR) {
    const red = v128.load(texels);
    const green = v128.load(texels, 16);
    const blue = v128.load(texels, 32);
    r = i16x8.add(r, red);
    g = i16x8.add(g, green);
    b = i16x8.add(b, blue);
    rr = addProducts(rr, red, red);
    rg = addProducts(rg, red, green);
    rb = addProducts(rb, red, blue);
    gg = addProducts(gg, green, green);
    gb = addProducts(gb, green, blue);
    bb = addProducts(bb, blue, blue);
  }
  r = sumPairs(r);
  g = sumPairs(g);
  b = sumPairs(b);
  const meanR = f32x4.mul(r, all(0.0625));
  const meanG = f32x4.mul(g, all(0.0625));
  const meanB = f32x4.mul(b, all(0.0625));
  storeColour(MEAN, meanR, meanG, meanB);
  rr = covariance(rr, r, meanR);
  rg = covariance(rg, r, meanG);
  rb = covariance(rb, r, meanB);
  gg = covariance(gg, g, meanG);
  gb = covariance(gb, g, meanB);
  bb = covariance(bb, b, meanB);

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
  const scale = f32x4.div(all(1), lengthOf(x, y, z));
  storeColour(AXIS, f32x4.mul(x, scale), f32x4.mul(y, scale), f32x4.mul(z, scale));
  return f32x4.add(rr, f32x4.add(gg, bb));
}

/** Never zero. */
function lengthOf(x: v128, y: v128, z: v128): v128 {
  return f32x4.sqrt(f32x4.pmax(dot(x, y, z, x, y, z), all(1e-6)));
}

/** The texels' places along the direction in LINE, from the middle in LINE. The products may wrap, the result not. */
function project(texels: usize): v128 {
  const red = i16x8.sub(i16x8.mul(v128.load(texels), v128.load(LINE)), v128.load(LINE, 48));
  return i16x8.add(
    red,
    i16x8.add(
      i16x8.mul(v128.load(texels, 16), v128.load(LINE, 16)),
      i16x8.mul(v128.load(texels, 32), v128.load(LINE, 32)),
    ),
  );
}

export function findExtent(): void {
  const x = f32x4.nearest(f32x4.mul(v128.load(AXIS), all(UNIT)));
  const y = f32x4.nearest(f32x4.mul(v128.load(AXIS, 16), all(UNIT)));
  const z = f32x4.nearest(f32x4.mul(v128.load(AXIS, 32), all(UNIT)));
  storeColour(LINE, toPairs(x), toPairs(y), toPairs(z));
  v128.store(LINE, toPairs(dotAt(MEAN, x, y, z)), 48);
  let low = i16x8.splat(<i16>(-LEAST_EXTENT * UNIT));
  let high = i16x8.splat(<i16>(LEAST_EXTENT * UNIT));
  for (let texels = TEXELS; texels < TEXELS_END; texels += COLOUR) {
    const along = project(texels);
    low = i16x8.min_s(low, along);
    high = i16x8.max_s(high, along);
  }
  low = i32x4.shr_s(i16x8.min_s(low, i32x4.shl(low, 16)), 16);
  high = i32x4.shr_s(i16x8.max_s(high, i32x4.shl(high, 16)), 16);
  v128.store(EXTENT, f32x4.mul(f32x4.convert_i32x4_s(low), all(1 / UNIT)));
  v128.store(EXTENT, f32x4.mul(f32x4.convert_i32x4_s(high), all(1 / UNIT)), 16);
}

/** Prepares negatedSteps for two endpoints relative to the mean. `hasFour` is set for four colours and clear for three. */
export function findLine(ends: usize, hasFour: v128): void {
  const red = f32x4.sub(v128.load(ends, 48), v128.load(ends));
  const green = f32x4.sub(v128.load(ends, 64), v128.load(ends, 16));
  const blue = f32x4.sub(v128.load(ends, 80), v128.load(ends, 32));
  const scale = f32x4.div(all(UNIT), lengthOf(red, green, blue));
  const x = f32x4.nearest(f32x4.mul(red, scale));
  const y = f32x4.nearest(f32x4.mul(green, scale));
  const z = f32x4.nearest(f32x4.mul(blue, scale));
  const span = dot(x, y, z, red, green, blue);
  const outer = toPairs(f32x4.mul(span, v128.bitselect(all(1.0 / 3), all(0.25), hasFour)));
  storeColour(LINE, toPairs(x), toPairs(y), toPairs(z));
  v128.store(LINE, toPairs(mulAdd(span, all(0.5), f32x4.add(dotAt(ends, x, y, z), dotAt(MEAN, x, y, z)))), 48);
  storeColour(LINE + 64, i16x8.neg(outer), v128.andnot(i16x8.splat(i16.MAX_VALUE), hasFour), outer);
}

/** Minus the number of steps from the first endpoint to each texel's nearest colour on the line. */
export function negatedSteps(texels: usize): v128 {
  const along = project(texels);
  const pastOuter = i16x8.add(i16x8.gt_s(along, v128.load(LINE, 64)), i16x8.gt_s(along, v128.load(LINE, 96)));
  return i16x8.add(pastOuter, i16x8.gt_s(along, v128.load(LINE, 80)));
}
