// Calls meshoptimizer's WebAssembly directly: its own scripts start only asynchronously, and an importer cannot wait.
import { AssetError } from '../asset/diagnostics';
import { roundUp } from '../asset/numbers';
import { instancesOf } from '../texture/kernels/wasm';

/** An instance's memory never shrinks, so one that has grown past this is not kept. */
const MAX_KEPT_BYTES = 16 << 20;

type Exports = Record<string, (...values: number[]) => number> & { memory: WebAssembly.Memory };

/** Arrays are passed by their place in its memory. */
class Meshopt {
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
    const place = this.exports.sbrk(roundUp(byteLength, 16)) >>> 0;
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

/** Gives a function that lends an instance of one of the library's modules to a job. A job that throws loses it. */
export function meshoptModule(base64: () => string): <Result>(job: (meshopt: Meshopt) => Result) => Result {
  const newInstance = instancesOf(base64);
  let idle: Meshopt | undefined;
  return (job) => {
    const meshopt = idle ?? new Meshopt(newInstance());
    idle = undefined;
    const { sbrk } = meshopt.exports;
    const start = sbrk(0);
    const result = job(meshopt);
    sbrk(start - sbrk(0));
    if (meshopt.memory.byteLength <= MAX_KEPT_BYTES) idle = meshopt;
    return result;
  };
}
