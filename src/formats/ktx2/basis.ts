// ETC1S and UASTC, which Basis Universal's transcoder turns into RGBA.
import { mipSide } from '../../asset/texture';
import { blankImage } from '../../texture/rgba';
import type { Pixels } from '../imageCodec';
import { damaged } from '../imageFaults';
import { reusing, scriptedLibrary } from '../wasmLibrary';
import { start, WASM_BASE64 } from './generated/basisWasm';
import type { Ktx2Header } from './header';

interface Transcoder {
  initializeBasis(): void;
  KTX2File: new (file: Uint8Array) => {
    delete(): void;
    isValid(): boolean;
    getHasAlpha(): boolean;
    startTranscoding(): number;
    /** The mip, layer and face, the format, and three options. */
    transcodeImage(target: Uint8Array, ...values: number[]): number;
  };
}

export const RGBA32 = 13;

const newTranscoder = scriptedLibrary<Transcoder>(
  (options) => start(options),
  () => WASM_BASE64,
);

export const withTranscoder = reusing(() => {
  const transcoder = newTranscoder();
  transcoder.initializeBasis();
  return transcoder;
});

function transcodeWith(
  { KTX2File }: Transcoder,
  file: Buffer,
  { width, height, faces, levels, fields }: Ktx2Header,
): Pixels {
  // The library calls its argument's constructor, and a Buffer's prints a warning.
  const basis = new KTX2File(new Uint8Array(file.buffer, file.byteOffset, file.length));
  if (!basis.isValid() || !basis.startTranscoding())
    throw damaged('KTX2', 'the Basis transcoder refuses its header or codebooks', fields.globalDataOffset);
  const surfaces = Array.from({ length: faces }, (_, index) =>
    levels.map(({ offset }, mip) => {
      const image = blankImage(mipSide(width, mip), mipSide(height, mip));
      const [layer, face] = [Math.floor(index / fields.faceCount), index % fields.faceCount];
      if (basis.transcodeImage(image.data, mip, layer, face, RGBA32, 0, -1, -1)) return image;
      throw damaged('KTX2', `mip ${mip} cannot be transcoded`, offset);
    }),
  );
  const channels = basis.getHasAlpha() ? 'rgba' : 'rgb';
  basis.delete();
  return { surfaces, channels };
}

export function transcode(file: Buffer, header: Ktx2Header): Pixels {
  const { width, height, levels } = header;
  try {
    return withTranscoder(4 * width * height + file.length, (transcoder) => transcodeWith(transcoder, file, header));
  } catch (error) {
    if (!(error instanceof WebAssembly.RuntimeError)) throw error;
    throw damaged('KTX2', 'the Basis transcoder failed on it', levels.at(-1)!.offset);
  }
}
