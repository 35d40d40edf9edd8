// From a chunk's stored bytes to its samples: for each row, each channel's part of it.
import { decompressB44 } from 'hdrify/dist/exr/decompressB44.js';
import { decompressDwa } from 'hdrify/dist/exr/decompressDwa.js';
import { decompressRLE } from 'hdrify/dist/exr/decompressRle.js';
import { AssetError, isOutOfMemory } from '../../asset/diagnostics';
import { dataView } from '../../io/byteSource';
import { damaged } from '../imageFaults';
import { inflate } from '../inflate';
import type { Block } from './block';
import { type Channel, FLOAT, type Part } from './header';
import { unpackPiz } from './piz';

type Unpacker = (packed: Uint8Array, block: Block, offset: number) => Uint8Array;

/** No compression here packs tighter: DWA can make one coefficient of 64 floats, and zlib then packs those. */
const MAX_RATIO = 1 << 17;
/** Where a DWA chunk's header has the sizes that the library allocates. */
const DWA_SIZES = [56, 64, 72];

/** ZIP and RLE pack differences, with the even bytes in the first half and the odd ones in the second. */
function undoDifferences(stored: Uint8Array): Uint8Array {
  const bytes = new Uint8Array(stored.length);
  let value = 128;
  for (let half = 0, from = 0; half < 2; half++)
    for (let to = half; to < bytes.length; to += 2) bytes[to] = value = (value + stored[from++] - 128) & 255;
  return bytes;
}

/** Differences along each line, with their bytes in planes, the highest first. A float loses its lowest. */
function unpackPxr24(packed: Uint8Array, { lines, size }: Block, offset: number): Uint8Array {
  const keptBytes = ({ pixelType, sampleBytes }: Channel): number => (pixelType === FLOAT ? 3 : sampleBytes);
  const storedSize = lines.reduce((sum, { plane }) => sum + plane.columns * keptBytes(plane.channel), 0);
  const stored = inflate(packed, storedSize, 'EXR', offset);
  const view = new DataView(new ArrayBuffer(size));
  let from = 0;
  for (const { plane, offset: start } of lines) {
    const { columns, channel } = plane;
    const kept = keptBytes(channel);
    for (let x = 0, value = 0; x < columns; x++) {
      for (let byte = 0; byte < kept; byte++)
        value = (value + (stored[from + byte * columns + x] << (24 - 8 * byte))) | 0;
      if (channel.sampleBytes === 2) view.setUint16(start + 2 * x, value >>> 16, true);
      else view.setInt32(start + 4 * x, value, true);
    }
    from += kept * columns;
  }
  return new Uint8Array(view.buffer);
}

const channelsOf = ({ planes }: Block): Channel[] => planes.map(({ channel }) => channel);

const unpackZip: Unpacker = (packed, { size }, offset) => undoDifferences(inflate(packed, size, 'EXR', offset));

const unpackB44: Unpacker = (packed, block) => decompressB44(packed, block.width, channelsOf(block), 0, block.height);

const unpackDwa: Unpacker = (packed, block) => {
  // Its blocks of 8 x 8 may hang over the edges.
  if (
    DWA_SIZES.some(
      (at) =>
        dataView(packed).getBigUint64(at, true) >
        block.size + 64 * 8 * block.planes.length * (block.width + block.height),
    )
  )
    throw new RangeError('A size is too large');
  return decompressDwa(packed, block.width, channelsOf(block), 0, block.height);
};

const UNPACKERS: Partial<Record<string, Unpacker>> = {
  RLE: (packed, { size }) => undoDifferences(decompressRLE(packed, size)),
  ZIPS: unpackZip,
  ZIP: unpackZip,
  PIZ: unpackPiz,
  PXR24: unpackPxr24,
  B44: unpackB44,
  B44A: unpackB44,
  DWAA: unpackDwa,
  DWAB: unpackDwa,
};

export function checkCompression({ compression, channels, start }: Part): void {
  const isSubsampled = channels.some(({ xSampling, ySampling }) => xSampling > 1 || ySampling > 1);
  const isUnknown = compression !== 'none' && !UNPACKERS[compression];
  if (!isUnknown && !(isSubsampled && /^(B44|DWA)/.test(compression))) return;
  const what = `${isUnknown ? '' : 'subsampled channels with '}${compression} compression`;
  throw new AssetError(`This EXR has ${what}, which is not read. Save it with ZIP or PIZ.`, { offset: start });
}

/** `offset` is where the bytes lie in the file. */
export function unpackBlock({ compression }: Part, packed: Uint8Array, block: Block, offset: number): Uint8Array {
  // What compression would not shrink is stored as it is.
  if (packed.length === block.size) return packed;
  const unpack = UNPACKERS[compression];
  if (!unpack || block.size > MAX_RATIO * packed.length)
    throw damaged('EXR', `a chunk has ${packed.length} bytes for ${block.size} of samples`, offset);
  try {
    return unpack(packed, block, offset);
  } catch (error) {
    if (error instanceof AssetError || isOutOfMemory(error)) throw error;
    // A library that trips over damage says something about its own variables, which helps nobody.
    throw damaged('EXR', `a ${compression} chunk cannot be unpacked`, offset);
  }
}
