// How the stored rows of a source image become RGBA.
import { kernelsOn } from './kernels/kernels';
import { OUTPUT_BYTES } from './kernels/layout';

/** Writes `count` pixels from the start of `stored`. A pixel of 16-bit samples takes two of `target`'s words. */
export type Unpack = (stored: Uint8Array, target: Int32Array, count: number) => void;

/** Where R, G, B and A lie among a pixel's samples, by the number of samples. */
const SAMPLE_ORDERS = [[0, 0, 0, -1], [0, 0, 0, 1], [0, 1, 2, -1], [0, 1, 2, 3]]; // prettier-ignore

/** `order` names a stored byte for each byte of the result, or -1 for 255. */
export function unpackBytes(pixelBytes: number, order: readonly number[]): Unpack {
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
