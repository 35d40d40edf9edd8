// libjpeg-turbo, called through its C interface: its package's own entry gives neither CMYK nor the cause of a failure.
import { instancesOf } from '../../texture/kernels/wasm';
import { WASM_BASE64 } from './generated/turboWasm';

type Exports = { memory: WebAssembly.Memory } & Record<
  'malloc' | 'tjInitDecompress' | 'tjDecompress2',
  (...values: number[]) => number
>;

const [RGBA, CMYK] = [7, 11];
const STOP_ON_WARNING = 8192;
/** Where a handle keeps libjpeg's `jpeg_source_mgr *` and `jpeg_error_mgr`, and where the latter has its fields. */
const AT = { source: 400, errors: 840, code: 20, values: 24, warningCount: 108, messages: 112 };

const newInstance = instancesOf(() => WASM_BASE64);

export interface Decoded {
  /** Absent when the library stopped. */
  pixels?: Int32Array;
  warningCount: number;
  /** Why it stopped, and where. */
  message: string;
  offset: number;
}

/** A failure leaves an instance unusable and its memory never shrinks, so each image gets its own. */
export function decompress(file: Uint8Array, pixelCount: number, isCmyk: boolean, stopsOnWarning: boolean): Decoded {
  const doNothing = new Proxy({}, { get: () => () => 0 });
  const turbo = newInstance({ env: doNothing, wasi_snapshot_preview1: doNothing }).exports as Exports;
  const [handle, input, output] = [turbo.tjInitDecompress(), turbo.malloc(file.length), turbo.malloc(4 * pixelCount)];
  if (!input || !output) throw new RangeError('Array buffer allocation failed');
  new Uint8Array(turbo.memory.buffer).set(file, input >>> 0);
  let pixels: Int32Array | undefined;
  try {
    turbo.tjDecompress2(
      handle,
      input,
      file.length,
      output,
      0,
      0,
      0,
      isCmyk ? CMYK : RGBA,
      stopsOnWarning ? STOP_ON_WARNING : 0,
    );
    pixels = new Int32Array(turbo.memory.buffer, output >>> 0, pixelCount);
  } catch {
    // The library stops with longjmp, which traps here.
  }
  const memory = Buffer.from(turbo.memory.buffer);
  const word = (address: number): number => memory.readUInt32LE(address);
  const errors = handle + AT.errors;
  const text = word(word(errors + AT.messages) + 4 * word(errors + AT.code));
  let value = 0;
  const message = memory
    .toString('latin1', text, memory.indexOf(0, text))
    .replace(/%\d*[dux]/g, (form) => word(errors + AT.values + 4 * value++).toString(form.endsWith('x') ? 16 : 10));
  const read = word(word(handle + AT.source)) - input;
  return { pixels, warningCount: word(errors + AT.warningCount), message, offset: read < 0 ? file.length : read };
}
