// PIZ: the 16-bit values that occur are numbered, go through a Haar wavelet and are Huffman-coded. The library's own
// takes every channel to be of one type and at full size, so only its Huffman decoder is used.
import { hufUncompress } from 'hdrify/dist/exr/pizHuffman.js';
import { dataView } from '../../io/byteSource';
import type { Block, Plane } from './block';

const VALUES = 1 << 16;
/** With fewer values than this, the wavelet needs no modular arithmetic. */
const SMALL_VALUES = 1 << 14;

/** Turns the mean at `low` and the difference at `high` into two values. */
function undoPair(words: Uint16Array, low: number, high: number, isSmall: boolean): void {
  const difference = isSmall ? (words[high] << 16) >> 16 : words[high];
  const second = words[low] - (difference >> 1);
  words[low] = second + difference + (isSmall ? 0 : 0x8000);
  words[high] = second;
}

/** `step` is the number of words in a sample, each of which has a wavelet of its own. */
function undoWavelet(words: Uint16Array, { columns, rows }: Plane, step: number, isSmall: boolean): void {
  const stride = columns * step;
  for (let half = (1 << (31 - Math.clz32(Math.min(columns, rows)))) >> 1; half >= 1; half >>= 1) {
    const [right, below, side] = [half * step, half * stride, 2 * half];
    let y = 0;
    for (; y + side <= rows; y += side) {
      let at = y * stride;
      for (const end = at + (columns - side) * step; at <= end; at += 2 * right) {
        undoPair(words, at, at + below, isSmall);
        undoPair(words, at + right, at + right + below, isSmall);
        undoPair(words, at, at + right, isSmall);
        undoPair(words, at + below, at + right + below, isSmall);
      }
      if (columns & half) undoPair(words, at, at + below, isSmall);
    }
    if (rows & half)
      for (let at = y * stride, end = at + (columns - side) * step; at <= end; at += 2 * right)
        undoPair(words, at, at + right, isSmall);
  }
}

export function unpackPiz(packed: Uint8Array, { planes, lines, size }: Block): Uint8Array {
  const view = dataView(packed);
  // A bit for each value that occurs, from the first byte that has one to the last. Zero is always there.
  const [first, last] = [view.getUint16(0, true), view.getUint16(2, true)];
  const bitmap = packed.subarray(4, 4 + Math.max(0, last - first + 1));
  const values = new Uint16Array(VALUES);
  let count = 1;
  for (let bit = first === 0 ? 1 : 0; bit < 8 * bitmap.length; bit++)
    if (bitmap[bit >> 3] & (1 << (bit & 7))) values[count++] = 8 * first + bit;

  const words = new Uint16Array(size / 2);
  const offset = { value: 8 + bitmap.length };
  hufUncompress(
    packed,
    view,
    offset,
    Math.min(view.getUint32(offset.value - 4, true), packed.length - offset.value),
    words,
    words.length,
  );

  const cursors = new Map<Plane, number>();
  let start = 0;
  for (const plane of planes) {
    const step = plane.channel.sampleBytes / 2;
    for (let word = 0; word < step; word++)
      undoWavelet(words.subarray(start + word), plane, step, count <= SMALL_VALUES);
    cursors.set(plane, start);
    start += plane.columns * plane.rows * step;
  }
  const result = new Uint16Array(words.length);
  for (const { plane, offset: lineOffset } of lines) {
    const from = cursors.get(plane)!;
    const length = (plane.columns * plane.channel.sampleBytes) / 2;
    for (let word = 0, to = lineOffset / 2; word < length; word++) result[to + word] = values[words[from + word]];
    cursors.set(plane, from + length);
  }
  return new Uint8Array(result.buffer);
}
