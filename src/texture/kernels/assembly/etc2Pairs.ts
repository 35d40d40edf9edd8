// The T and H modes: two 4-bit colours that any texel may use, which suits an edge between hues. T has one colour as it
// is and the other at three brightnesses; H has each at two.
import { DISTANCES } from '../../blocks/etc2Tables';
import {
  bestError,
  brightened,
  HALF,
  halfError,
  HALVES,
  indicesOf,
  inRangeByte,
  keep,
  overflowingByte,
  rounded,
  toLevels,
  weighedSums,
} from './etc2Block';
import { packColour, squares, sumLanes } from './lanes';

/** Packed levels as 12 bits, with red highest. */
function to444(levels: i32): i32 {
  return ((levels & 15) << 8) | ((levels >> 4) & 0xf0) | ((levels >> 16) & 15);
}

function errorOf(palette: v128): i32 {
  return halfError(HALVES, palette) + halfError(HALVES + HALF, palette);
}

export function tryT(single: i32, spread: i32, distanceIndex: i32): void {
  const distance = DISTANCES[distanceIndex];
  const palette = brightened(
    i32x4(single * 17, spread * 17, spread * 17, spread * 17),
    i32x4(0, distance, 0, -distance),
  );
  const error = errorOf(palette);
  if (error >= bestError) return;
  const colours = (overflowingByte(single & 15) << 24) | ((to444(single) & 255) << 16) | (to444(spread) << 4);
  keep(error, colours | ((distanceIndex & 6) << 1) | 2 | (distanceIndex & 1), indicesOf(palette));
}

function tryH(one: i32, other: i32, distanceIndex: i32): void {
  // The order of the colours holds the distance's last bit, which equal colours cannot clear.
  if (one === other) distanceIndex |= 1;
  const isInOrder = to444(one) >= to444(other) === ((distanceIndex & 1) === 1);
  const first = isInOrder ? one : other;
  const second = isInOrder ? other : one;
  const distance = DISTANCES[distanceIndex];
  const palette = brightened(
    i32x4(first * 17, first * 17, second * 17, second * 17),
    i32x4(distance, -distance, distance, -distance),
  );
  const error = errorOf(palette);
  if (error >= bestError) return;
  const bits = to444(first);
  const colours =
    (inRangeByte(bits >> 5) << 24) |
    (overflowingByte((bits >> 1) & 15) << 16) |
    ((bits & 1) << 15) |
    (to444(second) << 3);
  keep(error, colours | (distanceIndex & 4) | 2 | ((distanceIndex >> 1) & 1), indicesOf(palette));
}

function count(left: v128, right: v128): i32 {
  return popcnt(i16x8.bitmask(left) | (i16x8.bitmask(right) << 8));
}

/** The mean of the texels whose masks are set, with their mean brightness in the last lane. */
function meanOf(left: v128, right: v128): v128 {
  const sums = i32x4.add(weighedSums(HALVES, left), weighedSums(HALVES + HALF, right));
  return f32x4.div(f32x4.convert_i32x4_s(sums), f32x4.splat(<f32>-count(left, right)));
}

/** The sum, over those texels, of how far their red + green + blue lies from the mean's. */
function brightnessSpread(left: v128, right: v128, mean: v128): i32 {
  const centre = i16x8.splat(<i16>f32x4.extract_lane(mean, 3));
  const inLeft = v128.and(i16x8.abs(i16x8.sub(v128.load(HALVES, 48), centre)), left);
  const inRight = v128.and(i16x8.abs(i16x8.sub(v128.load(HALVES + HALF, 48), centre)), right);
  return sumLanes(i32x4.extadd_pairwise_i16x8_u(i16x8.add(inLeft, inRight)));
}

function nearestDistance(distance: i32): i32 {
  let index = 0;
  while (index < 7 && 2 * distance > DISTANCES[index] + DISTANCES[index + 1]) index++;
  return index;
}

function total(left: v128, right: v128): i32 {
  return sumLanes(i32x4.extadd_pairwise_i16x8_s(i16x8.add(left, right)));
}

/** Parts the texels by whether their key, an i16x8 for each half, is above its mean. */
function trySplit(leftKeys: v128, rightKeys: v128, radius: i32): void {
  let threshold = total(leftKeys, rightKeys) >> 4;
  let left = i16x8.gt_s(leftKeys, i16x8.splat(<i16>threshold));
  let right = i16x8.gt_s(rightKeys, i16x8.splat(<i16>threshold));
  if (count(left, right) === 0) return;
  // One round of 2-means moves the threshold out of the larger group.
  const upper = total(v128.and(leftKeys, left), v128.and(rightKeys, right)) / count(left, right);
  threshold =
    (upper + total(v128.andnot(leftKeys, left), v128.andnot(rightKeys, right)) / (16 - count(left, right))) >> 1;
  left = i16x8.gt_s(leftKeys, i16x8.splat(<i16>threshold));
  right = i16x8.gt_s(rightKeys, i16x8.splat(<i16>threshold));
  const size = count(left, right);
  if (size === 0 || size === 16) return;

  const oneMean = meanOf(left, right);
  const otherMean = meanOf(v128.not(left), v128.not(right));
  const one = packColour(rounded(toLevels(oneMean, 4))) & 0xffffff;
  const other = packColour(rounded(toLevels(otherMean, 4))) & 0xffffff;
  const oneSpread = brightnessSpread(left, right, oneMean);
  const otherSpread = brightnessSpread(v128.not(left), v128.not(right), otherMean);
  const forOne = nearestDistance(oneSpread / (2 * size));
  const forOther = nearestDistance(otherSpread / (2 * (16 - size)));
  const forBoth = nearestDistance((oneSpread + otherSpread) / 48);
  for (let shift = -radius; shift <= radius; shift++) {
    if (<u32>(forOne + shift) < 8) tryT(other, one, forOne + shift);
    if (<u32>(forOther + shift) < 8) tryT(one, other, forOther + shift);
    if (<u32>(forBoth + shift) < 8) tryH(one, other, forBoth + shift);
  }
}

/** A channel less the next one, which tells hues apart whatever their brightness. */
function hueKeys(half: usize, channel: i32): v128 {
  return i16x8.sub(v128.load(half + 16 * channel), v128.load(half + 16 * ((channel + 1) % 3)));
}

export function tryPairs(isBest: bool): void {
  let widest = 0;
  let widestSpread = 0;
  let hueSpread = 0;
  for (let channel = 0; channel < 3; channel++) {
    const left = hueKeys(HALVES, channel);
    const right = hueKeys(HALVES + HALF, channel);
    const sum = total(left, right);
    const spread = sumLanes(i32x4.add(squares(left), squares(right))) - ((sum * sum) >> 4);
    hueSpread += spread;
    if (spread <= widestSpread) continue;
    widest = channel;
    widestSpread = spread;
  }
  // A third of hueSpread is the error that one hue for the whole block leaves.
  if (isBest || hueSpread > bestError)
    trySplit(hueKeys(HALVES, widest), hueKeys(HALVES + HALF, widest), isBest ? 1 : 0);
  trySplit(v128.load(HALVES, 48), v128.load(HALVES + HALF, 48), isBest ? 1 : 0);
}
