// The WebAssembly kernels and their memory, which holds one row of blocks at a time and so stays in the CPU's cache.
import { MAX_TEXTURE_SIDE, type Surface } from '../../asset/texture';
import { blocksAlong } from '../blocks/decode';
import type { EncoderName } from '../codecs';
import { readRow, sampleRows } from '../rgba';
import { WASM_BASE64 } from './generated/textureWasm';
import { instancesOf } from './wasm';

/** A byte offset in the kernels' memory. */
type Address = number;

/** Only BC1 heeds `width` and `rows`: it sets the errors of those texels as compareRow does. */
type Encoder = (
  strip: Address,
  stride: number,
  count: number,
  out: Address,
  isBest: boolean,
  width: number,
  rows: number,
) => void;

interface Exports extends Record<EncoderName, Encoder> {
  memory: WebAssembly.Memory;
  allocate(size: number): Address;
  fillHiddenRow(strip: Address, stride: number, blockCount: number): void;
  compareRow(
    reference: Address,
    other: Address,
    stride: number,
    width: number,
    rows: number,
    skipsHidden: boolean,
    channels: number,
  ): void;
  compareFloatRow(...values: [...Parameters<Exports['compareRow']>, referenceMax: number, otherMax: number]): void;
  sumAngles(source: Address, other: Address, width: number, lacksZ: boolean): number;
  roundToBytes(floats: Address, count: number, maxValue: number, out: Address): void;
  useCurve(isSrgb: boolean, isAlphaWeighted: boolean): void;
  addSourceRow(row: Address, sourceWidth: number, share: number, sums: Address, width: number): void;
  addFloatRow: Exports['addSourceRow'];
  finishTargetRow(sums: Address, width: number, out: Address, isNormalMap: boolean): void;
  ROW_ERRORS: { value: Address };
  rowWorstError: { value: number };
  rowWorstBlock: { value: number };
  rowUsesAlpha: { value: number };
}

interface Kernels extends Exports {
  /** Two strips of four rows of texels, and a row of blocks. The `byteOffset` of each is its address. */
  source: Int32Array;
  other: Int32Array;
  blocks: Uint8Array;
  /** The row that the box filter is making: four sums for each texel, and the texels. */
  sums: Float32Array;
  shrunk: Uint8Array;
  /** Two strips with four floats for each texel. */
  floats: Float32Array;
  otherFloats: Float32Array;
  /** By channel, the squared error of the last row of blocks that was measured. */
  rowErrors: Float64Array;
}

/** Texels from one row of a strip to the next: whole groups of four blocks. */
export function strideOf(width: number): number {
  return 16 * Math.ceil(width / 16);
}

const newInstance = instancesOf(() => WASM_BASE64);

function instantiate(): Kernels {
  const exports = newInstance().exports as unknown as Exports;
  // A strip has as many texels as its row of 16-byte blocks has bytes.
  const length = 4 * strideOf(MAX_TEXTURE_SIDE);
  const start = exports.allocate(46 * length);
  const { buffer } = exports.memory;
  return {
    ...exports,
    rowErrors: new Float64Array(buffer, exports.ROW_ERRORS.value, 4),
    source: new Int32Array(buffer, start, length),
    other: new Int32Array(buffer, start + 4 * length, length),
    blocks: new Uint8Array(buffer, start + 8 * length, length),
    sums: new Float32Array(buffer, start + 9 * length, length),
    shrunk: new Uint8Array(buffer, start + 13 * length, length),
    floats: new Float32Array(buffer, start + 14 * length, 4 * length),
    otherFloats: new Float32Array(buffer, start + 30 * length, 4 * length),
  };
}

let loaded: Kernels | undefined;

export function loadKernels(): Kernels {
  return (loaded ??= instantiate());
}

/** Mirrors the image at its edge, within the last block, so that the padding favours no texel of a 2 x 2 mip. */
function mirrored(position: number, side: number): number {
  return position < side ? position : Math.max(position & ~3, 2 * side - 1 - position);
}

/** Copies four rows from `top` on into a strip, padded to whole blocks. */
export function loadStrip(image: Surface, top: number, strip: Int32Array): void {
  const { width, height } = image;
  for (let y = 0; y < 4; y++) {
    const row = strip.subarray(y * strideOf(width));
    readRow(image, mirrored(top + y, height), row);
    for (let x = width; x < 4 * blocksAlong(width); x++) row[x] = row[mirrored(x, width)];
    // Some encoders weigh four blocks together, so what lies past the last must not be left over from another image.
    row.fill(0, 4 * blocksAlong(width), strideOf(width));
  }
}

export function loadFloatStrip(image: Surface, top: number, strip: Float32Array): void {
  const { width, height } = image;
  const rowAt = sampleRows(image);
  for (let y = 0; y < 4; y++) {
    const row = strip.subarray(4 * y * strideOf(width));
    row.set(rowAt(mirrored(top + y, height)));
    for (let at = 4 * width; at < 16 * blocksAlong(width); at++) row[at] = row[4 * mirrored(at >> 2, width) + (at & 3)];
    row.fill(0, 16 * blocksAlong(width), 4 * strideOf(width));
  }
}
