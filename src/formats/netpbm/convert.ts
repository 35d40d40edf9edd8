// Conversions of whole rasters, which go through the kernels' memory a piece at a time.
import { type Kernels, kernelsOn } from '../kernels/kernels';
import { PIECE_BYTES } from '../kernels/layout';

/** `convert` gives the length of its output. */
function inPieces(
  source: Uint8Array,
  target: ArrayBufferView,
  convert: (kernels: Kernels, length: number) => number,
): void {
  const bytes = new Uint8Array(target.buffer, target.byteOffset, target.byteLength);
  for (let from = 0, to = 0; from < source.length; from += PIECE_BYTES) {
    const piece = source.subarray(from, from + PIECE_BYTES);
    const kernels = kernelsOn(piece);
    const length = convert(kernels, piece.length);
    bytes.set(kernels.output.subarray(0, length), to);
    to += length;
  }
}

/** Writes RGB pixels to the start of `target` as opaque RGBA. Wide samples have 16 bits, big-endian in `rgb`. */
export function expandRgb(rgb: Uint8Array, target: ArrayBufferView, isWide: boolean): void {
  inPieces(rgb, target, (kernels, length) => kernels.expandRgb(length, isWide));
}

/** One byte for each whole UTF-16 code unit, so that offsets carry over. What is not ASCII becomes a question mark. */
export function asciiOf(units: Uint8Array, isLittleEndian: boolean): Uint8Array {
  const ascii = new Uint8Array(units.length >>> 1);
  inPieces(units, ascii, (kernels, length) => kernels.narrowUtf16(length, isLittleEndian));
  return ascii;
}
