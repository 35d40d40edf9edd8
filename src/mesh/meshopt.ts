// Calls meshoptimizer's WebAssembly directly: its own scripts start only asynchronously, and an importer cannot wait.
import { AssetError } from '../asset/diagnostics';

type Exports = Record<string, (...values: number[]) => number> & { memory: WebAssembly.Memory };

/** One for each job, since an instance's memory never shrinks. Arrays are passed by their place in that memory. */
export class Meshopt {
  readonly exports: Exports;

  constructor(instance: WebAssembly.Instance) {
    this.exports = instance.exports as Exports;
    this.exports.__wasm_call_ctors();
  }

  /** It is replaced whenever the memory grows, which any call may cause. */
  get memory(): ArrayBuffer {
    return this.exports.memory.buffer;
  }

  reserve(byteLength: number): number {
    const place = this.exports.sbrk(Math.ceil(byteLength / 16) * 16) >>> 0;
    if (place + byteLength > this.memory.byteLength)
      throw new AssetError('There is not enough memory for this model. Split it into several files.');
    return place;
  }

  put({ buffer, byteOffset, byteLength }: ArrayBufferView): number {
    const place = this.reserve(byteLength);
    new Uint8Array(this.memory, place).set(new Uint8Array(buffer, byteOffset, byteLength));
    return place;
  }
}
