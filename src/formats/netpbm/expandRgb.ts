import { kernelsOn } from '../kernels/kernels';
import { PIECE_BYTES } from '../kernels/layout';

/** Writes RGB pixels to the start of `target` as opaque RGBA. Wide samples have 16 bits, big-endian in `rgb`. */
export function expandRgb(rgb: Uint8Array, target: ArrayBufferView, isWide: boolean): void {
  const rgba = new Uint8Array(target.buffer, target.byteOffset, target.byteLength);
  for (let at = 0; at < rgb.length; at += PIECE_BYTES) {
    const piece = rgb.subarray(at, at + PIECE_BYTES);
    const kernels = kernelsOn(piece);
    kernels.expandRgb(piece.length, isWide);
    rgba.set(kernels.output.subarray(0, (piece.length / 3) * 4), (at / 3) * 4);
  }
}
