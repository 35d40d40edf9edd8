import { decode } from 'bmp-ts';
import { AssetError } from '../../asset/diagnostics';
import { MAX_TEXTURE_PIXELS } from '../../asset/texture';
import { endsEarly, fillLowBits, hasUsedAlpha, type ImageHeader, makeOpaque, readerOf } from '../imageCodec';

interface BmpHeader extends ImageHeader {
  depth: number;
  compression: number;
}

const HEADER_END = 54;
const MASKS_OFFSET = 54;
const [PLAIN, RLE8, RLE4, BIT_FIELDS, ALPHA_BIT_FIELDS] = [0, 1, 2, 3, 6];

function readHeader(file: Buffer): BmpHeader {
  if (file[14] < 40) throw new AssetError('This is an OS/2 bitmap. Save it as a Windows BMP or PNG.', { offset: 14 });
  if (file.length < HEADER_END) throw endsEarly(file, 'inside its header');
  const depth = file.readUInt16LE(28);
  const compression = file.readUInt32LE(30);
  if (![PLAIN, RLE8, RLE4, BIT_FIELDS, ALPHA_BIT_FIELDS].includes(compression)) {
    throw new AssetError(`BMP compression ${compression} is not read. Save it uncompressed or as PNG.`, { offset: 30 });
  }
  const encoding = compression === RLE8 || compression === RLE4 ? ', run-length encoded' : '';
  return {
    width: file.readInt32LE(18),
    height: Math.abs(file.readInt32LE(22)),
    storedAs: `${depth}-bit ${depth <= 8 ? 'palette' : 'colour'}${encoding}`,
    channels: 'rgb',
    depth,
    compression,
  };
}

/** R, G, B and A. Only bit fields make a header's masks count, though the library reads any that are there. */
function masksOf(file: Buffer, { depth, compression }: BmpHeader): number[] {
  if (compression === PLAIN) return depth === 16 ? [0x7c00, 0x3e0, 0x1f, 0] : [0xff0000, 0xff00, 0xff, 0];
  const count = compression === ALPHA_BIT_FIELDS || file[14] >= 56 ? 4 : 3;
  return [0, 1, 2, 3].map((index) => (index < count ? file.readUInt32LE(MASKS_OFFSET + index * 4) : 0));
}

export const reader = readerOf<BmpHeader>({
  name: 'BMP',
  readHeader,
  readPixels(bytes, header) {
    const { width, height, depth, compression } = header;
    const file = Buffer.from(bytes);
    const isRunLength = compression === RLE8 || compression === RLE4;
    const rowBytes = Math.ceil((width * depth) / 8);
    const pixelBytes = isRunLength ? file.readUInt32LE(34) : Math.ceil(rowBytes / 4) * 4 * (height - 1) + rowBytes;
    if (file.readUInt32LE(10) + pixelBytes > file.length) throw endsEarly(bytes, 'before its last pixel');
    if (file.readUInt32LE(46) * 4 > file.length) throw new Error('its palette is larger than the file');

    const masks = depth === 16 || depth === 32 ? masksOf(file, header) : [0, 0, 0, 0];
    if (file[14] >= 56) masks.forEach((mask, index) => file.writeUInt32LE(mask, MASKS_OFFSET + index * 4));
    const { data } = decode(file, { toRGBA: true, maxResolutionInMP: MAX_TEXTURE_PIXELS / 1e6 });
    fillLowBits(
      data,
      masks.map((mask) => mask.toString(2).replaceAll('0', '').length),
    );
    if (masks[3] !== 0 && hasUsedAlpha(data))
      return {
        surface: {
          width: header.width,
          height: header.height,
          data: new Uint8Array(data.buffer, data.byteOffset, data.length),
        },
        channels: 'rgba',
      };
    makeOpaque(data);
    return {
      surface: {
        width: header.width,
        height: header.height,
        data: new Uint8Array(data.buffer, data.byteOffset, data.length),
      },
    };
  },
});
