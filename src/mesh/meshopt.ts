// Calls meshoptimizer's WebAssembly directly: its own scripts start only asynchronously, and an importer cannot wait.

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
    return this.exports.sbrk(byteLength) >>> 0;
  }
}
