// Ranks the partitions of four blocks without fitting them. A line through a subset leaves the trace of its covariance
// less the largest eigenvalue, and the covariance's Frobenius norm stands in for that eigenvalue.
import {
  SECOND_OF_THREE_ANCHORS,
  SECOND_OF_TWO_ANCHORS,
  THIRD_OF_THREE_ANCHORS,
  THREE_SUBSETS,
  TWO_SUBSETS,
} from '../../blocks/bc7Tables';
import { all, mulAdd } from './lanes';
import { COVARIANCE, dotAt, TEXELS } from './lineFit';

/** Two bits for each texel. */
function subsetsOf(subsetCount: i32, partition: i32): i32 {
  return load<i32>(SUBSETS + 256 * (subsetCount - 1) + 4 * partition);
}

/** The texel whose index is stored without its top bit. */
export function anchorOf(subsetCount: i32, partition: i32, subset: i32): i32 {
  if (subset === 0) return 0;
  if (subsetCount === 2) return SECOND_OF_TWO_ANCHORS[partition];
  return subset === 1 ? SECOND_OF_THREE_ANCHORS[partition] : THIRD_OF_THREE_ANCHORS[partition];
}

/** A bit for each texel of a subset. */
export function membersOf(subsetCount: i32, partition: i32, subset: i32): i32 {
  return load<u16>(MEMBERS + 512 * (subsetCount - 1) + 8 * partition + 2 * subset);
}

/** By subset count and partition: two bits for each texel, and for each subset a bit for each of its texels. */
const SUBSETS = memory.data(3 * 64 * 4, 4);
const MEMBERS = memory.data(3 * 64 * 8, 4);
for (let at = 0; at < 3 * 64; at++) {
  for (let texel = 0; texel < 16; texel++) {
    const subset =
      at < 64
        ? 0
        : at < 128
          ? (TWO_SUBSETS[at - 64] >> texel) & 1
          : (<i32>(THREE_SUBSETS[at - 128] >> (2 * texel))) & 3;
    store<i32>(SUBSETS + 4 * at, load<i32>(SUBSETS + 4 * at) | (subset << (2 * texel)));
    store<u64>(MEMBERS + 8 * at, load<u64>(MEMBERS + 8 * at) | ((<u64>1) << (16 * subset + texel)));
  }
}

/** For each row and each choice of its four texels, the sums of: r, g, b, rr, gg, bb, rg, rb, gb, a, aa, ra, ga, ba. */
const ROW_SUMS = memory.data(4 * 16 * 256, 16);
/** By partition: the error that its lines leave, and the spread along them. */
export const SCORES = memory.data(64 * 32, 16);
export const ROTATION_SCORES = memory.data(4 * 32, 16);

export function sumRows(withAlpha: bool): void {
  const length: usize = withAlpha ? 14 * 16 : 9 * 16;
  for (let texel: usize = 0; texel < 16; texel++) {
    // Relative to the first texel, which keeps the products small enough to be precise.
    const at = TEXELS + 64 * texel;
    const r = f32x4.sub(v128.load(at), v128.load(TEXELS)),
      g = f32x4.sub(v128.load(at, 16), v128.load(TEXELS, 16));
    const b = f32x4.sub(v128.load(at, 32), v128.load(TEXELS, 32)),
      a = f32x4.sub(v128.load(at, 48), v128.load(TEXELS, 48));
    const row = ROW_SUMS + 4096 * (texel >> 2);
    const own = row + ((<usize>256) << (texel & 3));
    v128.store(own, r);
    v128.store(own, g, 16);
    v128.store(own, b, 32);
    v128.store(own, f32x4.mul(r, r), 48);
    v128.store(own, f32x4.mul(g, g), 64);
    v128.store(own, f32x4.mul(b, b), 80);
    v128.store(own, f32x4.mul(r, g), 96);
    v128.store(own, f32x4.mul(r, b), 112);
    v128.store(own, f32x4.mul(g, b), 128);
    v128.store(own, a, 144);
    v128.store(own, f32x4.mul(a, a), 160);
    v128.store(own, f32x4.mul(r, a), 176);
    v128.store(own, f32x4.mul(g, a), 192);
    v128.store(own, f32x4.mul(b, a), 208);
    for (let sum: usize = 0; sum < length; sum += 16) {
      const value = v128.load(own + sum);
      for (let others = row + 256; others < own; others += 256)
        v128.store(own + others - row + sum, f32x4.add(v128.load(others + sum), value));
    }
  }
}

function sumOf(one: usize, two: usize, three: usize, four: usize, at: usize): v128 {
  return f32x4.add(
    f32x4.add(v128.load(one + at), v128.load(two + at)),
    f32x4.add(v128.load(three + at), v128.load(four + at)),
  );
}

function lessProduct(value: v128, a: v128, b: v128): v128 {
  return f32x4.sub(value, f32x4.mul(a, b));
}

function addScore(members: usize, score: usize, hasAlpha: bool): void {
  const p = ROW_SUMS + ((members & 15) << 8),
    q = ROW_SUMS + 4096 + ((members & 0xf0) << 4);
  const s = ROW_SUMS + 8192 + (members & 0xf00),
    t = ROW_SUMS + 12288 + ((members & 0xf000) >> 4);
  const share = all(1 / <f32>popcnt(<i32>members));
  const r = sumOf(p, q, s, t, 0),
    g = sumOf(p, q, s, t, 16),
    b = sumOf(p, q, s, t, 32);
  const meanR = f32x4.mul(r, share),
    meanG = f32x4.mul(g, share),
    meanB = f32x4.mul(b, share);
  const rr = lessProduct(sumOf(p, q, s, t, 48), r, meanR);
  const gg = lessProduct(sumOf(p, q, s, t, 64), g, meanG);
  const bb = lessProduct(sumOf(p, q, s, t, 80), b, meanB);
  let trace = f32x4.add(f32x4.add(rr, gg), bb);
  let diagonal = mulAdd(rr, rr, mulAdd(gg, gg, f32x4.mul(bb, bb)));
  const rg = lessProduct(sumOf(p, q, s, t, 96), g, meanR);
  const rb = lessProduct(sumOf(p, q, s, t, 112), b, meanR);
  const gb = lessProduct(sumOf(p, q, s, t, 128), b, meanG);
  let others = mulAdd(rg, rg, mulAdd(rb, rb, f32x4.mul(gb, gb)));
  if (hasAlpha) {
    const a = sumOf(p, q, s, t, 144);
    const aa = lessProduct(sumOf(p, q, s, t, 160), a, f32x4.mul(a, share));
    const ra = lessProduct(sumOf(p, q, s, t, 176), a, meanR);
    const ga = lessProduct(sumOf(p, q, s, t, 192), a, meanG);
    const ba = lessProduct(sumOf(p, q, s, t, 208), a, meanB);
    trace = f32x4.add(trace, aa);
    diagonal = mulAdd(aa, aa, diagonal);
    others = mulAdd(ra, ra, mulAdd(ga, ga, mulAdd(ba, ba, others)));
  }
  const spread = f32x4.sqrt(f32x4.add(diagonal, f32x4.add(others, others)));
  v128.store(score, f32x4.add(v128.load(score), f32x4.sub(trace, spread)));
  v128.store(score, f32x4.add(v128.load(score, 16), spread), 16);
}

/** After `sumRows`, scores the first `count` partitions. */
export function scorePartitions(subsetCount: i32, count: i32, hasAlpha: bool): void {
  memory.fill(SCORES, 0, 32 * count);
  for (let subset = 0; subset < subsetCount; subset++) {
    for (let partition = 0; partition < count; partition++)
      addScore(membersOf(subsetCount, partition, subset), SCORES + 32 * partition, hasAlpha);
  }
}

/** Scores BC7's four rotations, each of which sets one channel apart, from the COVARIANCE of whole blocks. */
export function scoreRotations(): void {
  let trace = all(0),
    total = trace;
  for (let channel: usize = 0; channel < 64; channel += 16) {
    trace = f32x4.add(trace, v128.load(COVARIANCE + 5 * channel));
    total = f32x4.add(total, squaredLength(COVARIANCE + 4 * channel));
  }
  for (let channel: usize = 0; channel < 64; channel += 16) {
    const own = v128.load(COVARIANCE + 5 * channel);
    const rest = mulAdd(own, own, lessProduct(total, squaredLength(COVARIANCE + 4 * channel), all(2)));
    const spread = f32x4.add(f32x4.sqrt(f32x4.pmax(rest, all(0))), own);
    const score = ROTATION_SCORES + 2 * ((channel + 16) & 63);
    v128.store(score, f32x4.sub(trace, spread));
    v128.store(score, spread, 16);
  }
}

function squaredLength(colour: usize): v128 {
  return dotAt(colour, v128.load(colour), v128.load(colour, 16), v128.load(colour, 32), v128.load(colour, 48));
}

/**
 * For each block, the lowest expected error above `previous`, with its partition in the float's lowest six bits.
 * `stepShare` is how much of the spread along a line is lost to the indices.
 */
export function nextBest(scores: usize, count: i32, previous: v128, stepShare: f32): v128 {
  const share = all(stepShare),
    zero = all(0),
    highBits = i32x4.splat(~63),
    one = i32x4.splat(1);
  // Positive floats have the order of their bits, and those up to `previous` wrap round to the top.
  const lowest = i32x4.add(previous, one);
  let least = i32x4.splat(-1);
  for (let at = scores, partition = zero; at < scores + 32 * count; at += 32, partition = i32x4.add(partition, one)) {
    const score = f32x4.pmax(zero, mulAdd(v128.load(at, 16), share, v128.load(at)));
    least = i32x4.min_u(least, i32x4.sub(v128.or(v128.and(score, highBits), partition), lowest));
  }
  return i32x4.add(least, lowest);
}

/** `subsetsOf` for what `nextBest` gave. */
export function subsetsOfEach(subsetCount: i32, ranked: v128): v128 {
  return i32x4(
    subsetsOf(subsetCount, i32x4.extract_lane(ranked, 0) & 63),
    subsetsOf(subsetCount, i32x4.extract_lane(ranked, 1) & 63),
    subsetsOf(subsetCount, i32x4.extract_lane(ranked, 2) & 63),
    subsetsOf(subsetCount, i32x4.extract_lane(ranked, 3) & 63),
  );
}
