// The parsing kernels. Each reads the bytes at INPUT, and positions count from there.
export { readSamples } from './netpbm';
export { reorder } from './pixels';
export { unfilter } from './pngFilters';
export { scanNumbers } from './objNumbers';
export { readRun } from './objRun';
