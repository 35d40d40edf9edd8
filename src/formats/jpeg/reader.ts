import { formatCount } from '../../asset/description';
import { AssetError, type Diagnostic } from '../../asset/diagnostics';
import { converterToSrgb } from '../colourProfile';
import { type ImageHeader, readerOf } from '../imageCodec';
import { checkDecodedSize, damaged, endsEarly, withinChunkLimit } from '../imageFaults';
import { exifOrientation } from '../orientation';
import { readStruct } from '../struct';
import { surfaceOfRows, unpackSamples } from '../unpack';
import { APP0, END_OF_IMAGE, FRAME, isFrame, records, type Segment, segmentsOf, START_OF_SCAN } from './segments';
import { decompress } from './turbo';

/** A larger progressive image would exhaust the library's memory. */
const MAX_JPEG_PIXELS = 16_384 * 8192;
/** The library's warnings that good files earn too. The others mean lost pixels. */
const HARMLESS = /extraneous bytes|JFIF revision|SOS parameters|Adobe color/;
const NO_END = /Premature end of JPEG file/;

const FRAME_KINDS: Partial<Record<number, string>> = { 0xc0: 'baseline', 0xc1: 'extended', 0xc2: 'progressive' };
/** Then come the piece's number and the count of pieces. */
const PROFILE_NAME = 'ICC_PROFILE\0';

interface JpegHeader extends ImageHeader {
  isProgressive: boolean;
  /** 1 for grey, 3 for colour and 4 for CMYK. */
  samples: number;
  /** Inks are converted at once, so their profile is not the texture's. */
  inkProfile?: Buffer;
  /** Up to the first scan. */
  segments: Segment[];
}

function readHeader(file: Buffer): JpegHeader {
  const segments: Segment[] = [];
  for (const segment of withinChunkLimit(segmentsOf(file)))
    if (segments.push(segment) && segment.marker === START_OF_SCAN) break;
  const frame = segments.find(isFrame);
  if (!frame) throw endsEarly(file, 'before its frame header');
  const { precision, width, height, components } = readStruct(file, frame.start + 4, FRAME);
  const kind = FRAME_KINDS[frame.marker];
  if (kind === undefined || precision !== 8) {
    const message = 'This JPEG is lossless, arithmetic-coded or 12-bit. Save it as an ordinary JPEG or as PNG.';
    throw new AssetError(message, { offset: frame.start });
  }
  if (![1, 3, 4].includes(components)) throw damaged('JPEG', `it has ${components} components`, frame.start);
  const named = (application: number, name: string): Buffer[] =>
    segments.flatMap(({ marker, payload }) =>
      marker === APP0 + application && payload.toString('latin1', 0, name.length) === name ? payload : [],
    );
  const pieces = named(2, PROFILE_NAME).sort((a, b) => a[PROFILE_NAME.length] - b[PROFILE_NAME.length]);
  const profile = pieces[0] && Buffer.concat(pieces.map((piece) => piece.subarray(PROFILE_NAME.length + 2)));
  const isCmyk = components === 4;
  return {
    width,
    height,
    storedAs: `8-bit ${components === 1 ? 'grey' : isCmyk ? 'CMYK' : 'colour'}, ${kind}`,
    channels: components === 1 ? 'l' : 'rgb',
    orientation: exifOrientation(named(1, 'Exif\0')[0]),
    ...(isCmyk ? { inkProfile: profile } : { profile }),
    isProgressive: kind === 'progressive',
    samples: components,
    segments,
  };
}

/** Padding is common in good files, and the library warns of any but 0xFF. */
function withLegalPadding(file: Buffer, { segments }: JpegHeader): Buffer {
  let [copy, at] = [file, 2];
  for (const { start, end } of segments) {
    if (start > at) copy = (copy === file ? Buffer.from(file) : copy).fill(0xff, at, start);
    at = end;
  }
  return copy;
}

function decode(file: Buffer, header: JpegHeader, diagnostics: Diagnostic[]): Uint8Array {
  const { pixels, warningCount, ...failure } = decompress(file, header, false);
  if (pixels && warningCount === 0) return pixels;
  // The library only counts its warnings, unless it stops at the first.
  const { message, offset } = warningCount > 0 ? decompress(file, header, true) : failure;
  if (pixels && warningCount === 1 && HARMLESS.test(message)) return pixels;
  const hasEnd = file.includes(Buffer.of(0xff, END_OF_IMAGE), header.segments.at(-1)!.start);
  if (hasEnd) throw damaged('JPEG', warningCount > 1 ? `${message}, and more` : message, offset);
  // A progressive file that ends between two scans has every pixel, but blurred.
  if (!pixels || warningCount > 1 || !NO_END.test(message) || header.isProgressive)
    throw endsEarly(file, 'before its last pixel');
  diagnostics.push({ severity: 'info', message: 'The end marker is missing, but every pixel is there.', offset });
  return pixels;
}

/** The inks are stored inverted, as Photoshop has always done. */
function inksToRgb(pixels: Uint8Array, profile?: Buffer): void {
  const convert = profile && converterToSrgb(profile, ['CMYK'], 1);
  const bytes = new Uint8ClampedArray(pixels.buffer, pixels.byteOffset, pixels.byteLength);
  if (convert) convert(pixels);
  else for (let at = 0; at < bytes.length; at++) bytes[at] *= bytes[at | 3] / 255;
  for (let at = 3; at < bytes.length; at += 4) bytes[at] = 255;
}

export const reader = readerOf({
  readHeader,
  records,
  readPixels(file, header, diagnostics) {
    const { width, height, samples } = header;
    if (width * height > MAX_JPEG_PIXELS) {
      const limit = formatCount(MAX_JPEG_PIXELS);
      throw new AssetError(`A JPEG may have ${limit} pixels, and this one is ${width} × ${height}. Save it as PNG.`);
    }
    // Each block of 64 pixels takes at least one bit.
    if ((width * height) / 64 > file.length * 8) throw endsEarly(file, 'before its last pixel');
    // A progressive file is held as 16-bit coefficients too.
    checkDecodedSize(width * height * (header.isProgressive ? 10 : 4), file);
    const pixels = decode(withLegalPadding(file, header), header, diagnostics);
    if (samples === 4) inksToRgb(pixels, header.inkProfile);
    const unpack = unpackSamples(samples, false);
    const surface = surfaceOfRows(header, (y, target) => unpack(pixels.subarray(y * width * samples), target, width));
    return { surfaces: [[surface]] };
  },
});
