// BC6H, whose palettes are half floats. As in BC7, an index counts through the palettes of both subsets.
import { halfFloats } from '../../asset/numbers';
import { FIRST_SINGLE_MODE, MODES, RUNS } from './bc6hTables';
import { bitsAt, readIndices, WEIGHTS } from './bc7';
import type { Part, Unpack } from './part';

const MODE_NAMES = MODES.map((_, mode) => `mode ${mode + 1}`);
/** By a block's first five bits. */
const MODE_NUMBERS = Array.from({ length: 32 }, (_, bits) =>
  MODES.findIndex(([code]) => code === (bits & 2 ? bits : bits & 1)),
);
/** Red, green and blue of each endpoint. */
const ENDS = new Int32Array(12);

function signExtend(value: number, bits: number): number {
  return (value << (32 - bits)) >> (32 - bits);
}

/** Widens an endpoint to 16 bits, or to 15 and a sign. */
function widenEnd(value: number, bits: number, isSigned: boolean): number {
  if (bits === 16 || value === 0) return value;
  if (!isSigned) return value === (1 << bits) - 1 ? 0xffff : ((value << 16) + 0x8000) >> bits;
  const size = Math.abs(value);
  return Math.sign(value) * (size >= (1 << (bits - 1)) - 1 ? 0x7fff : ((size << 15) + 0x4000) >> (bits - 1));
}

function toFloat(value: number, isSigned: boolean, floats: Float32Array): number {
  if (!isSigned) return floats[(value * 31) >> 6];
  const size = (Math.abs(value) * 31) >> 5;
  return floats[value < 0 && size > 0 ? size | 0x8000 : size];
}

/** Gives the bit position after the endpoints. */
function readEnds(view: DataView, at: number, mode: number, count: number, isSigned: boolean): number {
  let position = mode < 2 ? 2 : 5;
  ENDS.fill(0);
  for (const run of RUNS[mode]) {
    ENDS[3 * (run >> 12) + ((run >> 8) & 15)] |= bitsAt(view, at, position, run & 15) << ((run >> 4) & 15);
    position += run & 15;
  }
  const bits = MODES[mode][1];
  for (let channel = 0; channel < 3; channel++) {
    const ownBits = MODES[mode][2 + channel];
    const base = ENDS[channel];
    for (let end = channel; end < 3 * count; end += 3) {
      const value = end > 2 && ownBits < bits ? (base + signExtend(ENDS[end], ownBits)) & ((1 << bits) - 1) : ENDS[end];
      ENDS[end] = widenEnd(isSigned ? signExtend(value, bits) : value, bits, isSigned);
    }
  }
  return position;
}

function unpack(view: DataView, at: number, isSigned: boolean, part: Part): 1 {
  const mode = MODE_NUMBERS[view.getUint8(at) & 31];
  if (mode < 0) {
    part.declare('rgb', 'reserved mode', 0, 1);
    part.floats.fill(0);
    part.indices.fill(0);
    return 1;
  }
  const subsets = mode < FIRST_SINGLE_MODE ? 2 : 1;
  const position = readEnds(view, at, mode, 2 * subsets, isSigned);
  const partitionBits = 5 * (subsets - 1);
  const weights = WEIGHTS[5 - subsets];
  const floats = halfFloats();
  for (let end = 0, to = 0; end < 6 * subsets; end += 6, to += 3 * weights.length) {
    for (let from = end; from < end + 3; from++) {
      const start = 64 * ENDS[from] + 32;
      const span = ENDS[from + 3] - ENDS[from];
      for (let index = 0; index < weights.length; index++)
        part.floats[to + 3 * index + from - end] = toFloat((start + span * weights[index]) >> 6, isSigned, floats);
    }
  }
  part.declare('rgb', MODE_NAMES[mode], 2 * subsets, 16);
  readIndices(
    view,
    at,
    position + partitionBits,
    subsets,
    bitsAt(view, at, position, partitionBits),
    5 - subsets,
    part,
  );
  return 1;
}

export const unpackBc6h: Unpack = (view, at, part) => unpack(view, at, false, part);
export const unpackSignedBc6h: Unpack = (view, at, part) => unpack(view, at, true, part);
