import { TGALoader } from 'three/examples/jsm/loaders/TGALoader.js';
import { AssetError } from '../../asset/diagnostics';
import { endsEarly, fillLowBits, hasUsedAlpha, type ImageHeader, makeOpaque, readerOf } from '../imageCodec';

interface TgaHeader extends ImageHeader {
  depth: number;
  isRunLength: boolean;
  pixelOffset: number;
}

const HEADER_BYTES = 18;

function readHeader(file: Buffer): TgaHeader {
  if (file.length < HEADER_BYTES) throw endsEarly(file, 'inside its header');
  const kind = (['palette', 'colour', 'grey'] as const)[(file[2] & 3) - 1];
  const depth = file[16];
  const hasPalette = file[1] === 1;
  if (kind === 'palette' ? depth !== 8 || file[7] !== 24 : hasPalette || (kind === 'colour' && depth < 16)) {
    const message = `This TGA has ${depth}-bit pixels and a ${file[7]}-bit palette, which is not read. Save it as true colour.`;
    throw new AssetError(message, { offset: 7 });
  }
  const isRunLength = file[2] > 8;
  return {
    width: file.readUInt16LE(12),
    height: file.readUInt16LE(14),
    storedAs: `${depth}-bit ${kind}${isRunLength ? ', run-length encoded' : ''}`,
    channels: kind === 'grey' ? (depth === 16 ? 'la' : 'l') : depth === 32 ? 'rgba' : 'rgb',
    depth,
    isRunLength,
    pixelOffset: HEADER_BYTES + file[0] + (hasPalette ? file.readUInt16LE(5) * 3 : 0),
  };
}

/** The library fills a short file up with zeros, so the end of the pixels is found here. */
function endOfPixels(bytes: Uint8Array, { width, height, depth, isRunLength, pixelOffset }: TgaHeader): number {
  const pixelBytes = Math.ceil(depth / 8);
  if (!isRunLength) return pixelOffset + width * height * pixelBytes;
  let at = pixelOffset;
  for (let left = width * height; left > 0;) {
    if (at >= bytes.length) return Infinity;
    const count = (bytes[at] & 0x7f) + 1;
    at += 1 + (bytes[at] & 0x80 ? 1 : count) * pixelBytes;
    left -= count;
  }
  return at;
}

export const reader = readerOf<TgaHeader>({
  name: 'TGA',
  readHeader,
  readPixels(bytes, header) {
    if (endOfPixels(bytes, header) > bytes.length) throw endsEarly(bytes, 'before its last pixel');
    const data = new TGALoader().parse(new Uint8Array(bytes).buffer).data as Uint8Array;
    if (header.depth === 16 && header.channels === 'rgb') fillLowBits(data, [5, 5, 5]);
    // Writers disagree on what the spare bit of a 16-bit pixel means, so it is ignored.
    if (header.channels.endsWith('a') && hasUsedAlpha(data))
      return {
        surface: {
          width: header.width,
          height: header.height,
          data: new Uint8Array(data.buffer, data.byteOffset, data.length),
        },
      };
    makeOpaque(data);
    return {
      surface: {
        width: header.width,
        height: header.height,
        data: new Uint8Array(data.buffer, data.byteOffset, data.length),
      },
      channels: header.channels.startsWith('l') ? 'l' : 'rgb',
    };
  },
});
