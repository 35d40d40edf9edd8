// MozJPEG's decoder, as WebAssembly. Its package's own entry is asynchronous, which an importer cannot be.
import start, { type MozJPEGModule } from '@jsquash/jpeg/codec/dec/mozjpeg_dec.js';
import type { RgbaImage } from '../../asset/texture';
import { instancesOf } from '../../texture/kernels/wasm';
import { WASM_BASE64 } from './generated/mozjpegWasm';

/** The warnings that mean lost pixels. Others, as of spare bytes after a scan, are common in good files. */
const DAMAGE = /premature end|bad \w+ code|instead of RST/i;

const newInstance = instancesOf(() => WASM_BASE64);

/** An error leaves an instance unusable and its memory never shrinks, so each image gets its own. */
function newDecoder(printErr: (message: string) => void): Pick<MozJPEGModule, 'decode'> {
  let instantiate = (): void => {};
  // Emscripten adds the module's functions to its options as soon as it is handed an instance.
  const options = {
    printErr,
    locateFile: String,
    instantiateWasm(imports: WebAssembly.Imports, accept: (instance: WebAssembly.Instance) => void): object {
      instantiate = () => accept(newInstance(imports));
      return {};
    },
  };
  void (start as (options: object) => Promise<unknown>)(options);
  instantiate();
  return options as unknown as MozJPEGModule;
}

/**
 * Any JPEG but a CMYK one. Gives nothing after a warning that may be harmless: the library prints only its first, so
 * that one could hide damage.
 */
export function decodeWithMozjpeg(bytes: Uint8Array): RgbaImage | undefined {
  const messages: string[] = [];
  const decoder = newDecoder((message) => messages.push(message));
  let image: ImageData | null = null;
  try {
    image = decoder.decode(bytes as BufferSource, false);
  } catch {
    // The library prints the cause, and then exits.
  }
  const cause = image ? messages.find((message) => DAMAGE.test(message)) : messages.at(-1);
  if (!image || cause !== undefined) throw new Error(cause ?? 'it does not fit in memory');
  if (messages.length > 0) return undefined;
  return { width: image.width, height: image.height, data: new Uint8Array(image.data.buffer) };
}
