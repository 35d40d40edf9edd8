// Starts the libraries that are WebAssembly. Their packages' own entries are asynchronous, which a decoder cannot be.
import { instancesOf } from '../texture/kernels/wasm';

const PAGE_BYTES = 1 << 16;
const MAX_KEPT_BYTES = 32 << 20;

type CFunction = (...values: number[]) => number;

export interface CLibrary<Name extends string> {
  functions: Record<Name, CFunction>;
  /** A view that lasts until the memory grows. */
  memory(): Buffer;
  allocate(size: number): number;
  /** Copies `bytes` into the memory, and gives their address. */
  put(bytes: Uint8Array): number;
}

/** One that is called through its C interface. It gets no file, clock or console. */
export function cLibrary<Name extends string>(base64: () => string): () => CLibrary<Name> {
  const newInstance = instancesOf(base64);
  return () => {
    const memory = (): Buffer => Buffer.from(exports.memory.buffer);
    const provided: Record<string | symbol, (...values: number[]) => unknown> = {
      emscripten_memcpy_js: (to, from, size) => memory().copyWithin(to, from, from + size),
      emscripten_resize_heap: (size) => exports.memory.grow(Math.ceil((size - memory().length) / PAGE_BYTES)),
    };
    const imports = new Proxy({}, { get: (_, name) => provided[name] ?? (() => 0) });
    const exports = newInstance({ env: imports, wasi_snapshot_preview1: imports }).exports as Record<
      Name | 'malloc',
      CFunction
    > & { memory: WebAssembly.Memory };
    const allocate = (size: number): number => {
      const address = exports.malloc(size) >>> 0;
      if (address === 0) throw new RangeError('The library is out of memory');
      return address;
    };
    const put = (bytes: Uint8Array): number => {
      const address = allocate(bytes.length);
      memory().set(bytes, address);
      return address;
    };
    return { functions: exports, memory, allocate, put };
  };
}

/** One that needs Emscripten's script, of which `start` is the default export. */
export function scriptedLibrary<Library>(start: (options: object) => unknown, base64: () => string): () => Library {
  const newInstance = instancesOf(base64);
  return () => {
    let instantiate = (): void => {};
    // The script adds the library's functions to its options as soon as it is handed an instance.
    const options = {
      printErr() {},
      locateFile: String,
      instantiateWasm(imports: WebAssembly.Imports, accept: (instance: WebAssembly.Instance) => void): object {
        instantiate = () => accept(newInstance(imports));
        return {};
      },
    };
    start(options);
    instantiate();
    return options as Library;
  };
}

/**
 * Keeps an instance for the next file, since starting one can take longer than decoding. `size` is what the job decodes:
 * memory never shrinks, so a large job's instance is dropped. So is one that failed, which leaves it unusable.
 */
export function reusing<Library>(
  start: () => Library,
): <Result>(size: number, job: (library: Library) => Result) => Result {
  let kept: Library | undefined;
  return (size, job) => {
    const library = kept ?? start();
    kept = undefined;
    const result = job(library);
    if (size <= MAX_KEPT_BYTES) kept = library;
    return result;
  };
}
