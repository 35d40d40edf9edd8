// The parsing kernels. Each reads the bytes at INPUT, and positions count from there.
export { writeHexRows } from './hexRows';
export { expandRgb, narrowUtf16, readSamples } from './netpbm';
export { scanNumbers } from './objNumbers';
export { readRun } from './objRun';
