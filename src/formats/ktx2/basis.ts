// ETC1S and UASTC, which Basis Universal's transcoder turns into RGBA.
import { AssetError } from '../../asset/diagnostics';
import { mipSide, type Surface } from '../../asset/texture';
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

/** Gives a refusal instead of throwing it, so that the transcoder is kept: starting one takes 30 ms. */
function transcodeWith(
  basis: InstanceType<Transcoder['KTX2File']>,
  { width, height, faces, levels, fields }: Ktx2Header,
): Pixels | AssetError {
  if (!basis.isValid() || !basis.startTranscoding())
    return damaged('KTX2', 'the Basis transcoder refuses its header or codebooks', fields.globalDataOffset);
  const surfaces = Array.from({ length: faces }, (): Surface[] => []);
  for (const [index, mips] of surfaces.entries()) {
    const [layer, face] = [Math.floor(index / fields.faceCount), index % fields.faceCount];
    for (const [mip, { offset }] of levels.entries()) {
      const image = blankImage(mipSide(width, mip), mipSide(height, mip));
      if (!basis.transcodeImage(image.data, mip, layer, face, RGBA32, 0, -1, -1))
        return damaged('KTX2', `mip ${mip} cannot be transcoded`, offset);
      mips.push(image);
    }
  }
  return { surfaces, channels: basis.getHasAlpha() ? 'rgba' : 'rgb' };
}

export function transcode(file: Buffer, header: Ktx2Header): Pixels {
  const { width, height, levels } = header;
  try {
    const result = withTranscoder(4 * width * height + file.length, ({ KTX2File }) => {
      // The library calls its argument's constructor, and a Buffer's prints a warning.
      const basis = new KTX2File(new Uint8Array(file.buffer, file.byteOffset, file.length));
      const transcoded = transcodeWith(basis, header);
      basis.delete();
      return transcoded;
    });
    if (result instanceof AssetError) throw result;
    return result;
  } catch (error) {
    if (!(error instanceof WebAssembly.RuntimeError)) throw error;
    throw damaged('KTX2', 'the Basis transcoder failed on it', levels.at(-1)!.offset);
  }
}
