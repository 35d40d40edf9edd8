import jpeg from 'jpeg-js';
import { formatCount } from '../../asset/description';
import { AssetError } from '../../asset/diagnostics';
import type { RgbaImage } from '../../asset/texture';
import { asBuffer, endsEarly, type ImageCodec, type ImageHeader, readerOf } from '../imageCodec';
import { decodeWithMozjpeg } from './mozjpeg';

/** A larger image would exhaust one library's 2 GiB of WebAssembly memory, and the other's JavaScript heap. */
const MAX_JPEG_PIXELS = 16_384 * 8192;

const FRAME_KINDS: Partial<Record<number, string>> = { 0xc0: 'baseline', 0xc1: 'extended', 0xc2: 'progressive' };
const TABLE_MARKERS = [0xc4, 0xc8, 0xcc];
const END_OF_IMAGE = Buffer.from([0xff, 0xd9]);

interface JpegHeader extends ImageHeader {
  frameOffset: number;
  isCmyk: boolean;
}

function readFrame(file: Buffer, at: number): JpegHeader {
  const kind = FRAME_KINDS[file[at + 1]];
  if (kind === undefined || file[at + 4] !== 8) {
    const message = 'This JPEG is lossless, arithmetic-coded or 12-bit. Save it as an ordinary JPEG or as PNG.';
    throw new AssetError(message, { offset: at });
  }
  const components = file[at + 9];
  return {
    width: file.readUInt16BE(at + 7),
    height: file.readUInt16BE(at + 5),
    storedAs: `8-bit ${components === 1 ? 'grey' : components === 4 ? 'CMYK' : 'colour'}, ${kind}`,
    channels: components === 1 ? 'l' : 'rgb',
    frameOffset: at,
    isCmyk: components === 4,
  };
}

function readHeader(bytes: Uint8Array): JpegHeader {
  const file = asBuffer(bytes);
  for (let at = 2; at + 10 <= file.length;) {
    const marker = file[at + 1];
    if (file[at] !== 0xff || marker === 0xff || marker === 0) at++;
    else if (marker >> 4 === 0xc && !TABLE_MARKERS.includes(marker)) return readFrame(file, at);
    else at += 2 + file.readUInt16BE(at + 2);
  }
  throw endsEarly(bytes, 'before its frame header');
}

/** Several times slower than MozJPEG, whose build cannot convert these colours. */
function decodeCmyk(bytes: Uint8Array, pixels: number): RgbaImage {
  const limits = { maxResolutionInMP: (pixels + 1) / 1e6, maxMemoryUsageInMB: 64 + (pixels * 40) / 2 ** 20 };
  return jpeg.decode(bytes, { useTArray: true, ...limits });
}

export const jpegCodec: ImageCodec<JpegHeader> = {
  name: 'JPEG',
  readHeader,
  readPixels(bytes, { width, height, frameOffset, isCmyk }) {
    const pixels = width * height;
    if (pixels > MAX_JPEG_PIXELS) {
      const limit = formatCount(MAX_JPEG_PIXELS);
      throw new AssetError(`A JPEG may have ${limit} pixels, and this one is ${width} × ${height}. Save it as PNG.`);
    }
    // Each block of 64 pixels takes at least one bit.
    if (pixels / 64 > bytes.length * 8 || !asBuffer(bytes).includes(END_OF_IMAGE, frameOffset)) {
      throw endsEarly(bytes, 'before its last pixel');
    }
    const image = isCmyk ? decodeCmyk(bytes, pixels) : decodeWithMozjpeg(bytes);
    if (image.width !== width || image.height !== height) throw new Error('it declares two sizes');
    return image;
  },
};

export const reader = readerOf(jpegCodec);
