// BC1 to BC5. Interpolated values are rounded down; GPUs differ from that, and from each other, by about 1.
import { OPAQUE, widen } from '../rgba';
import type { Part, PartChannels, Unpack } from './part';

/** Fills four entries. The colour half of BC2 and BC3 has no three-colour mode, and leaves alpha to the other half. */
export function colourPalette(endpoints: number, isBc1: boolean, palette: Int32Array): boolean {
  const first = endpoints & 0xffff;
  const second = endpoints >>> 16;
  const r0 = widen(first >> 11, 5);
  const g0 = widen((first >> 5) & 63, 6);
  const b0 = widen(first & 31, 5);
  const r1 = widen(second >> 11, 5);
  const g1 = widen((second >> 5) & 63, 6);
  const b1 = widen(second & 31, 5);
  const alpha = isBc1 ? OPAQUE : 0;
  const hasFour = first > second || !isBc1;
  palette[0] = r0 | (g0 << 8) | (b0 << 16) | alpha;
  palette[1] = r1 | (g1 << 8) | (b1 << 16) | alpha;
  if (hasFour) {
    palette[2] = third(r0, r1) | (third(g0, g1) << 8) | (third(b0, b1) << 16) | alpha;
    palette[3] = third(r1, r0) | (third(g1, g0) << 8) | (third(b1, b0) << 16) | alpha;
  } else {
    palette[2] = ((r0 + r1) >> 1) | (((g0 + g1) >> 1) << 8) | (((b0 + b1) >> 1) << 16) | alpha;
    palette[3] = 0;
  }
  return hasFour;
}

function third(near: number, far: number): number {
  return ((2 * near + far) / 3) | 0;
}

/** Gives each of the four lowest indices a byte. */
function spreadRow(bits: number, width: number): number {
  const pairMask = (1 << (2 * width)) - 1;
  const pairs = (bits & pairMask) | (((bits >> (2 * width)) & pairMask) << 16);
  const mask = ((1 << width) - 1) * 0x10001;
  return (pairs & mask) | (((pairs >> width) & mask) << 8);
}

function unpackColour(view: DataView, at: number, isBc1: boolean, part: Part): void {
  const hasFour = colourPalette(view.getInt32(at, true), isBc1, part.palette);
  part.declare(hasFour ? 'rgb' : 'rgba', hasFour ? '4 colours' : '3 colours and transparent', 2, 4);
  part.endpoints[0] = part.palette[0];
  part.endpoints[1] = part.palette[1];
  const bits = view.getInt32(at + 4, true);
  for (let y = 0; y < 4; y++) part.rows[y] = spreadRow(bits >> (8 * y), 2);
}

/** One channel between two 8-bit endpoints. A value becomes the packed colour `value * spread | fill`. */
function unpackRamp(
  view: DataView,
  at: number,
  channels: PartChannels,
  spread: number,
  fill: number,
  part: Part,
): void {
  const { palette } = part;
  const first = view.getUint8(at);
  const second = view.getUint8(at + 1);
  part.declare(channels, first > second ? '8 values' : '6 values, 0 and 255', 2, 8);
  palette[0] = first;
  palette[1] = second;
  if (first > second) {
    for (let step = 1; step < 7; step++) palette[step + 1] = (((7 - step) * first + step * second) / 7) | 0;
  } else {
    for (let step = 1; step < 5; step++) palette[step + 1] = (((5 - step) * first + step * second) / 5) | 0;
    palette[6] = 0;
    palette[7] = 255;
  }
  for (let entry = 0; entry < 8; entry++) palette[entry] = Math.imul(palette[entry], spread) | fill;
  part.endpoints[0] = palette[0];
  part.endpoints[1] = palette[1];
  for (let y = 0; y < 4; y++)
    part.rows[y] = spreadRow(view.getUint16(at + 2 + ((3 * y) >> 1), true) >> (4 * (y & 1)), 3);
}

const FOUR_BIT_ALPHAS = Int32Array.from({ length: 16 }, (_, level) => widen(level, 4) << 24);

export const unpackBc1: Unpack = (view, at, colour) => {
  unpackColour(view, at, true, colour);
  return 1;
};

export const unpackBc2: Unpack = (view, at, colour, alpha) => {
  unpackColour(view, at + 8, false, colour);
  alpha.declare('a', '4 bits a texel', 0, 16);
  alpha.palette.set(FOUR_BIT_ALPHAS);
  for (let y = 0; y < 4; y++) alpha.rows[y] = spreadRow(view.getUint16(at + 2 * y, true), 4);
  return 2;
};

export const unpackBc3: Unpack = (view, at, colour, alpha) => {
  unpackColour(view, at + 8, false, colour);
  unpackRamp(view, at, 'a', 1 << 24, 0, alpha);
  return 2;
};

/** The one channel is shown as grey. */
export const unpackBc4: Unpack = (view, at, grey) => {
  unpackRamp(view, at, 'r', 0x010101, OPAQUE, grey);
  return 1;
};

export const unpackBc5: Unpack = (view, at, red, green) => {
  unpackRamp(view, at, 'r', 1, OPAQUE, red);
  unpackRamp(view, at + 8, 'g', 1 << 8, 0, green);
  return 2;
};
