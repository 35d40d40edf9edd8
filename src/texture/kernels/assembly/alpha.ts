// One channel of a block: BC4, each half of BC5, and the alpha of BC2, BC3 and ETC2. All but BC2 choose among eight values, here the lanes of an i16x8 palette.
import { ALPHA_STEPS } from '../../blocks/etc2Tables';
import {
  transposed,
  byteDistance,
  clamp,
  highestByte,
  loadChannel,
  lowestByte,
  squares,
  sumLanes,
  packColour,
  spreadColour,
} from './lanes';

/** Above any error that a palette can give, so that fully opaque and fully transparent texels stay so. */
const EXTREME_PENALTY = 1 << 21;

function entryOf(paletteBytes: v128, entry: i32): v128 {
  return i8x16.swizzle(paletteBytes, i8x16.splat(<i8>entry));
}

function isExtreme(alphas: v128): v128 {
  return v128.or(i8x16.eq(alphas, i8x16.splat(0)), i8x16.eq(alphas, i8x16.splat(-1)));
}

function errorOf(alphas: v128, palette: v128): i32 {
  // Turning the sixteen bytes past the texels, one place at a time, shows each texel all eight entries.
  let entries = i8x16.narrow_i16x8_u(palette, palette);
  let nearest = byteDistance(alphas, entries);
  for (let turn = 1; turn < 8; turn++) {
    entries = i8x16.shuffle(entries, entries, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 0);
    nearest = i8x16.min_u(nearest, byteDistance(alphas, entries));
  }
  const error = sumLanes(
    i32x4.add(squares(i16x8.extend_low_i8x16_u(nearest)), squares(i16x8.extend_high_i8x16_u(nearest))),
  );
  return v128.any_true(v128.and(nearest, isExtreme(alphas))) ? error + EXTREME_PENALTY : error;
}

function indicesOf(alphas: v128, palette: v128): u64 {
  const entries = i8x16.narrow_i16x8_u(palette, palette);
  let nearest = byteDistance(alphas, entryOf(entries, 0));
  let indices = i8x16.splat(0);
  for (let entry = 1; entry < 8; entry++) {
    const nearer = i8x16.min_u(nearest, byteDistance(alphas, entryOf(entries, entry)));
    indices = v128.bitselect(indices, i8x16.splat(<i8>entry), i8x16.eq(nearer, nearest));
    nearest = nearer;
  }
  return packIndices(indices);
}

/** Sixteen 3-bit indices, with the first texel's lowest. */
function packIndices(indices: v128): u64 {
  const pairs = v128.and(v128.or(indices, i16x8.shr_u(indices, 5)), i16x8.splat(63));
  const fours = i32x4.dot_i16x8_s(pairs, i16x8(1, 64, 1, 64, 1, 64, 1, 64));
  const eights = v128.and(v128.or(fours, i64x2.shr_u(fours, 20)), i64x2.splat(0xffffff));
  return i64x2.extract_lane(eights, 0) | (i64x2.extract_lane(eights, 1) << 24);
}

function weigh(first: i32, firstWeights: v128, second: i32, secondWeights: v128): v128 {
  return i16x8.add(
    i16x8.mul(i16x8.splat(<i16>first), firstWeights),
    i16x8.mul(i16x8.splat(<i16>second), secondWeights),
  );
}

/** Rounding (x - 3) / 7 and (x - 2) / 5 to the nearest gives x / 7 and x / 5 rounded down. */
function rampPalette(first: i32, second: i32): v128 {
  if (first > second) {
    const sevenths = weigh(first, i16x8(7, 0, 6, 5, 4, 3, 2, 1), second, i16x8(0, 7, 1, 2, 3, 4, 5, 6));
    return i16x8.q15mulr_sat_s(i16x8.sub(sevenths, i16x8.splat(3)), i16x8.splat(4681));
  }
  const fifths = weigh(first, i16x8(5, 0, 4, 3, 2, 1, 0, 0), second, i16x8(0, 5, 1, 2, 3, 4, 0, 0));
  return i16x8.replace_lane(i16x8.q15mulr_sat_s(i16x8.sub(fifths, i16x8.splat(2)), i16x8.splat(6554)), 7, 255);
}

let bestError = 0;
/** The block's first two bytes. */
let bestHeader = 0;

function tryRamp(alphas: v128, first: i32, second: i32): void {
  if ((first | second) & ~255) return;
  const error = errorOf(alphas, rampPalette(first, second));
  if (error >= bestError) return;
  bestError = error;
  bestHeader = first | (second << 8);
}

function searchRamp(alphas: v128, low: i32, high: i32, rounds: i32): void {
  tryRamp(alphas, high, low);
  if (low === 0 || high === 255) {
    const extremes = isExtreme(alphas);
    const innerHigh = highestByte(v128.andnot(alphas, extremes));
    tryRamp(alphas, min(innerHigh, lowestByte(v128.or(alphas, extremes))), innerHigh);
  } else {
    tryRamp(alphas, low, high);
  }
  for (let round = 0, step = 1 + ((high - low) >> 5); round < rounds && bestError > 0 && step > 0; round++) {
    const before = bestHeader;
    tryRamp(alphas, (bestHeader & 255) - step, bestHeader >> 8);
    tryRamp(alphas, (bestHeader & 255) + step, bestHeader >> 8);
    tryRamp(alphas, bestHeader & 255, (bestHeader >> 8) - step);
    tryRamp(alphas, bestHeader & 255, (bestHeader >> 8) + step);
    if (bestHeader === before) step >>= 1;
  }
}

/** Writes the first half of each 16-byte BC3 block. */
export function encodeRampRow(strip: usize, stride: usize, blockCount: i32, out: usize, isBest: bool): void {
  for (let block = 0; block < blockCount; block++, out += 16) {
    const alphas = loadChannel(strip + 16 * block, stride, 3);
    const low = lowestByte(alphas);
    const high = highestByte(alphas);
    if (low === high) {
      store<u64>(out, low | (low << 8));
      continue;
    }
    bestError = i32.MAX_VALUE;
    searchRamp(alphas, low, high, isBest ? 12 : 1);
    store<u64>(out, (indicesOf(alphas, rampPalette(bestHeader & 255, bestHeader >> 8)) << 16) | bestHeader);
  }
}

/** In steps on each side of an end. The upper end gets one more, since the values between are rounded down. */
const RADIUS = 3;

/** Tries every pair of endpoints near the ends of the range, in the order that gives eight values or six. */
function searchRampGrid(values: v128, low: i32, high: i32, hasEight: bool): void {
  const step = 1 + ((high - low) >> 6);
  for (let from = low - RADIUS * step; from <= low + RADIUS * step && bestError > 0; from += step) {
    for (let to = max(from, high - RADIUS * step); to <= high + (RADIUS + 1) * step; to += step)
      tryRamp(values, hasEight ? to : from, hasEight ? from : to);
  }
}

/** The same as indicesOf for the eight values from `low` to `high`, by a binary search among their midpoints. */
function rangeIndices(values: v128, low: i32, high: i32): u64 {
  const palette = rampPalette(high, low);
  const rising = i8x16.shuffle(palette, palette, 2, 14, 12, 10, 8, 6, 4, 0, 0, 0, 0, 0, 0, 0, 0, 0);
  const midpoints = i8x16.avgr_u(rising, i64x2.shl(rising, 8));
  let places = i8x16.splat(0);
  for (let step = i8x16.splat(4), left = 3; left > 0; step = i16x8.shr_u(step, 1), left--) {
    const isPast = i8x16.ge_u(values, i8x16.swizzle(midpoints, v128.or(places, step)));
    places = v128.or(places, v128.and(isPast, step));
  }
  return packIndices(i8x16.swizzle(i64x2.splat(0x02030405060701), places));
}

/** Writes a BC4 block of `channel` every `blockBytes`. */
export function encodeChannelRow(
  strip: usize,
  stride: usize,
  blockCount: i32,
  out: usize,
  blockBytes: usize,
  channel: i32,
  isBest: bool,
): void {
  for (let block = 0; block < blockCount; block++, out += blockBytes) {
    const values = loadChannel(strip + 16 * block, stride, channel);
    const low = lowestByte(values);
    const high = highestByte(values);
    if (!isBest || high - low < 8) {
      store<u64>(out, (low === high ? 0 : rangeIndices(values, low, high) << 16) | (high | (low << 8)));
      continue;
    }
    bestError = i32.MAX_VALUE;
    searchRamp(values, low, high, 0);
    searchRampGrid(values, low, high, true);
    searchRampGrid(values, low, high, false);
    store<u64>(out, (indicesOf(values, rampPalette(bestHeader & 255, bestHeader >> 8)) << 16) | bestHeader);
  }
}

/** Writes the first half of each BC2 block: the nearest of sixteen levels for each alpha. */
export function encodeFourBitRow(strip: usize, stride: usize, blockCount: i32, out: usize): void {
  for (let block = 0; block < blockCount; block++, out += 16) {
    const alphas = loadChannel(strip + 16 * block, stride, 3);
    const perLevel = i16x8.splat(1928); // 32768 / 17
    const even = i16x8.q15mulr_sat_s(v128.and(alphas, i16x8.splat(255)), perLevel);
    const pairs = v128.or(even, i16x8.shl(i16x8.q15mulr_sat_s(i16x8.shr_u(alphas, 8), perLevel), 4));
    v128.store64_lane(out, i8x16.narrow_i16x8_u(pairs, pairs), 0);
  }
}

/** The sixteen EAC tables, each an i16x8. */
const EAC_TABLES = memory.data(16 * 16, 16);
for (let step = 0; step < 64; step++) {
  const at = EAC_TABLES + 16 * (step >> 2) + 2 * (step & 3);
  store<i16>(at, -ALPHA_STEPS[step]);
  store<i16>(at, ALPHA_STEPS[step] - 1, 8);
}

/** The only table with a step of 0, which is its entry 4. */
const TABLE_WITH_ZERO = 13;

function eacPalette(header: i32): v128 {
  const steps = i16x8.mul(v128.load(EAC_TABLES + 16 * ((header >> 8) & 15)), i16x8.splat(<i16>(header >> 12)));
  return i16x8.add(i16x8.splat(<i16>(header & 255)), steps);
}

function tryEac(alphas: v128, base: i32, multiplier: i32, table: i32): void {
  const header = clamp(base, 0, 255) | (table << 8) | (multiplier << 12);
  const error = errorOf(alphas, eacPalette(header));
  if (error >= bestError) return;
  bestError = error;
  bestHeader = header;
}

function searchEac(alphas: v128, low: i32, high: i32, radius: i32): void {
  tryEac(alphas, low + 3, 1, TABLE_WITH_ZERO);
  for (let table = 0; table < 16 && bestError > 0; table++) {
    const down = -load<i16>(EAC_TABLES + 16 * table, 6);
    const fitting = (high - low) / (2 * down - 1);
    for (let multiplier = max(1, fitting); multiplier <= min(15, fitting + 1); multiplier++) {
      const centre = (low + high + multiplier + 1) >> 1;
      for (let base = centre - radius; base <= centre + radius; base++) tryEac(alphas, base, multiplier, table);
      if (low === 0) tryEac(alphas, down * multiplier, multiplier, table);
      if (high === 255) tryEac(alphas, 255 - (down - 1) * multiplier, multiplier, table);
    }
  }
  const found = bestHeader;
  for (let shift = -2; shift <= 2; shift++) tryEac(alphas, (found & 255) + shift, found >> 12, (found >> 8) & 15);
}

/** Writes the first half of each 16-byte ETC2 RGBA8 block. */
export function encodeEacRow(strip: usize, stride: usize, blockCount: i32, out: usize, isBest: bool): void {
  for (let block = 0; block < blockCount; block++, out += 16) {
    const columns = transposed(loadChannel(strip + 16 * block, stride, 3));
    // The block is big-endian, so its last texel has the lowest bits.
    const alphas = i8x16.shuffle(columns, columns, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0);
    const low = lowestByte(alphas);
    const high = highestByte(alphas);
    bestError = i32.MAX_VALUE;
    if (low === high) tryEac(alphas, low, 1, TABLE_WITH_ZERO);
    else searchEac(alphas, low, high, isBest ? 2 : 0);
    store<u64>(out, bswap<u64>(indicesOf(alphas, eacPalette(bestHeader))) | bestHeader);
  }
}

/**
 * A block has few colours to spend. Where only some of its texels can be seen, the others take their mean colour, so
 * that whatever a paint program left under alpha 0 does not tint them.
 */
export function fillHiddenRow(strip: usize, stride: usize, blockCount: i32): void {
  for (let block = strip; block < strip + 16 * blockCount; block += 16) {
    const hidden = i8x16.bitmask(i8x16.eq(loadChannel(block, stride, 3), i8x16.splat(0)));
    if (hidden === 0 || hidden === 0xffff) continue;
    let sum = i32x4.splat(0);
    let weight = 0;
    for (let texel = 0; texel < 16; texel++) {
      const colour = load<i32>(texelAt(block, stride, texel));
      sum = i32x4.add(sum, i32x4.mul(spreadColour(colour), i32x4.splat(colour >>> 24)));
      weight += colour >>> 24;
    }
    const mean = f32x4.nearest(f32x4.div(f32x4.convert_i32x4_s(sum), f32x4.splat(<f32>weight)));
    const fill = packColour(i32x4.trunc_sat_f32x4_s(mean)) & 0xffffff;
    for (let texel = 0; texel < 16; texel++) if ((hidden >> texel) & 1) store<i32>(texelAt(block, stride, texel), fill);
  }
}

function texelAt(block: usize, stride: usize, texel: i32): usize {
  return block + stride * (texel >> 2) + 4 * (texel & 3);
}
