// Runs the kernel that decompresses a section: see ../kernels/assembly.
import { dataView } from '../../io/byteSource';
import { instancesOf } from '../../texture/kernels/wasm';
import { WASM_BASE64 } from '../kernels/generated/oodleWasm';

const PAGE_BYTES = 1 << 16;
/** Three headers of three words, one for each part. */
const HEADER_BYTES = 36;
/** The coders read past the stream's end, and a match is copied in steps of 16. */
const MARGIN = 64;
/** Memory never shrinks, so a section that needs more than this gets an instance of its own. */
const SHARED_BYTES = 8 << 20;
const WINDOWS = { min: 1 << 10, max: (1 << 18) - 1 };

interface Kernel {
  memory: WebAssembly.Memory;
  FREE: WebAssembly.Global;
  start(isOodle0: boolean, first: number, last: number, output: number): void;
  decodePart(isOodle0: boolean, from: number, to: number, ...header: number[]): number;
}

const newInstance = instancesOf(() => WASM_BASE64);
let shared: Kernel | undefined;

/**
 * Fills `target`, whose first two parts end at `stops`. Gives how many bytes were decoded, which is fewer than
 * `target` holds where the data is damaged.
 */
export function decompress(isOodle0: boolean, stored: Uint8Array, stops: [number, number], target: Uint8Array): number {
  const ends = [0, ...stops, target.length];
  if (stored.length < HEADER_BYTES || ends.some((end, part) => end < ends[part - 1])) return 0;
  const make = (): Kernel => newInstance().exports as unknown as Kernel;
  const kernel = stored.length + target.length > SHARED_BYTES ? make() : (shared ??= make());
  const last = (kernel.FREE.value as number) + MARGIN;
  const output = last + stored.length - HEADER_BYTES;
  kernel.memory.grow(
    Math.max(0, Math.ceil((output + target.length + MARGIN - kernel.memory.buffer.byteLength) / PAGE_BYTES)),
  );
  const memory = new Uint8Array(kernel.memory.buffer).fill(0, last - MARGIN, last);
  memory.set(stored.subarray(HEADER_BYTES), last);
  memory.subarray(last, output).reverse();

  kernel.start(isOodle0, output - 1, last, output);
  for (let part = 0; part < 3; part++) {
    if (ends[part] === ends[part + 1]) continue;
    const header = [0, 4, 8].map((at) => dataView(stored).getUint32(part * 12 + at, true));
    const [literals, window] = [header[0] & 511, header[0] >>> 9];
    // The kernel has room for these and no more.
    if (literals < 1 || literals > 256 || window < WINDOWS.min || window > WINDOWS.max) return ends[part];
    const reached = kernel.decodePart(isOodle0, ends[part], ends[part + 1], ...header);
    if (reached < ends[part + 1]) return reached;
  }
  target.set(memory.subarray(output, output + target.length));
  return target.length;
}
