import { countOf } from '../../asset/description';
import type { FormatReader } from '../../asset/format';
import { isBlockFormat, type RgbaImage, type Surface } from '../../asset/texture';
import { dataView } from '../../io/byteSource';
import { decodeBlocks } from '../../texture/blocks/decode';
import { OPAQUE, packedTexels } from '../../texture/rgba';
import { type Pixels, readerOf, readImageHead } from '../imageCodec';
import { checkDecodedSize, damaged, endsEarly } from '../imageFaults';
import { inflate } from '../inflate';
import { VOLUME_WITHOUT_MIPS } from '../surfaces/layout';
import { locatePixel } from '../surfaces/reader';
import { SAMPLES } from '../unpack';
import { cLibrary, reusing } from '../wasmLibrary';
import { transcode } from './basis';
import { WASM_BASE64 } from './generated/zstdWasm';
import { isStoredPlainly, type Ktx2Header, readHeader, SUPERCOMPRESSIONS, surfacesIn } from './header';
import { records } from './records';

const withZstd = reusing(cLibrary<'ZSTD_decompress' | 'free'>(() => WASM_BASE64));

/** Each face of a mip, in a buffer of its own. */
function facesOf(
  file: Buffer,
  { fields, levels, faces }: Ktx2Header,
  mip: number,
  faceBytes: number,
): Uint8Array<ArrayBuffer>[] {
  const { offset, size: storedSize } = levels[mip];
  const stored = file.subarray(offset, offset + storedSize);
  const size = faces * faceBytes;
  const split = (level: Uint8Array): Uint8Array<ArrayBuffer>[] => {
    if (level.length < size)
      throw damaged('KTX2', `mip ${mip} has ${level.length} of its ${countOf(size, 'byte')}`, offset);
    return Array.from(
      { length: faces },
      (_, face) => new Uint8Array(level.subarray(face * faceBytes, (face + 1) * faceBytes)),
    );
  };
  const method = SUPERCOMPRESSIONS[fields.supercompression];
  if (method !== 'zstd') return split(method === 'zlib' ? inflate(stored, size, 'KTX2', offset) : stored);
  return withZstd(size + storedSize, ({ functions: zstd, memory, allocate, put }) => {
    const [from, to] = [put(stored), allocate(size)];
    const length = zstd.ZSTD_decompress(to, size, from, storedSize);
    if (length < 0) throw damaged('KTX2', `zstd cannot unpack mip ${mip} into ${countOf(size, 'byte')}`, offset);
    const result = split(memory().subarray(to, to + length));
    for (const address of [from, to]) zstd.free(address);
    return result;
  });
}

/** Whether a block is in BC1's three-colour mode and uses its fourth entry. */
function hasFourthEntry({ data }: Surface): boolean {
  const view = dataView(data as Uint8Array);
  for (let at = 0; at < data.length; at += 8) {
    const indices = view.getInt32(at + 4, true);
    if (view.getUint16(at, true) <= view.getUint16(at + 2, true) && indices & (indices >> 1) & 0x55555555) return true;
  }
  return false;
}

function opaqueBc1({ width, height, data }: Surface): RgbaImage {
  const image = decodeBlocks('bc1', data as Uint8Array, width, height);
  const texels = packedTexels(image);
  for (let at = 0; at < texels.length; at++) texels[at] |= OPAQUE;
  return image;
}

function readLevels(file: Buffer, header: Ktx2Header): Pixels {
  const { pixelFormat, channels, maxValue, convert } = header.storage;
  const surfaces = Array.from({ length: header.faces }, (): Surface[] => []);
  for (let mip = 0; mip < header.mipCount; mip++) {
    const [{ width, height, size }] = surfacesIn(header, mip);
    facesOf(file, header, mip, size).forEach((bytes, face) =>
      surfaces[face].push({ width, height, data: convert?.(bytes) ?? bytes }),
    );
  }
  // In Vulkan's BC1 without alpha that entry is black, and in the BC1 that GPUs are given here it is transparent.
  if (pixelFormat === 'bc1' && channels === 'rgb' && surfaces.flat().some(hasFourthEntry))
    return { surfaces: surfaces.map((mips) => mips.map(opaqueBc1)) };
  return { surfaces, pixelFormat, maxValue, isNormalMap: header.storage.isNormalMap };
}

export const reader: FormatReader = {
  ...readerOf({
    readHeader,
    records,
    readPixels(file, header, diagnostics) {
      const { width, height, faces, mipCount, levels, storage, fields } = header;
      if (levels.some(({ offset, size }) => offset + size > file.length)) throw endsEarly(file, 'before its last mip');
      const { pixelFormat, unitBytes } = storage;
      const pixelBytes = isBlockFormat(pixelFormat) ? unitBytes / 16 : 4 * SAMPLES[pixelFormat].words;
      checkDecodedSize(faces * width * height * pixelBytes * (mipCount > 1 ? 4 / 3 : 1), file);
      if (mipCount < levels.length) diagnostics.push(VOLUME_WITHOUT_MIPS);
      const pixels = (header.isBasis ? transcode : readLevels)(file, header);
      return {
        ...pixels,
        isCube: fields.faceCount === 6,
        isVolume: fields.depth > 1,
        isPremultiplied: header.isPremultiplied || undefined,
      };
    },
  }),

  async locate({ source }, pick) {
    const header = readHeader(await readImageHead(source));
    if (!isStoredPlainly(header)) return undefined;
    const mips = Array.from({ length: header.mipCount }, (_, mip) => surfacesIn(header, mip));
    const surfaces = mips[0].map((_, face) => mips.map((faces) => faces[face]));
    return locatePixel({ storage: header.storage, surfaces }, pick, source.size);
  },
};
