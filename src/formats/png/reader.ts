import { inflateSync } from 'node:zlib';
import { PNG } from 'pngjs';
import { AssetError } from '../../asset/diagnostics';
import { asBuffer, endsEarly, type ImageCodec, type ImageHeader, readerOf } from '../imageCodec';

interface PngHeader extends ImageHeader {
  depth: number;
  bitsPerPixel: number;
  isInterlaced: boolean;
}

const COLOUR_TYPES: Partial<
  Record<number, { name: string; samples: number; depths: number[]; channels: ImageHeader['channels'] }>
> = {
  0: { name: 'grey', samples: 1, depths: [1, 2, 4, 8, 16], channels: 'l' },
  2: { name: 'RGB', samples: 3, depths: [8, 16], channels: 'rgb' },
  3: { name: 'palette', samples: 1, depths: [1, 2, 4, 8], channels: 'rgb' },
  4: { name: 'grey and alpha', samples: 2, depths: [8, 16], channels: 'la' },
  6: { name: 'RGBA', samples: 4, depths: [8, 16], channels: 'rgba' },
};

const SIGNATURE_BYTES = 8;
const HEADER_END = 33;
/** Adam7: the first column and row of each pass, and its steps. */
const PASSES = [[0, 0, 8, 8], [4, 0, 8, 8], [0, 4, 4, 8], [2, 0, 4, 4], [0, 2, 2, 4], [1, 0, 2, 2], [0, 1, 1, 2]]; // prettier-ignore

function readHeader(bytes: Uint8Array): PngHeader {
  if (bytes.length < HEADER_END) throw endsEarly(bytes, 'inside its header');
  const file = asBuffer(bytes);
  if (file.toString('latin1', 12, 16) !== 'IHDR') throw new AssetError('The first chunk is not IHDR.', { offset: 12 });
  const depth = file[24];
  const type = COLOUR_TYPES[file[25]];
  if (!type?.depths.includes(depth)) {
    throw new AssetError(`PNG has no colour type ${file[25]} with ${depth} bits.`, { offset: 24 });
  }
  return {
    width: file.readUInt32BE(16),
    height: file.readUInt32BE(20),
    storedAs: `${depth}-bit ${type.name}`,
    channels: type.channels,
    depth,
    bitsPerPixel: depth * type.samples,
    isInterlaced: file[28] !== 0,
  };
}

function filteredSize({ width, height, bitsPerPixel, isInterlaced }: PngHeader): number {
  return (isInterlaced ? PASSES : [[0, 0, 1, 1]]).reduce((sum, [x, y, stepX, stepY]) => {
    const columns = Math.ceil((width - x) / stepX);
    return columns > 0 ? sum + Math.ceil((height - y) / stepY) * (1 + Math.ceil((columns * bitsPerPixel) / 8)) : sum;
  }, 0);
}

/** The compressed pixels, and the file up to its last chunk: the library refuses anything after that. */
function splitChunks(file: Buffer): { compressed: Buffer; image: Buffer } {
  const parts: Buffer[] = [];
  for (let at = SIGNATURE_BYTES; at + 12 <= file.length;) {
    const type = file.toString('latin1', at + 4, at + 8);
    const end = at + 12 + file.readUInt32BE(at);
    if (type === 'IHDR' && at > SIGNATURE_BYTES) throw new AssetError('There is a second IHDR chunk.', { offset: at });
    if (type === 'IEND') return { compressed: Buffer.concat(parts), image: file.subarray(0, end) };
    if (type === 'IDAT') parts.push(file.subarray(at + 8, end - 4));
    at = end;
  }
  throw endsEarly(file, 'before its IEND chunk');
}

/** The library takes a broken or short stream for pixels without a word, so it sees only one that inflates in full. */
function checkStream(compressed: Buffer, header: PngHeader): void {
  const size = filteredSize(header);
  let length: number;
  try {
    ({ length } = inflateSync(compressed, { maxOutputLength: size, chunkSize: 1 << 18 }));
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new Error(`it holds more than the ${size} bytes that its header declares`, { cause: error });
  }
  if (length < size) throw new Error(`it holds ${length} of the ${size} bytes that its header declares`);
}

export const pngCodec: ImageCodec<PngHeader> = {
  name: 'PNG',
  readHeader,
  readPixels(bytes, header) {
    const { compressed, image } = splitChunks(asBuffer(bytes));
    checkStream(compressed, header);
    const { data, alpha } = PNG.sync.read(image, { skipRescale: header.depth === 16, checkCRC: false });
    return { data, channels: alpha ? (header.channels.startsWith('l') ? 'la' : 'rgba') : header.channels };
  },
};

export const reader = readerOf(pngCodec);
