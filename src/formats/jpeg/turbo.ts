// libjpeg-turbo, called through its C interface: its package's own entry gives neither CMYK nor the cause of a failure.
import type { Size } from '../../asset/texture';
import { cLibrary } from '../wasmLibrary';
import { WASM_BASE64 } from './generated/turboWasm';

/** The library's numbers for grey, RGB and CMYK, by the samples in a pixel. */
const PIXEL_FORMATS: Record<number, number> = { 1: 6, 3: 0, 4: 11 };
const STOP_ON_WARNING = 8192;
/** Where a handle keeps libjpeg's `jpeg_source_mgr *` and `jpeg_error_mgr`, and where the latter has its fields. */
const AT = { source: 400, errors: 840, code: 20, values: 24, warningCount: 108, messages: 112 };

const newTurbo = cLibrary<'tjInitDecompress' | 'tjDecompress2'>(() => WASM_BASE64);

interface Decoded {
  /** Absent when the library stopped. */
  pixels?: Uint8Array;
  warningCount: number;
  /** Why it stopped, and where. */
  message: string;
  offset: number;
}

export function decompress(
  file: Uint8Array,
  { width, height, samples }: Size & { samples: number },
  stopsOnWarning: boolean,
): Decoded {
  const { functions: turbo, memory, allocate, put } = newTurbo();
  const [handle, input, output] = [turbo.tjInitDecompress(), put(file), allocate(samples * width * height)];
  const flags = stopsOnWarning ? STOP_ON_WARNING : 0;
  let pixels: Uint8Array | undefined;
  try {
    turbo.tjDecompress2(handle, input, file.length, output, 0, 0, 0, PIXEL_FORMATS[samples], flags);
    pixels = new Uint8Array(memory().buffer, output, samples * width * height);
  } catch {
    // The library stops with longjmp, which traps here.
  }
  const word = (address: number): number => memory().readUInt32LE(address);
  const errors = handle + AT.errors;
  const text = word(word(errors + AT.messages) + 4 * word(errors + AT.code));
  let value = 0;
  const message = memory()
    .toString('latin1', text, memory().indexOf(0, text))
    .replace(/%\d*[dux]/g, (form) => word(errors + AT.values + 4 * value++).toString(form.endsWith('x') ? 16 : 10));
  if (message.startsWith('Insufficient memory')) throw new RangeError(message);
  const read = word(word(handle + AT.source)) - input;
  return { pixels, warningCount: word(errors + AT.warningCount), message, offset: read < 0 ? file.length : read };
}
