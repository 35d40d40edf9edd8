import { inflateSync } from 'node:zlib';
import { countOf } from '../../asset/description';
import { AssetError } from '../../asset/diagnostics';
import { OPAQUE } from '../../texture/rgba';
import { type ImageHeader, readerOf } from '../imageCodec';
import { checkDecodedSize, damaged, endsEarly, withinChunkLimit } from '../imageFaults';
import { exifOrientation } from '../orientation';
import { readStruct } from '../struct';
import { paletteRows, surfaceOfRows, type Unpack, unpackIndices, unpackSamples } from '../unpack';
import { type Chunk, chunksOf, IHDR, records, SIGNATURE_BYTES } from './chunks';
import { type PngRaster, rowsOf } from './pixels';

interface ColourType {
  name: string;
  samples: number;
  depths: number[];
  channels: ImageHeader['channels'];
}

interface PngHeader extends ImageHeader, PngRaster {
  type: ColourType;
  depth: number;
  chunks: Map<string, Chunk[]>;
  /** What it declares of its colours that is neither sRGB nor linear, and is not applied. */
  oddities: string[];
}

const COLOUR_TYPES: Partial<Record<number, ColourType>> = {
  0: { name: 'grey', samples: 1, depths: [1, 2, 4, 8, 16], channels: 'l' },
  2: { name: 'RGB', samples: 3, depths: [8, 16], channels: 'rgb' },
  3: { name: 'palette', samples: 1, depths: [1, 2, 4, 8], channels: 'rgb' },
  4: { name: 'grey and alpha', samples: 2, depths: [8, 16], channels: 'la' },
  6: { name: 'RGBA', samples: 4, depths: [8, 16], channels: 'rgba' },
};

const MAX_PROFILE_BYTES = 16 << 20;
/** The x and y of white, red, green and blue. */
const SRGB_PRIMARIES = [0.3127, 0.329, 0.64, 0.33, 0.3, 0.6, 0.15, 0.06];

/** A name, a zero and the number of the compression come first. */
function profileOf(chunk: Buffer): Buffer {
  try {
    return inflateSync(chunk.subarray(chunk.indexOf(0) + 2), { maxOutputLength: MAX_PROFILE_BYTES });
  } catch {
    // The pixels are still good. Whoever needs the profile is told that it is damaged.
    return Buffer.alloc(0);
  }
}

function readHeader(file: Buffer): PngHeader {
  const { width, height, bitDepth: depth, colourType, interlace } = readStruct(file, SIGNATURE_BYTES + 8, IHDR);
  if (file.toString('latin1', 12, 16) !== 'IHDR') throw new AssetError('The first chunk is not IHDR.', { offset: 12 });
  const type = COLOUR_TYPES[colourType];
  if (!type?.depths.includes(depth))
    throw new AssetError(`PNG has no colour type ${colourType} with ${depth} bits.`, { offset: 24 });
  const chunks = new Map<string, Chunk[]>();
  for (const chunk of withinChunkLimit(chunksOf(file)))
    if (!chunks.get(chunk.type)?.push(chunk)) chunks.set(chunk.type, [chunk]);
  const [profile, exif] = ['iCCP', 'eXIf'].map((name) => chunks.get(name)?.[0].payload);
  // A profile or an sRGB chunk overrules these two.
  const [gammaChunk, primaries] =
    profile || chunks.has('sRGB') ? [] : ['gAMA', 'cHRM'].map((name) => chunks.get(name)?.[0].payload);
  const gamma = gammaChunk?.length === 4 ? 1e5 / gammaChunk.readUInt32BE() : 2.2;
  const hasOtherPrimaries =
    primaries?.length === 4 * SRGB_PRIMARIES.length &&
    SRGB_PRIMARIES.some((value, at) => Math.abs(value - primaries.readUInt32BE(4 * at) / 1e5) > 0.01);
  const linear = Math.abs(gamma - 1) < 0.01;
  return {
    width,
    height,
    storedAs: `${depth}-bit ${type.name}`,
    channels: type.channels,
    pixelFormat: depth === 16 ? 'rgba16' : 'rgba8',
    linear,
    facts: linear ? [{ label: 'Values', value: 'Linear, by its gamma of 1' }] : [],
    profile: profile && profileOf(profile),
    orientation: exifOrientation(exif),
    pixelBits: depth * type.samples,
    isInterlaced: interlace !== 0,
    type,
    depth,
    chunks,
    oddities: [
      ...(linear || Math.abs(gamma - 2.2) < 0.1 ? [] : [`a gamma of ${gamma.toFixed(2)}`]),
      ...(hasOtherPrimaries ? ['its own primaries'] : []),
    ],
  };
}

function paletteOf(colours: Buffer, alphas?: Buffer): Int32Array {
  const palette = new Int32Array(Math.min(256, colours.length / 3));
  return palette.map((_, at) => colours.readUIntLE(3 * at, 3) | ((alphas?.[at] ?? 255) << 24));
}

/** Makes the pixels of one colour transparent. `key` holds each of its samples in 16 bits. */
function withColourKey(unpack: Unpack, key: Buffer, depth: number): Unpack {
  const isWide = depth === 16;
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

export const reader = readerOf({
  readHeader,
  records,
  readPixels(file, header, diagnostics) {
    const { width, height, type, depth, channels, chunks, oddities } = header;
    const second = chunks.get('IHDR')?.[1];
    if (second) throw new AssetError('There is a second IHDR chunk.', { offset: second.offset - 8 });
    const end = chunks.get('IEND')?.[0];
    if (!end) throw endsEarly(file, 'before its IEND chunk');
    if (depth === 16) checkDecodedSize(8 * width * height, file);
    const [colours, transparency, animation] = ['PLTE', 'tRNS', 'acTL'].map((name) => chunks.get(name)?.[0].payload);
    if (animation && animation.length >= 4) {
      const message = `This is an animation of ${countOf(animation.readUInt32BE(), 'frame')}, and only its still picture is read.`;
      diagnostics.push({ severity: 'info', message });
    }
    if (oddities.length > 0) {
      const message = `The file declares ${oddities.join(' and ')}, but its values are taken as sRGB.`;
      diagnostics.push({ severity: 'info', message });
    }

    const parts = chunks.get('IDAT') ?? [end];
    const stream = parts.length === 1 ? parts[0].payload : Buffer.concat(parts.map(({ payload }) => payload));
    const rowsWith = rowsOf(stream, parts[0].offset, header, diagnostics);
    if (type.name === 'palette') {
      if (!colours) throw damaged('PNG', 'it has no palette', parts[0].offset);
      const readRow = paletteRows(header, rowsWith, depth, paletteOf(colours, transparency), diagnostics);
      return { surfaces: [[surfaceOfRows(header, readRow)]], channels: transparency ? 'rgba' : 'rgb' };
    }
    const hasKey = !channels.endsWith('a') && transparency?.length === 2 * type.samples;
    const readRow = rowsWith(hasKey ? withColourKey(unpackOf(header), transparency, depth) : unpackOf(header));
    return {
      surfaces: [[surfaceOfRows(header, readRow)]],
      channels: hasKey ? (channels === 'l' ? 'la' : 'rgba') : channels,
    };
  },
});
