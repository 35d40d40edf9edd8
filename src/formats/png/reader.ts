import { AssetError } from '../../asset/diagnostics';
import { OPAQUE } from '../../texture/rgba';
import { damaged, endsEarly, type ImageHeader, readerOf, surfaceOfRows } from '../imageCodec';
import { type Unpack, unpackIndices, unpackSamples } from '../unpack';
import { type Raster, rowsOf } from './pixels';

interface ColourType {
  name: string;
  samples: number;
  depths: number[];
  channels: ImageHeader['channels'];
}

interface PngHeader extends ImageHeader, Raster {
  type: ColourType;
  depth: number;
}

const COLOUR_TYPES: Partial<Record<number, ColourType>> = {
  0: { name: 'grey', samples: 1, depths: [1, 2, 4, 8, 16], channels: 'l' },
  2: { name: 'RGB', samples: 3, depths: [8, 16], channels: 'rgb' },
  3: { name: 'palette', samples: 1, depths: [1, 2, 4, 8], channels: 'rgb' },
  4: { name: 'grey and alpha', samples: 2, depths: [8, 16], channels: 'la' },
  6: { name: 'RGBA', samples: 4, depths: [8, 16], channels: 'rgba' },
};

const SIGNATURE_BYTES = 8;
const HEADER_END = 33;

function readHeader(file: Buffer): PngHeader {
  if (file.length < HEADER_END) throw endsEarly(file, 'inside its header');
  if (file.toString('latin1', 12, 16) !== 'IHDR') throw new AssetError('The first chunk is not IHDR.', { offset: 12 });
  const [depth, type] = [file[24], COLOUR_TYPES[file[25]]];
  if (!type?.depths.includes(depth))
    throw new AssetError(`PNG has no colour type ${file[25]} with ${depth} bits.`, { offset: 24 });
  const [width, height] = [file.readUInt32BE(16), file.readUInt32BE(20)];
  const raster = { width, height, pixelBits: depth * type.samples, isWide: depth === 16, isInterlaced: file[28] !== 0 };
  return { ...raster, storedAs: `${depth}-bit ${type.name}`, channels: type.channels, type, depth };
}

/** The payloads of each type of chunk. */
function chunksOf(file: Buffer): Partial<Record<string, Buffer[]>> {
  const chunks: Partial<Record<string, Buffer[]>> = {};
  for (let at = SIGNATURE_BYTES, end; at + 12 <= file.length; at = end) {
    const type = file.toString('latin1', at + 4, at + 8);
    end = at + 12 + file.readUInt32BE(at);
    if (type === 'IHDR' && at > SIGNATURE_BYTES) throw new AssetError('There is a second IHDR chunk.', { offset: at });
    if (type === 'IEND') return chunks;
    (chunks[type] ??= []).push(file.subarray(at + 8, end - 4));
  }
  throw endsEarly(file, 'before its IEND chunk');
}

function paletteOf(colours: Buffer, alphas?: Buffer): Int32Array {
  return new Int32Array(colours.length / 3).map(
    (_, at) => colours.readUIntLE(3 * at, 3) | ((alphas?.[at] ?? 255) << 24),
  );
}

/** Makes the pixels of one colour transparent. `key` holds each of its samples in 16 bits. */
function withColourKey(unpack: Unpack, key: Buffer, { depth, isWide }: PngHeader): Unpack {
  const keyed = new Int32Array(2);
  unpack(isWide ? key : key.filter((_, at) => at % 2 === 1).map((sample) => sample << (8 - depth)), keyed, 1);
  const last = isWide ? 1 : 0;
  return (stored, target, count) => {
    unpack(stored, target, count);
    for (let at = 0; at < count << last; at += 1 + last)
      if (target[at] === keyed[0] && target[at + last] === keyed[last]) target[at + last] &= isWide ? 0xffff : ~OPAQUE;
  };
}

function unpackOf({ type, depth }: PngHeader): Unpack {
  if (depth >= 8) return unpackSamples(type.samples, depth === 16);
  const greys = new Int32Array(2 ** depth).map((_, grey) => (grey * (0xffffff / (2 ** depth - 1))) | OPAQUE);
  return unpackIndices(depth, greys);
}

export const reader = readerOf<PngHeader>({
  name: 'PNG',
  readHeader,
  readPixels(file, header) {
    const { type, depth, channels } = header;
    const { IDAT: parts = [], PLTE: [colours] = [], tRNS: [transparency] = [] } = chunksOf(file);
    const offset = parts.length > 0 ? parts[0].byteOffset - file.byteOffset : HEADER_END;
    const isIndexed = type.name === 'palette';
    if (isIndexed && !colours) throw damaged('PNG', 'it has no palette', offset);
    const hasKey = !isIndexed && !channels.endsWith('a') && transparency?.length === 2 * type.samples;
    const palette = isIndexed ? paletteOf(colours, transparency) : undefined;
    const unpack = palette ? unpackIndices(depth, palette) : unpackOf(header);
    const compressed = parts.length === 1 ? parts[0] : Buffer.concat(parts);
    const readRow = rowsOf(compressed, offset, header, hasKey ? withColourKey(unpack, transparency, header) : unpack);
    const addsAlpha = hasKey || (isIndexed && transparency);
    return {
      surface: surfaceOfRows(header, readRow),
      channels: addsAlpha ? (isIndexed || type.samples > 1 ? 'rgba' : 'la') : channels,
    };
  },
});
