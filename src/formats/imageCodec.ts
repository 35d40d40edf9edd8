// What the source image formats have in common.
import { AssetError } from '../asset/diagnostics';
import type { FormatReader } from '../asset/format';
import { checkTextureSize, describeHeader, type Surface, type Texture } from '../asset/texture';
import { type ByteSource, readRange } from '../io/byteSource';
import { imageOfRows } from '../texture/rgba';

export interface ImageHeader extends Pick<Texture, 'width' | 'height' | 'storedAs' | 'channels'> {
  /** Its samples have 16 bits. */
  isWide?: boolean;
}

export interface ImageCodec<Header extends ImageHeader> {
  name: string;
  /** `file` may be only the start. */
  readHeader(file: Buffer): Header;
  /** Checks first that the file is long enough for the size that it declares. */
  readPixels(file: Buffer, header: Header): { surface: Surface; channels?: Texture['channels'] };
}

export type ReadRow = (y: number, target: Int32Array) => void;

/** A JPEG's size may follow a preview picture and a colour profile. */
const PEEK_BYTES = 2 << 20;

export function readImageHead(source: ByteSource): Promise<Uint8Array> {
  return readRange(source, 0, PEEK_BYTES);
}

export function endsEarly(bytes: Uint8Array, where: string): AssetError {
  const message = `The file ends ${where}. It is still being written, or was cut short and needs saving again.`;
  return new AssetError(message, { offset: bytes.length, unfinished: true });
}

export function damaged(format: string, cause: string, offset?: number): AssetError {
  return new AssetError(`The ${format} data is damaged or of a rare kind (${cause}). Save the image again.`, {
    offset,
  });
}

export function surfaceOfRows(
  { width, height, isWide }: Omit<ImageHeader, 'storedAs' | 'channels'>,
  readRow: ReadRow,
): Surface {
  if (!isWide) return imageOfRows(width, height, readRow);
  const words = new Int32Array(2 * width * height);
  for (let y = 0; y < height; y++) readRow(y, words.subarray(2 * y * width));
  return { width, height, data: new Uint16Array(words.buffer) };
}

function asBuffer(bytes: Uint8Array): Buffer {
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

export function readerOf<Header extends ImageHeader>(codec: ImageCodec<Header>): FormatReader {
  const headerOf = (bytes: Uint8Array): Header => {
    const header = codec.readHeader(asBuffer(bytes));
    checkTextureSize(header.width, header.height, { offset: 0 });
    return header;
  };
  return {
    peek: async ({ source }) => describeHeader(headerOf(await readImageHead(source))),
    decodeBytes(bytes) {
      const header = headerOf(bytes);
      const { width, height, storedAs, isWide } = header;
      try {
        const { surface, channels = header.channels } = codec.readPixels(asBuffer(bytes), header);
        const format = isWide
          ? ({ pixelFormat: 'rgba16', maxValue: 65_535 } as const)
          : ({ pixelFormat: 'rgba8', maxValue: 255 } as const);
        return { kind: 'texture', width, height, storedAs, channels, ...format, linear: false, surfaces: [[surface]] };
      } catch (error) {
        if (error instanceof AssetError) throw error;
        // A library that trips over damage says something about its own variables, which helps nobody.
        throw damaged(codec.name, error instanceof Error && error.name === 'Error' ? error.message : 'unreadable');
      }
    },
  };
}
