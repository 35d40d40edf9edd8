// The parsing kernels. Each reads the bytes at INPUT, and positions count from there.
export { scanNumbers } from './objNumbers';
export { readRun } from './objRun';
export { expandRgb, readSamples } from './netpbm';
