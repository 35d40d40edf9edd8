// The WebAssembly kernels that read image rows and OBJ lines, and views of their memory. See assembly/ for what each does.
import { instancesOf } from '../../texture/kernels/wasm';
import { WASM_BASE64 } from './generated/parsingWasm';
import { CORNERS, COUNTS, FACE_SIZES, INPUT, MARGIN, NORMALS, NUMBERS, OUTPUT, POSITIONS, UVS } from './layout';

const PAGE_BYTES = 1 << 16;
/** Enough for every input but a block of an OBJ with an enormous line. */
const USUAL_INPUT_BYTES = 1 << 20;

interface Exports {
  memory: WebAssembly.Memory;
  reorder(length: number, step: number, a: number, b: number, c: number, d: number): void;
  unfilter(count: number, rowBytes: number, pixelBytes: number, scratch: number): number;
  readSamples(length: number, wanted: number, maxval: number): number;
  scanNumbers(start: number): number;
  readRun(start: number, length: number): number;
}

export interface Kernels extends Exports {
  input: Uint8Array;
  counts: Int32Array;
  output: Uint8Array;
  samples: Uint16Array;
  words: Int32Array;
  numbers: Float64Array;
  positions: Float64Array;
  uvs: Float32Array;
  normals: Float32Array;
  corners: Int32Array;
  faceSizes: Uint8Array;
}

const newInstance = instancesOf(() => WASM_BASE64);

function instantiate(inputBytes: number): Kernels {
  const exports = newInstance().exports as unknown as Exports;
  exports.memory.grow(Math.ceil((INPUT + inputBytes + MARGIN) / PAGE_BYTES));
  const { buffer } = exports.memory;
  return {
    ...exports,
    input: new Uint8Array(buffer, INPUT),
    counts: new Int32Array(buffer, COUNTS),
    output: new Uint8Array(buffer, OUTPUT),
    words: new Int32Array(buffer, OUTPUT),
    samples: new Uint16Array(buffer, OUTPUT),
    numbers: new Float64Array(buffer, NUMBERS),
    positions: new Float64Array(buffer, POSITIONS),
    uvs: new Float32Array(buffer, UVS),
    normals: new Float32Array(buffer, NORMALS),
    corners: new Int32Array(buffer, CORNERS),
    faceSizes: new Uint8Array(buffer, FACE_SIZES),
  };
}

let shared: Kernels | undefined;

/** The kernels with `input` in their memory, until the next call. Memory never shrinks, so a large input gets its own. */
export function kernelsOn(input: Uint8Array, room = input.length): Kernels {
  const kernels = room > USUAL_INPUT_BYTES ? instantiate(room) : (shared ??= instantiate(USUAL_INPUT_BYTES));
  kernels.input.set(input);
  return kernels;
}
