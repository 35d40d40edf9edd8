// The SIMD kernels. Most work on a strip: four rows of RGBA texels, `stride` bytes apart, that make one row of blocks.
export { encodeEacRow, encodeRampRow } from './alpha';
export { encodeBc1Row } from './bc1';
export { compareRow, rowError, rowUsesAlpha, rowWorstBlock, rowWorstError } from './compare';
export { encodeEtc2Row } from './etc2';
export { fillHiddenRow } from './hidden';
export { addSourceRow, finishTargetRow, useCurve } from './shrink';

/** Reserves memory for good, on a multiple of 16 bytes. */
export function allocate(size: usize): usize {
  return heap.alloc(size);
}
