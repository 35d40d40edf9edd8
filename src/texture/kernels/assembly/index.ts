// The SIMD kernels. Each works on a strip: four rows of RGBA texels, `stride` bytes apart, that make one row of blocks.
export { encodeEacRow, encodeRampRow } from './alpha';
export { encodeBc1Row } from './bc1';
export { compareRow, rowError, rowUsesAlpha, rowWorstBlock, rowWorstError } from './compare';
export { encodeEtc2Row } from './etc2';
export { fillHiddenRow } from './hidden';

/** The caller lays out the memory from here on. */
export const freeMemory: usize = (__heap_base + 63) & ~63;
