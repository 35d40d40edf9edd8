// The bits of a BC7 block.
/* eslint-disable no-loss-of-precision -- In AssemblyScript these literals are 64-bit integers. */
import { MODE_FIELDS } from '../../blocks/bc7Tables';
import { widen } from './lanes';
import { anchorOf, membersOf } from './partitions';

// An encoding of four blocks is a row of i32x4 fields, at these offsets.
export const MODE: usize = 0;
/** The partition, or the rotation with the selector above it. */
export const CHOICES: usize = 16;
/** Packed bytes, two for each subset. */
export const ENDPOINTS: usize = 32;
/** Two vectors each, as `measure` gives them. */
export const COLOUR_INDICES: usize = 128;
export const ALPHA_INDICES: usize = 160;
export const ENCODING_BYTES: usize = 192;

export enum Field {
  Subsets,
  PartitionBits,
  RotationBits,
  SelectorBits,
  ColourBits,
  AlphaBits,
  ParityBits,
  IndexBits,
  SecondIndexBits,
}

export function fieldOf(mode: i32, field: Field): i32 {
  return MODE_FIELDS[9 * mode + field];
}

// A block's bits are pushed in at the top, so the first end up lowest.
let low: u64 = 0;
let high: u64 = 0;

/** The lowest `count` bits of `value`, from 1 to 63. */
export function push(value: u64, count: i32): void {
  low = (low >> count) | (high << (64 - count));
  high = (high >> count) | (value << (64 - count));
}

export function storeBlock(out: usize): void {
  store<u64>(out, low);
  store<u64>(out, high, 8);
}

/** The four-bit indices of one block, from the two vectors at `at`. */
export function indicesAt(at: usize): u64 {
  return (<u64>load<u32>(at)) | ((<u64>load<u32>(at, 16)) << 32);
}

/** `anchors` has a bit for each texel whose index is stored without its top bit, which must be clear. */
export function pushIndices(indices: u64, bits: i32, anchors: i32): void {
  indices = (indices & 0x0f0f0f0f0f0f0f0f) | ((indices & 0xf0f0f0f0f0f0f0f0) >> (4 - bits));
  indices = (indices & 0x00ff00ff00ff00ff) | ((indices & 0xff00ff00ff00ff00) >> (8 - 2 * bits));
  indices = (indices & 0x0000ffff0000ffff) | ((indices & 0xffff0000ffff0000) >> (16 - 4 * bits));
  indices = (indices & 0x00000000ffffffff) | ((indices & 0xffffffff00000000) >> (32 - 8 * bits));
  let length = 16 * bits;
  for (; anchors !== 0; anchors &= anchors - 1, length--) {
    const below = ((<u64>1) << (length - 1 - bits * (15 - ctz(anchors)))) - 1;
    indices = (indices & below) | ((indices >> 1) & ~below);
  }
  push(indices, length);
}

/** Turns a subset's line round where its anchor's index has the top bit set. `channels` masks the packed endpoints. */
function orient(indices: u64, bits: i32, members: u64, anchor: i32, ends: usize, channels: i32): u64 {
  const turns = -((indices >> (4 * anchor + bits - 1)) & 1);
  const swap = (load<i32>(ends) ^ load<i32>(ends, 16)) & channels & (<i32>turns);
  store<i32>(ends, load<i32>(ends) ^ swap);
  store<i32>(ends, load<i32>(ends, 16) ^ swap, 16);
  // Each member's bit moves to the start of its index.
  members = (members | (members << 24)) & 0x000000ff000000ff;
  members = (members | (members << 12)) & 0x000f000f000f000f;
  members = (members | (members << 6)) & 0x0303030303030303;
  members = (members | (members << 3)) & 0x1111111111111111;
  return indices ^ (((members << bits) - members) & turns);
}

/** `encoding` points at one lane. */
export function writeBlock(encoding: usize, out: usize): void {
  const mode = load<i32>(encoding + MODE);
  const choices = load<i32>(encoding + CHOICES);
  const ends = encoding + ENDPOINTS;
  const subsetCount = fieldOf(mode, Field.Subsets);
  const isSplit = fieldOf(mode, Field.SecondIndexBits) > 0;
  const isSwapped = isSplit && choices > 3;
  const indexBits = fieldOf(mode, isSwapped ? Field.SecondIndexBits : Field.IndexBits);
  const alphaIndexBits = fieldOf(mode, isSwapped ? Field.IndexBits : Field.SecondIndexBits);
  let indices = indicesAt(encoding + COLOUR_INDICES);
  let anchors = 0;
  for (let subset = 0; subset < subsetCount; subset++) {
    const anchor = anchorOf(subsetCount, choices, subset);
    anchors |= 1 << anchor;
    indices = orient(
      indices,
      indexBits,
      membersOf(subsetCount, choices, subset),
      anchor,
      ends + 32 * subset,
      isSplit ? 0xffffff : -1,
    );
  }
  const alphaIndices = isSplit
    ? orient(indicesAt(encoding + ALPHA_INDICES), alphaIndexBits, 0xffff, 0, ends, 0xff << 24)
    : 0;

  const choiceBits =
    fieldOf(mode, Field.PartitionBits) + fieldOf(mode, Field.RotationBits) + fieldOf(mode, Field.SelectorBits);
  push((2 * choices + 1) << mode, mode + 1 + choiceBits);
  const colourBits = fieldOf(mode, Field.ColourBits);
  for (let channel = 0; channel < 4; channel++) {
    const bits = channel < 3 ? colourBits : fieldOf(mode, Field.AlphaBits);
    for (let end = 0; bits > 0 && end < 2 * subsetCount; end++)
      push(load<u8>(ends + 16 * end + channel) >> (8 - bits), bits);
  }
  const parityBits = fieldOf(mode, Field.ParityBits);
  for (let bit = 0; bit < parityBits; bit++)
    push(load<u8>(ends + (parityBits === subsetCount ? 32 : 16) * bit) >> (7 - colourBits), 1);
  if (isSwapped) pushIndices(alphaIndices, alphaIndexBits, 1);
  pushIndices(indices, indexBits, anchors);
  if (isSplit && !isSwapped) pushIndices(alphaIndices, alphaIndexBits, 1);
  storeBlock(out);
}

/** For each byte, two 7-bit endpoints that give exactly it at index 1 of 4. */
const FLAT_PAIRS = memory.data(512, 2);
for (let near = 0; near < 128; near++) {
  for (let far = max(0, near - 2); far <= min(127, near + 2); far++)
    store<u16>(FLAT_PAIRS + 2 * ((43 * widen(near, 7) + 21 * widen(far, 7) + 32) >> 6), near | (far << 7));
}

/** Mode 5 holds any one colour exactly. */
export function writeFlatBlock(colour: i32, out: usize): void {
  push(1 << 5, 8);
  for (let shift = 0; shift < 24; shift += 8) push(load<u16>(FLAT_PAIRS + 2 * ((colour >> shift) & 255)), 14);
  push(257 * (colour >>> 24), 16);
  push(0x2aaaaaab, 62);
  storeBlock(out);
}
