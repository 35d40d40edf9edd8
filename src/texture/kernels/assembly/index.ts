// The SIMD kernels. Most work on a strip: four rows of RGBA texels, `stride` bytes apart, that make one row of blocks.
import { encodeEacRow, encodeRampRow } from './alpha';
import { encodeBc1Row } from './bc1';
import { encodeEtc2Row } from './etc2';

export { fillHiddenRow } from './alpha';
export { compareRow, rowError, rowUsesAlpha, rowWorstBlock, rowWorstError } from './compare';
export { addSourceRow, finishTargetRow, useCurve } from './shrink';

export function encodeBc1(strip: usize, stride: usize, count: i32, out: usize, isBest: bool, measures: bool): void {
  encodeBc1Row(strip, stride, count, out, 8, isBest, measures);
}

export function encodeBc3(strip: usize, stride: usize, count: i32, out: usize, isBest: bool): void {
  encodeRampRow(strip, stride, count, out, isBest);
  encodeBc1Row(strip, stride, count, out + 8, 16, isBest, false);
}

export function encodeEtc2Rgb(strip: usize, stride: usize, count: i32, out: usize, isBest: bool): void {
  encodeEtc2Row(strip, stride, count, out, 8, isBest);
}

export function encodeEtc2Rgba(strip: usize, stride: usize, count: i32, out: usize, isBest: bool): void {
  encodeEacRow(strip, stride, count, out, isBest);
  encodeEtc2Row(strip, stride, count, out + 8, 16, isBest);
}

/** Reserves memory for good, on a multiple of 16 bytes. */
export function allocate(size: usize): usize {
  return heap.alloc(size);
}
