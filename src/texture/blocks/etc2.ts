// ETC2 blocks are big-endian and list their texels by column. `high` is a block's first four bytes, `low` its last.
import { clampByte, OPAQUE, widen } from '../rgba';
import { ALPHA_STEPS, DISTANCES, MODIFIERS } from './etc2Tables';
import type { Part, Unpack } from './part';

function colourOf(red: number, green: number, blue: number, bits: number): number {
  const mask = (1 << bits) - 1;
  return widen(red & mask, bits) | (widen(green & mask, bits) << 8) | (widen(blue & mask, bits) << 16);
}

function brighten(colour: number, step: number): number {
  const red = clampByte((colour & 255) + step);
  const green = clampByte(((colour >> 8) & 255) + step);
  return red | (green << 8) | (clampByte(((colour >> 16) & 255) + step) << 16) | (colour & OPAQUE);
}

/** `secondHalf` has a bit, in the block's own order, for each texel that uses palette entries 4 to 7. */
function readIndices(low: number, secondHalf: number, { rows }: Part): void {
  for (let y = 0; y < 4; y++)
    rows[y] = rowBits(low >> y) | (rowBits(low >> (16 + y)) << 1) | (rowBits(secondHalf >> y) << 2);
}

/** Moves bits 0, 4, 8 and 12 to a byte each. */
function rowBits(bits: number): number {
  const pairs = (bits & 0x11) | ((bits & 0x1100) << 8);
  return (pairs | (pairs << 4)) & 0x01010101;
}

function unpackHalves(high: number, low: number, first: number, second: number, part: Part): void {
  const isFlipped = (high & 1) === 1;
  const { endpoints, palette } = part;
  if (high & 2) part.declare('rgb', isFlipped ? 'differential, top and bottom' : 'differential, left and right', 2, 8);
  else part.declare('rgb', isFlipped ? 'individual, top and bottom' : 'individual, left and right', 2, 8);
  endpoints[0] = first;
  endpoints[1] = second;
  for (let half = 0; half < 2; half++) {
    const table = (high >> (5 - 3 * half)) & 7;
    for (let size = 0; size < 2; size++) {
      palette[4 * half + size] = brighten(endpoints[half], MODIFIERS[2 * table + size]);
      palette[4 * half + size + 2] = brighten(endpoints[half], -MODIFIERS[2 * table + size]);
    }
  }
  readIndices(low, isFlipped ? 0xcccc : 0xff00, part);
}

function unpackT(high: number, low: number, alpha: number, part: Part): void {
  const { endpoints, palette } = part;
  const distance = DISTANCES[((high >> 1) & 6) | (high & 1)];
  part.declare('rgb', 'T', 2, 4);
  palette[0] = endpoints[0] = colourOf(((high >> 25) & 12) | ((high >> 24) & 3), high >> 20, high >> 16, 4) | alpha;
  palette[2] = endpoints[1] = colourOf(high >> 12, high >> 8, high >> 4, 4) | alpha;
  palette[1] = brighten(endpoints[1], distance);
  palette[3] = brighten(endpoints[1], -distance);
  readIndices(low, 0, part);
}

function unpackH(high: number, low: number, alpha: number, part: Part): void {
  const first = ((high >> 19) & 0xfe0) | ((high >> 16) & 0x18) | ((high >> 15) & 7);
  const second = (high >> 3) & 0xfff;
  // The order of the two colours holds the distance's last bit.
  const distance = DISTANCES[(high & 4) | ((high & 1) << 1) | (first >= second ? 1 : 0)];
  part.declare('rgb', 'H', 2, 4);
  for (let which = 0; which < 2; which++) {
    const stored = which === 0 ? first : second;
    const colour = colourOf(stored >> 8, stored >> 4, stored, 4) | alpha;
    part.endpoints[which] = colour;
    part.palette[2 * which] = brighten(colour, distance);
    part.palette[2 * which + 1] = brighten(colour, -distance);
  }
  readIndices(low, 0, part);
}

function planarColour(red: number, green: number, blue: number): number {
  return widen(red & 63, 6) | (widen(green & 127, 7) << 8) | (widen(blue & 63, 6) << 16);
}

/** A gradient through three corners. It has no indices, so each texel gets a palette entry of its own. */
function unpackPlanar(high: number, low: number, alpha: number, part: Part): void {
  const originBlue = ((high >> 11) & 32) | ((high >> 8) & 24) | ((high >> 7) & 7);
  const origin = planarColour(high >> 25, ((high >> 18) & 64) | ((high >> 17) & 63), originBlue);
  const right = planarColour(((high >> 1) & 62) | (high & 1), low >> 25, low >> 19);
  const bottom = planarColour(low >> 13, low >> 6, low);
  part.declare('rgb', 'planar', 3, 16);
  part.endpoints[0] = origin | alpha;
  part.endpoints[1] = right | alpha;
  part.endpoints[2] = bottom | alpha;
  for (let texel = 0; texel < 16; texel++) {
    const x = texel & 3;
    const y = texel >> 2;
    let colour = alpha;
    for (let shift = 0; shift < 24; shift += 8) {
      const sum =
        x * ((right >> shift) & 255) + y * ((bottom >> shift) & 255) + (4 - x - y) * ((origin >> shift) & 255);
      colour |= clampByte((sum + 2) >> 2) << shift;
    }
    part.palette[texel] = colour;
    part.indices[texel] = texel;
  }
}

/** A 5-bit base plus its signed 3-bit difference. */
function withDifference(byte: number): number {
  return ((byte >> 3) & 31) + ((byte << 29) >> 29);
}

function unpackColour(view: DataView, at: number, alpha: number, part: Part): void {
  const high = view.getInt32(at);
  const low = view.getInt32(at + 4);
  if ((high & 2) === 0) {
    const first = colourOf(high >> 28, high >> 20, high >> 12, 4);
    return unpackHalves(high, low, first | alpha, colourOf(high >> 24, high >> 16, high >> 8, 4) | alpha, part);
  }
  // A sum that leaves the 5-bit range selects one of the modes that ETC2 adds to ETC1.
  const red = withDifference(high >> 24);
  const green = withDifference(high >> 16);
  const blue = withDifference(high >> 8);
  if (red & ~31) return unpackT(high, low, alpha, part);
  if (green & ~31) return unpackH(high, low, alpha, part);
  if (blue & ~31) return unpackPlanar(high, low, alpha, part);
  const first = colourOf(high >> 27, high >> 19, high >> 11, 5);
  unpackHalves(high, low, first | alpha, colourOf(red, green, blue, 5) | alpha, part);
}

function unpackAlpha(view: DataView, at: number, part: Part): void {
  const base = view.getUint8(at);
  const multiplier = view.getUint8(at + 1) >> 4;
  const table = view.getUint8(at + 1) & 15;
  part.declare('a', 'EAC', 1, 8);
  part.endpoints[0] = base << 24;
  for (let entry = 0; entry < 4; entry++) {
    const step = ALPHA_STEPS[4 * table + entry];
    part.palette[entry] = clampByte(base - step * multiplier) << 24;
    part.palette[entry + 4] = clampByte(base + (step - 1) * multiplier) << 24;
  }
  const left = view.getInt32(at + 1);
  const right = view.getInt32(at + 4);
  for (let stored = 0; stored < 8; stored++) {
    const texel = ((stored & 3) << 2) | (stored >> 2);
    part.indices[texel] = (left >> (21 - 3 * stored)) & 7;
    part.indices[texel + 2] = (right >> (21 - 3 * stored)) & 7;
  }
}

export const unpackEtc2Rgb: Unpack = (view, at, colour) => {
  unpackColour(view, at, OPAQUE, colour);
  return 1;
};

export const unpackEtc2Rgba: Unpack = (view, at, colour, alpha) => {
  unpackColour(view, at + 8, 0, colour);
  unpackAlpha(view, at, alpha);
  return 2;
};
