// How the stored rows of a source image become RGBA.
import type { Diagnostic } from '../asset/diagnostics';
import type { Surface } from '../asset/texture';
import { imageOfRows, OPAQUE } from '../texture/rgba';
import { kernelsOn } from './kernels/kernels';
import { OUTPUT_BYTES } from './kernels/layout';

/** `words` are the 32-bit words in a pixel. */
export const SAMPLES = {
  rgba8: { maxValue: 255, words: 1, array: Uint8Array },
  rgba16: { maxValue: 65_535, words: 2, array: Uint16Array },
  rgba32f: { maxValue: 1, words: 4, array: Float32Array },
};

export interface Raster {
  width: number;
  height: number;
  /** `rgba8` unless it says otherwise. */
  pixelFormat?: keyof typeof SAMPLES;
}

/** Writes row `y`, counted from the top, to the start of `target`. */
type ReadRow = (y: number, target: Int32Array) => void;

/** Writes `count` pixels from the start of `stored`. A pixel of 16-bit samples takes two of `target`'s words. */
export type Unpack = (stored: Uint8Array, target: Int32Array, count: number) => void;

/** A picture's stored rows, before it is known what their pixels mean. */
export type RowsWith = (unpack: Unpack) => ReadRow;

/** Where R, G, B and A lie among a pixel's samples, by the number of samples. */
const SAMPLE_ORDERS = [[0, 0, 0, -1], [0, 0, 0, 1], [0, 1, 2, -1], [0, 1, 2, 3]]; // prettier-ignore

/** `order` names a stored byte for each byte of the result, or -1 for 255. */
function unpackBytes(pixelBytes: number, order: readonly number[]): Unpack {
  const group = 16 / order.length;
  const lanes = new Int8Array(16).map((_, lane) => {
    const place = order[lane % order.length];
    return place < 0 ? -1 : place + Math.floor(lane / order.length) * pixelBytes;
  });
  const [a, b, c, d] = new Int32Array(lanes.buffer);
  const [words, piece] = [order.length / 4, OUTPUT_BYTES / order.length];
  return (stored, target, count) => {
    for (let first = 0; first < count; first += piece) {
      const length = Math.min(piece, count - first);
      const kernels = kernelsOn(stored.subarray(first * pixelBytes, (first + length) * pixelBytes));
      kernels.reorder(length * pixelBytes, group * pixelBytes, a, b, c, d);
      target.set(kernels.words.subarray(0, length * words), first * words);
    }
  };
}

/** Grey or RGB, with or without alpha. Wide samples have 16 bits and are big-endian. */
export function unpackSamples(samples: number, isWide: boolean): Unpack {
  const order = SAMPLE_ORDERS[samples - 1];
  if (!isWide) return unpackBytes(samples, order);
  const wideOrder = order.flatMap((place) => (place < 0 ? [-1, -1] : [2 * place + 1, 2 * place]));
  return unpackBytes(2 * samples, wideOrder);
}

/** Indices of 1 to 8 bits, the first in the highest bits of its byte. */
export function unpackIndices(bits: number, palette: Int32Array): Unpack {
  const mask = 2 ** bits - 1;
  return (stored, target, count) => {
    for (let x = 0, bit = 0; x < count; x++, bit += bits)
      target[x] = palette[(stored[bit >> 3] >> (8 - bits - (bit & 7))) & mask];
  };
}

export const shiftOf = (mask: number): number => (mask === 0 ? 0 : 31 - Math.clz32(mask & -mask));

/** Moves a signed number whose `top` is all ones from -1..1 to 0..maxValue, which is how normal maps are looked at. */
export function toUnsigned(value: number, top: number, maxValue: number): number {
  const one = top >> 1;
  return Math.round(((value > one ? Math.max(0, value - top - 1 + one) : value + one) * maxValue) / (2 * one));
}

/** For each value of a field, that value scaled to `maxValue`. */
function scaleTable(top: number, maxValue: number, whenAbsent: number, isSigned: boolean): Uint16Array {
  if (top === 0) return Uint16Array.of(whenAbsent);
  return new Uint16Array(top + 1).map((_, value) =>
    isSigned && top > 1 ? toUnsigned(value, top, maxValue) : Math.round((value * maxValue) / top),
  );
}

/**
 * Little-endian pixels whose R, G, B and A are bit fields, of which the first `signedCount` are signed. Without a mask,
 * alpha is opaque. A `maxValue` above 255 gives 16-bit samples.
 */
export function unpackMasks(pixelBytes: number, masks: readonly number[], maxValue = 255, signedCount = 0): Unpack {
  // Only the highest 16 bits of a wider field count, which keeps its table small.
  const shifts = masks.map((mask) => Math.max(shiftOf(mask), 16 - Math.clz32(mask)));
  const tops = masks.map((mask, channel) => mask >>> shifts[channel]);
  const isByte = (top: number, channel: number): boolean =>
    top === 0 ? channel === 3 : top === 255 && shifts[channel] % 8 === 0 && shifts[channel] < 8 * pixelBytes;
  if (maxValue === 255 && signedCount === 0 && tops.every(isByte))
    return unpackBytes(
      pixelBytes,
      tops.map((top, channel) => (top === 0 ? -1 : shifts[channel] >> 3)),
    );
  const [redShift, greenShift, blueShift, alphaShift] = shifts;
  const [redMask, greenMask, blueMask, alphaMask] = masks;
  const [reds, greens, blues, alphas] = tops.map((top, channel) =>
    scaleTable(top, maxValue, channel === 3 ? maxValue : 0, channel < signedCount),
  );
  return (stored, { buffer, byteOffset }, count) => {
    const samples = new (maxValue > 255 ? Uint16Array : Uint8Array)(buffer as ArrayBuffer, byteOffset, 4 * count);
    for (let from = 0, to = 0; to < samples.length; to += 4) {
      let word = 0;
      for (let byte = 0; byte < pixelBytes; byte++) word |= stored[from++] << (8 * byte);
      samples[to] = reds[(word & redMask) >>> redShift];
      samples[to + 1] = greens[(word & greenMask) >>> greenShift];
      samples[to + 2] = blues[(word & blueMask) >>> blueShift];
      samples[to + 3] = alphas[(word & alphaMask) >>> alphaShift];
    }
  };
}

function firstRowWith({ width, height }: Raster, readRow: ReadRow, test: (row: Int32Array) => boolean): number {
  const row = new Int32Array(width);
  for (let y = 0; y < height; y++) {
    readRow(y, row);
    if (test(row)) return y;
  }
  return -1;
}

/** Many writers leave an unused fourth byte at zero, which does not mean that the picture is invisible. */
export function hasAnyAlpha(raster: Raster, readRow: ReadRow): boolean {
  return firstRowWith(raster, readRow, (row) => row.some((colour) => colour >>> 24)) >= 0;
}

/** An index that the palette lacks is drawn black, with an error. */
export function paletteRows(
  raster: Raster,
  rowsWith: RowsWith,
  bits: number,
  palette: Int32Array,
  diagnostics: Diagnostic[],
): ReadRow {
  const whole = new Int32Array(2 ** bits);
  if (palette.length < whole.length) {
    const isMissing = rowsWith(unpackIndices(bits, whole.slice().fill(1, palette.length)));
    const y = firstRowWith(raster, isMissing, (row) => row.includes(1));
    const message = `Row ${y} is the first to use a colour beyond the palette’s ${palette.length}, which is drawn black. Save the image again.`;
    if (y >= 0) diagnostics.push({ severity: 'error', message });
  }
  return rowsWith(
    unpackIndices(
      bits,
      whole.map((_, index) => palette[index] ?? OPAQUE),
    ),
  );
}

/** Rows are unpacked only when they are asked for, so that a cook need not hold them all. */
export function surfaceOfRows({ width, height, pixelFormat = 'rgba8' }: Raster, readRow: ReadRow): Surface {
  return imageOfRows(width, height, readRow, SAMPLES[pixelFormat].array);
}
