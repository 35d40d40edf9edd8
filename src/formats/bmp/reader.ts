import { AssetError } from '../../asset/diagnostics';
import { OPAQUE } from '../../texture/rgba';
import { type ImageHeader, readerOf } from '../imageCodec';
import { checkDecodedSize, damaged, endsEarly } from '../imageFaults';
import { leaf, readStruct, sizeOf, structRecord } from '../struct';
import { hasAnyAlpha, paletteRows, type RowsWith, surfaceOfRows, unpackMasks } from '../unpack';

const FILE_HEADER = { magic: 'u16', fileSize: 'u32', reserved: 'u32', pixelOffset: 'u32' } as const;
/** Of OS/2 and Windows 2. */
const CORE_HEADER = { headerSize: 'u32', width: 'u16', height: 'u16', planes: 'u16', pixelBits: 'u16' } as const;
const SHORT_HEADER = { ...CORE_HEADER, width: 'i32', height: 'i32' } as const;
const INFO_HEADER = {
  ...SHORT_HEADER,
  compression: 'u32',
  pixelBytes: 'u32',
  pixelsPerMetreX: 'i32',
  pixelsPerMetreY: 'i32',
  coloursUsed: 'u32',
  importantColours: 'u32',
} as const;

const AT = { info: 14, pixelBits: 28, compression: 30, masks: 54, colourSpace: 70, profile: 126 };
const [OS2_HEADER_BYTES, V5_HEADER_BYTES] = [64, 124];
const [RLE8, RLE4, BIT_FIELDS, ALPHA_BIT_FIELDS] = [1, 2, 3, 6];
const UNREAD_COMPRESSIONS: Partial<Record<number, string>> = { 4: 'JPEG', 5: 'PNG' };
const OS2_COMPRESSIONS: typeof UNREAD_COMPRESSIONS = { 3: 'Huffman', 4: '24-bit run-length' };

interface BmpHeader extends ImageHeader, Record<keyof typeof SHORT_HEADER | 'pixelOffset' | 'compression', number> {
  coloursUsed: number;
  /** Of run-length data. Plain files often leave it at zero. */
  pixelBytes: number;
  isTopFirst: boolean;
  isRunLength: boolean;
}

function structOf(file: Buffer): typeof CORE_HEADER | typeof SHORT_HEADER {
  const size = file[AT.info];
  return size >= sizeOf(INFO_HEADER) ? INFO_HEADER : size >= sizeOf(SHORT_HEADER) ? SHORT_HEADER : CORE_HEADER;
}

function profileOf(file: Buffer, headerSize: number): Buffer | undefined {
  if (headerSize < V5_HEADER_BYTES || file.toString('latin1', AT.colourSpace, AT.colourSpace + 4) !== 'DEBM') return;
  const { start, size } = readStruct(file, AT.profile, { start: 'u32', size: 'u32' });
  return file.subarray(AT.info + start, AT.info + start + size);
}

function readHeader(file: Buffer): BmpHeader {
  const { pixelOffset } = readStruct(file, 0, FILE_HEADER);
  const info = { compression: 0, pixelBytes: 0, coloursUsed: 0, ...readStruct(file, AT.info, structOf(file)) };
  const { headerSize, pixelBits, compression } = info;
  const unread = (headerSize === OS2_HEADER_BYTES ? OS2_COMPRESSIONS : UNREAD_COMPRESSIONS)[compression];
  if (unread || compression > ALPHA_BIT_FIELDS) {
    const message = `This BMP holds ${unread ?? `type ${compression}`} data, which is not read. Save it uncompressed or as PNG.`;
    throw new AssetError(message, { offset: AT.compression });
  }
  const isRunLength = compression === RLE8 || compression === RLE4;
  if (!(isRunLength ? [8 / compression] : [1, 2, 4, 8, 16, 24, 32]).includes(pixelBits))
    throw new AssetError(`This BMP has ${pixelBits}-bit pixels, which are not read. Save it as PNG.`, {
      offset: AT.pixelBits,
    });
  return {
    ...info,
    height: Math.abs(info.height),
    storedAs: `${pixelBits}-bit ${pixelBits <= 8 ? 'palette' : 'colour'}${isRunLength ? ', run-length encoded' : ''}`,
    channels: 'rgb',
    profile: profileOf(file, headerSize),
    pixelOffset,
    isTopFirst: info.height < 0,
    isRunLength,
  };
}

/** R, G, B and A. Only bit fields make a header's masks count. */
function masksOf(file: Buffer, { pixelBits, compression, headerSize }: BmpHeader): number[] {
  if (compression !== BIT_FIELDS && compression !== ALPHA_BIT_FIELDS)
    return pixelBits === 16 ? [0x7c00, 0x3e0, 0x1f, 0] : [0xff0000, 0xff00, 0xff, 0];
  const count = compression === ALPHA_BIT_FIELDS || headerSize >= 56 ? 4 : 3;
  if (AT.masks + 4 * count > file.length) throw endsEarly(file, 'inside its header');
  return [0, 1, 2, 3].map((index) => (index < count ? file.readUInt32LE(AT.masks + index * 4) : 0));
}

/** A palette may be shorter than its header says, and then ends where the pixels start. */
function paletteOf(file: Buffer, { headerSize, pixelBits, pixelOffset, coloursUsed }: BmpHeader): Int32Array {
  const start = AT.info + headerSize;
  const entryBytes = headerSize === sizeOf(CORE_HEADER) ? 3 : 4;
  const length = Math.min(coloursUsed || Infinity, 2 ** pixelBits, (pixelOffset - start) / entryBytes);
  if (length < 1) throw damaged('BMP', 'it has no palette', start);
  return new Int32Array(length).map((_, at) => file.readUIntBE(start + at * entryBytes, 3) | OPAQUE);
}

/** A byte for each pixel. Those that the runs pass over keep the first colour. */
function expandRuns(file: Buffer, { width, height, pixelBits, pixelOffset }: BmpHeader): Uint8Array {
  checkDecodedSize(4 * width * height, file);
  const indices = new Uint8Array(width * height);
  for (let at = pixelOffset, x = 0, y = 0; y < height;) {
    if (at + 2 > file.length) {
      if (y === height - 1 && x >= width) break;
      throw endsEarly(file, 'before its last pixel');
    }
    const [repeats, code] = [file[at], file[at + 1]];
    at += 2;
    if (repeats > 0 || code > 2) {
      const count = repeats || code;
      for (let pixel = 0; pixel < count && x < width; pixel++, x++) {
        const byte = repeats ? code : file[at + ((pixel * pixelBits) >> 3)];
        indices[y * width + x] = pixelBits === 8 ? byte : pixel & 1 ? byte & 15 : byte >> 4;
      }
      if (!repeats) at += 2 * Math.ceil((count * pixelBits) / 16);
      if (at > file.length) throw endsEarly(file, 'before its last pixel');
    } else if (code === 0) [x, y] = [0, y + 1];
    else if (code === 1) break;
    else [x, y] = [x + (file[at++] ?? 0), y + (file[at++] ?? 0)];
  }
  return indices;
}

/** Rows are padded to four bytes, though some writers leave that off the last. */
function measure({ width, height, pixelBits, pixelBytes, isRunLength }: BmpHeader): { stride: number; size: number } {
  if (isRunLength) return { stride: width, size: pixelBytes };
  const rowBytes = Math.ceil((width * pixelBits) / 8);
  const stride = 4 * Math.ceil(rowBytes / 4);
  return { stride, size: stride * (height - 1) + rowBytes };
}

/** Photoshop keeps alpha there. Other programs leave rubbish, so it cannot be trusted. */
function hasUnevenFourthBytes(pixels: Uint8Array, size: number): boolean {
  for (let at = 7; at < size; at += 4) if (pixels[at] !== pixels[3]) return true;
  return false;
}

export const reader = readerOf({
  readHeader,

  readPixels(file, header, diagnostics) {
    const { width, height, pixelBits, pixelOffset, isRunLength, isTopFirst } = header;
    const { stride, size } = measure(header);
    if (pixelOffset + size > file.length) throw endsEarly(file, 'before its last pixel');
    const pixels = isRunLength ? expandRuns(file, header) : file.subarray(pixelOffset);
    const rowsWith: RowsWith = (unpack) => (y, target) =>
      unpack(pixels.subarray((isTopFirst ? y : height - 1 - y) * stride), target, width);
    if (pixelBits <= 8) {
      const readRow = paletteRows(header, rowsWith, isRunLength ? 8 : pixelBits, paletteOf(file, header), diagnostics);
      return { surfaces: [[surfaceOfRows(header, readRow)]] };
    }
    const masks = masksOf(file, header);
    if (pixelBits === 32 && header.compression === 0 && hasUnevenFourthBytes(pixels, size)) {
      const message =
        'The fourth byte of each pixel looks like alpha, but the header says that it is unused. To keep it, save as PNG or TGA.';
      diagnostics.push({ severity: 'warning', message, offset: AT.compression });
    }
    const hasAlpha = masks[3] !== 0 && hasAnyAlpha(header, rowsWith(unpackMasks(pixelBits / 8, masks)));
    const readRow = rowsWith(unpackMasks(pixelBits / 8, hasAlpha ? masks : masks.with(3, 0)));
    return { surfaces: [[surfaceOfRows(header, readRow)]], channels: hasAlpha ? 'rgba' : 'rgb' };
  },

  *records(file) {
    yield structRecord('File header', file, 0, FILE_HEADER, { magic: 'BM' });
    const info = structRecord('Header', file, AT.info, structOf(file));
    yield info;
    const header = readHeader(file);
    const { pixelOffset, pixelBits, height, isRunLength } = header;
    const start = info.offset + info.size;
    if (pixelOffset > start)
      yield leaf(pixelBits <= 8 ? 'Palette' : 'Masks and colour space', start, pixelOffset - start);
    const { stride, size } = measure(header);
    const padded = isRunLength ? size || Infinity : stride * height;
    yield leaf('Pixels', pixelOffset, Math.max(0, size, Math.min(padded, file.length - pixelOffset)), header.storedAs);
  },
});
