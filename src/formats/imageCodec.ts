// What the source image formats have in common. Those that a library decodes are each an ImageCodec.
import { AssetError } from '../asset/diagnostics';
import type { FormatReader } from '../asset/format';
import { checkTextureSize, describeOutline, type Texture } from '../asset/texture';
import { type ByteSource, readAll, readRange } from '../io/byteSource';

export type ImageHeader = Pick<Texture, 'width' | 'height' | 'storedAs' | 'channels'>;

export interface ImageCodec<Header extends ImageHeader> {
  name: string;
  /** `bytes` may be only the start of the file. */
  readHeader(bytes: Uint8Array): Header;
  /** Four channels for each pixel. Checks first that the file is long enough for the size that it declares. */
  readPixels(bytes: Uint8Array, header: Header): { data: Uint8Array | Uint16Array; channels?: Texture['channels'] };
}

/** A JPEG's size may follow a preview picture and a colour profile. */
const PEEK_BYTES = 2 << 20;
const MAX_IMAGE_FILE_BYTES = 2 ** 31 - 1;

export function readImageFile(source: ByteSource): Promise<Uint8Array> {
  if (source.size <= MAX_IMAGE_FILE_BYTES) return readAll(source);
  throw new AssetError('The file is over the limit of 2 GiB for an image. Split it, or use a more compact format.');
}

export function readImageHead(source: ByteSource): Promise<Uint8Array> {
  return readRange(source, 0, PEEK_BYTES);
}

export function endsEarly(bytes: Uint8Array, where: string): AssetError {
  const message = `The file ends ${where}. It is still being written, or was cut short and needs saving again.`;
  return new AssetError(message, { offset: bytes.length, unfinished: true });
}

export function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** Many writers leave an unused fourth byte at zero, which does not mean that the picture is invisible. */
export function hasUsedAlpha(rgba: Uint8Array): boolean {
  for (let at = 3; at < rgba.length; at += 4) if (rgba[at] !== 0) return true;
  return false;
}

export function makeOpaque(rgba: Uint8Array): void {
  for (let at = 3; at < rgba.length; at += 4) rgba[at] = 255;
}

/** The libraries widen a short channel by shifting, which leaves white at 248. This repeats its top bits below. */
export function fillLowBits(rgba: Uint8Array, channelBits: readonly number[]): void {
  channelBits.forEach((bits, channel) => {
    if (bits === 0 || bits >= 8) return;
    const top = 2 ** bits - 1;
    for (let at = channel; at < rgba.length; at += 4) rgba[at] = Math.round(((rgba[at] >> (8 - bits)) * 255) / top);
  });
}

function checkedHeader<Header extends ImageHeader>(codec: ImageCodec<Header>, bytes: Uint8Array): Header {
  const header = codec.readHeader(bytes);
  checkTextureSize(header.width, header.height, { offset: 0 });
  return header;
}

export function decodeWith<Header extends ImageHeader>(codec: ImageCodec<Header>, bytes: Uint8Array): Texture {
  const header = checkedHeader(codec, bytes);
  const { width, height, storedAs } = header;
  try {
    const { data, channels = header.channels } = codec.readPixels(bytes, header);
    const isWide = data instanceof Uint16Array;
    // A plain view, because a Buffer's `slice` does not copy.
    const pixels = isWide ? data : new Uint8Array(data.buffer, data.byteOffset, data.length);
    return {
      kind: 'texture',
      width,
      height,
      storedAs,
      channels,
      pixelFormat: isWide ? 'rgba16' : 'rgba8',
      maxValue: isWide ? 65_535 : 255,
      linear: false,
      surfaces: [[{ width, height, data: pixels }]],
    };
  } catch (error) {
    if (error instanceof AssetError) throw error;
    // A library that trips over damage says something about its own variables, which helps nobody.
    const cause = error instanceof Error && error.name === 'Error' ? ` (${error.message.replace(/\.$/, '')})` : '';
    throw new AssetError(`The ${codec.name} data is damaged or of a rare kind${cause}. Save the image again.`);
  }
}

export function readerOf<Header extends ImageHeader>(codec: ImageCodec<Header>): FormatReader {
  return {
    decodeBytes: (bytes) => decodeWith(codec, bytes),
    peek: async ({ source }) => describeOutline(checkedHeader(codec, await readImageHead(source))),
  };
}
