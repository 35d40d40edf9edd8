import { formatCount } from '../../asset/description';
import { AssetError } from '../../asset/diagnostics';
import { OPAQUE } from '../../texture/rgba';
import { damaged, endsEarly, type ImageHeader, readerOf, surfaceOfRows } from '../imageCodec';
import { decompress } from './turbo';

/** A larger progressive image would exhaust the library's memory. */
const MAX_JPEG_PIXELS = 16_384 * 8192;
/** The library's warnings that good files earn too. The others mean lost pixels. */
const HARMLESS = /extraneous bytes|JFIF revision|SOS parameters|Adobe color/;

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

function readHeader(file: Buffer): JpegHeader {
  for (const { marker, start } of segmentsOf(file)) {
    const isFrame = marker >> 4 === 0xc && !TABLE_MARKERS.includes(marker);
    if (isFrame && start + 10 <= file.length) return readFrame(file, start);
  }
  throw endsEarly(file, 'before its frame header');
}

/** Padding is common in good files, and the library warns of any but 0xFF. */
function withLegalPadding(file: Buffer): Buffer {
  let [copy, at] = [file, 2];
  for (const { start, end } of segmentsOf(file)) {
    if (start > at) copy = (copy === file ? Buffer.from(file) : copy).fill(0xff, at, start);
    at = end;
  }
  return copy;
}

function decode(file: Buffer, { width, height, isCmyk }: JpegHeader): Int32Array {
  const whole = decompress(file, width * height, isCmyk, false);
  if (!whole.pixels) throw damaged('JPEG', whole.message, whole.offset);
  if (whole.warningCount === 0) return whole.pixels;
  // The library only counts its warnings, unless it stops at the first.
  const { message, offset } = decompress(file, width * height, isCmyk, true);
  if (whole.warningCount === 1 && HARMLESS.test(message)) return whole.pixels;
  throw damaged('JPEG', whole.warningCount > 1 ? `${message}, and more` : message, offset);
}

/** The inks are stored inverted, as Photoshop has always done. */
function inksToRgb(pixels: Int32Array): void {
  const bytes = new Uint8ClampedArray(pixels.buffer, pixels.byteOffset, pixels.byteLength);
  for (let pixel = 0, at = 0; pixel < pixels.length; pixel++, at += 4) {
    for (let channel = at; channel < at + 3; channel++) bytes[channel] *= bytes[at + 3] / 255;
    pixels[pixel] |= OPAQUE;
  }
}

export const reader = readerOf<JpegHeader>({
  name: 'JPEG',
  readHeader,
  readPixels(file, header) {
    const { width, height, frameOffset } = header;
    if (width * height > MAX_JPEG_PIXELS) {
      const limit = formatCount(MAX_JPEG_PIXELS);
      throw new AssetError(`A JPEG may have ${limit} pixels, and this one is ${width} × ${height}. Save it as PNG.`);
    }
    // Each block of 64 pixels takes at least one bit.
    if ((width * height) / 64 > file.length * 8 || !file.includes(END_OF_IMAGE, frameOffset))
      throw endsEarly(file, 'before its last pixel');
    const pixels = decode(withLegalPadding(file), header);
    if (header.isCmyk) inksToRgb(pixels);
    return { surface: surfaceOfRows(header, (y, target) => target.set(pixels.subarray(y * width, (y + 1) * width))) };
  },
});
