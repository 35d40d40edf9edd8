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
const START_OF_SCAN = 0xda;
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

/** Where each segment starts and ends, up to the first scan, which runs to the end. Padding may lie between them. */
function* segmentsOf(file: Buffer): Generator<{ marker: number; start: number; end: number }> {
  for (let start = 2; start + 4 <= file.length;) {
    const marker = file[start + 1];
    if (file[start] !== 0xff || marker === 0xff || marker === 0) {
      start++;
      continue;
    }
    const end = marker === START_OF_SCAN ? file.length : start + 2 + file.readUInt16BE(start + 2);
    yield { marker, start, end };
    start = end;
  }
}

function readHeader(bytes: Uint8Array): JpegHeader {
  const file = asBuffer(bytes);
  for (const { marker, start } of segmentsOf(file)) {
    const isFrame = marker >> 4 === 0xc && !TABLE_MARKERS.includes(marker);
    if (isFrame && start + 10 <= file.length) return readFrame(file, start);
  }
  throw endsEarly(bytes, 'before its frame header');
}

/** Padding is common in good files, and both libraries take it for a fault. */
function withoutPadding(file: Buffer): Buffer {
  return Buffer.concat([
    file.subarray(0, 2),
    ...Array.from(segmentsOf(file), ({ start, end }) => file.subarray(start, end)),
  ]);
}

/** Several times slower than MozJPEG, but it converts CMYK and stops at any damage that it meets. */
function decodeWithJpegJs(bytes: Uint8Array, pixels: number): RgbaImage {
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
    const file = withoutPadding(asBuffer(bytes));
    const image = (isCmyk ? undefined : decodeWithMozjpeg(file)) ?? decodeWithJpegJs(file, pixels);
    if (image.width !== width || image.height !== height) throw new Error('it declares two sizes');
    return image;
  },
};

export const reader = readerOf(jpegCodec);
