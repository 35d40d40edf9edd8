// The parsing kernels. Each reads the bytes at INPUT, and positions count from there.
export { readSamples } from './netpbm';
export { reorder, unfilter } from './pixels';
export { scanNumbers } from './objNumbers';
export { readRun } from './objRun';
