// BC7. The palettes of a block's subsets follow each other in one Part, and an index counts through all of them.
import { OPAQUE, widen } from '../rgba';
import {
  MODE_FIELDS,
  SECOND_OF_THREE_ANCHORS,
  SECOND_OF_TWO_ANCHORS,
  THIRD_OF_THREE_ANCHORS,
  THREE_SUBSETS,
  TWO_SUBSETS,
} from './bc7Tables';
import type { Part, PartChannels, Unpack } from './part';

interface Bc7Mode {
  name: string;
  subsets: number;
  partitionBits: number;
  rotationBits: number;
  selectorBits: number;
  colourBits: number;
  alphaBits: number;
  /** Extra low bits in all: none, one for each subset or one for each endpoint. */
  parityBits: number;
  indexBits: number;
  secondIndexBits: number;
}

const MODES = Array.from({ length: 8 }, (_, mode): Bc7Mode => {
  const [subsets, partitionBits, rotationBits, selectorBits, ...rest] = MODE_FIELDS.slice(9 * mode);
  const [colourBits, alphaBits, parityBits, indexBits, secondIndexBits] = rest;
  const choices = { subsets, partitionBits, rotationBits, selectorBits };
  return { name: `mode ${mode}`, ...choices, colourBits, alphaBits, parityBits, indexBits, secondIndexBits };
});

/** The second endpoint's share in 64ths, by index width. */
export const WEIGHTS = [
  [],
  [],
  [0, 21, 43, 64],
  [0, 9, 18, 27, 37, 46, 55, 64],
  [0, 4, 9, 13, 17, 21, 26, 30, 34, 38, 43, 47, 51, 55, 60, 64],
];

/** By rotation, which trades alpha for a colour channel: what the three-channel and the one-channel part hold. */
const ROTATED_CHANNELS: [PartChannels, PartChannels][] = [
  ['rgb', 'a'],
  ['gba', 'r'],
  ['rba', 'g'],
  ['rga', 'b'],
];

/** Up to 16 bits, `position` bits into the block. No read goes past the block's end. */
export function bitsAt(view: DataView, at: number, position: number, count: number): number {
  const byte = Math.min(position >> 3, 12);
  return (view.getInt32(at + byte, true) >>> (position - 8 * byte)) & ((1 << count) - 1);
}

/** Gives the bit position after the endpoints. */
function readEndpoints(view: DataView, at: number, start: number, mode: Bc7Mode, endpoints: Int32Array): number {
  const { colourBits, alphaBits, parityBits } = mode;
  const count = 2 * mode.subsets;
  const parityStart = start + count * (3 * colourBits + alphaBits);
  const parities = bitsAt(view, at, parityStart, parityBits);
  const extra = parityBits > 0 ? 1 : 0;
  for (let endpoint = 0; endpoint < count; endpoint++) {
    const parity = (parities >> (parityBits === count ? endpoint : endpoint >> 1)) & 1;
    let colour = alphaBits > 0 ? 0 : OPAQUE;
    for (let channel = 0; channel < (alphaBits > 0 ? 4 : 3); channel++) {
      const bits = channel < 3 ? colourBits : alphaBits;
      const value = bitsAt(view, at, start + channel * count * colourBits + endpoint * bits, bits);
      colour |= widen((value << extra) | parity, bits + extra) << (8 * channel);
    }
    endpoints[endpoint] = colour;
  }
  return parityStart + parityBits;
}

/** Interpolates two channels at a time, 16 bits apart. */
function fillPalette({ endpoints, palette }: Part, subsets: number, indexBits: number): void {
  const weights = WEIGHTS[indexBits];
  for (let subset = 0; subset < subsets; subset++) {
    const from = endpoints[2 * subset];
    const to = endpoints[2 * subset + 1];
    for (let index = 0; index < weights.length; index++) {
      const weight = weights[index];
      const even = mixPairs(from, to, weight);
      palette[(subset << indexBits) + index] = even | (mixPairs(from >> 8, to >> 8, weight) << 8);
    }
  }
}

function mixPairs(from: number, to: number, weight: number): number {
  return ((Math.imul(from & 0xff00ff, 64 - weight) + Math.imul(to & 0xff00ff, weight) + 0x200020) >> 6) & 0xff00ff;
}

export function readIndices(
  view: DataView,
  at: number,
  start: number,
  subsets: number,
  partition: number,
  bits: number,
  part: Part,
): void {
  let anchors = 1;
  let subsetOfTexels = 0;
  if (subsets === 2) {
    anchors |= 1 << SECOND_OF_TWO_ANCHORS[partition];
    subsetOfTexels = TWO_SUBSETS[partition];
  } else if (subsets === 3) {
    anchors |= (1 << SECOND_OF_THREE_ANCHORS[partition]) | (1 << THIRD_OF_THREE_ANCHORS[partition]);
    subsetOfTexels = THREE_SUBSETS[partition];
  }
  if (subsets > 1) part.partition = partition;
  const subsetBits = subsets - 1;
  for (let texel = 0, position = start; texel < 16; texel++) {
    const count = bits - ((anchors >> texel) & 1);
    const subset = (subsetOfTexels >> (subsetBits * texel)) & ((1 << subsetBits) - 1);
    part.indices[texel] = (subset << bits) | bitsAt(view, at, position, count);
    position += count;
  }
}

/** Modes 4 and 5 index one channel apart from the other three. */
function splitEndpoints(rotation: number, three: Part, one: Part): void {
  const shift = rotation === 0 ? 24 : 8 * (rotation - 1);
  for (let endpoint = 0; endpoint < 2; endpoint++) {
    const colour = three.endpoints[endpoint];
    one.endpoints[endpoint] = (colour >>> 24) << shift;
    three.endpoints[endpoint] = ((colour & ~OPAQUE) | ((colour >> shift) << 24)) & ~(255 << shift);
  }
}

export const unpackBc7: Unpack = (view, at, first, second) => {
  const modeByte = view.getUint8(at);
  if (modeByte === 0) {
    first.declare('rgba', 'reserved mode', 0, 1);
    first.palette[0] = 0;
    first.indices.fill(0);
    return 1;
  }
  const prefixBits = 32 - Math.clz32(modeByte & -modeByte);
  const mode = MODES[prefixBits - 1];
  const { name, subsets, partitionBits, rotationBits, selectorBits, indexBits, secondIndexBits } = mode;
  const choiceBits = partitionBits + rotationBits + selectorBits;
  const choices = bitsAt(view, at, prefixBits, choiceBits);
  const indexStart = readEndpoints(view, at, prefixBits + choiceBits, mode, first.endpoints);
  if (secondIndexBits === 0) {
    first.declare(mode.alphaBits > 0 ? 'rgba' : 'rgb', name, 2 * subsets, subsets << indexBits);
    fillPalette(first, subsets, indexBits);
    readIndices(view, at, indexStart, subsets, choices, indexBits, first);
    return 1;
  }
  const rotation = choices & 3;
  splitEndpoints(rotation, first, second);
  for (let which = 0; which < 2; which++) {
    const part = which === 0 ? first : second;
    const usesSecondSet = which !== choices >> 2;
    const bits = usesSecondSet ? secondIndexBits : indexBits;
    part.declare(ROTATED_CHANNELS[rotation][which], name, 2, 1 << bits);
    fillPalette(part, 1, bits);
    readIndices(view, at, usesSecondSet ? indexStart + 16 * indexBits - 1 : indexStart, 1, 0, bits, part);
  }
  return 2;
};
