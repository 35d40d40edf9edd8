// A KTX2 file is a header, an index of its mips, a format descriptor, keys with values, and the mips, smallest first.
import { countOf, type Fact } from '../../asset/description';
import { AssetError } from '../../asset/diagnostics';
import { checkTextureSize, fullMipCount, isBlockFormat } from '../../asset/texture';
import type { ImageHeader } from '../imageCodec';
import { damaged, withinChunkLimit } from '../imageFaults';
import { readStruct, sizeOf, textPreview } from '../struct';
import {
  checkLayers,
  measureMip,
  plainStorage,
  PREMULTIPLIED,
  type Storage,
  type StoredSurface,
} from '../surfaces/layout';
import { storageOf, VK_FORMATS } from './vkFormats';

export const MAGIC_BYTES = 12;

export const HEADER = {
  vkFormat: 'u32',
  typeSize: 'u32',
  width: 'u32',
  height: 'u32',
  depth: 'u32',
  layerCount: 'u32',
  faceCount: 'u32',
  levelCount: 'u32',
  supercompression: 'u32',
  descriptorOffset: 'u32',
  descriptorSize: 'u32',
  keysOffset: 'u32',
  keysSize: 'u32',
  globalDataOffset: 'u64',
  globalDataSize: 'u64',
} as const;
export const LEVEL = { offset: 'u64', size: 'u64', unpackedSize: 'u64' } as const;
/** Its start, which a description of each sample follows. */
export const DESCRIPTOR = {
  totalSize: 'u32',
  vendorAndType: 'u32',
  version: 'u16',
  blockSize: 'u16',
  colourModel: 'u8',
  primaries: 'u8',
  transfer: 'u8',
  flags: 'u8',
} as const;

export const LEVELS_OFFSET = MAGIC_BYTES + sizeOf(HEADER);
export const SUPERCOMPRESSIONS = ['none', 'BasisLZ', 'zstd', 'zlib'];
const BASIS_MODELS: Partial<Record<number, string>> = { 163: 'ETC1S', 166: 'UASTC' };
const [SRGB_TRANSFER, PREMULTIPLIED_FLAG] = [2, 1];
const AT = { vkFormat: 12, width: 20, layerCount: 32, faceCount: 36, levelCount: 40, supercompression: 44 };

export type Fields = Record<keyof typeof HEADER, number>;
export type Level = Record<keyof typeof LEVEL, number>;

export interface Ktx2Header extends ImageHeader {
  fields: Fields;
  /** Of a Basis file, what it is transcoded to. */
  storage: Storage;
  isBasis: boolean;
  isPremultiplied: boolean;
  levels: Level[];
  /** Layers, faces or slices. */
  faces: number;
  mipCount: number;
}

export function* keysOf(
  file: Buffer,
  { keysOffset, keysSize }: Fields,
): Generator<{ key: string; value: string; offset: number; size: number }> {
  const end = Math.min(file.length, keysOffset + keysSize);
  for (let offset = keysOffset; offset + 4 <= end;) {
    const length = file.readUInt32LE(offset);
    const pair = file.subarray(offset + 4, Math.min(end, offset + 4 + length));
    const split = pair.indexOf(0);
    if (split < 1) return;
    const size = Math.min(end - offset, 4 + 4 * Math.ceil(length / 4));
    yield { key: textPreview(pair.subarray(0, split)), value: textPreview(pair.subarray(split)), offset, size };
    offset += size;
  }
}

function layoutText({ depth, layerCount, faceCount }: Fields): string {
  if (depth > 1) return `${layerCount > 1 ? `${layerCount} volumes` : 'Volume'} of ${countOf(depth, 'slice')}`;
  if (faceCount === 1) return `Array of ${countOf(layerCount, 'layer')}`;
  return layerCount > 1 ? `Array of ${layerCount} cube maps` : 'Cube map';
}

export function readHeader(file: Buffer): Ktx2Header {
  const fields = readStruct(file, MAGIC_BYTES, HEADER);
  const { vkFormat, width, depth, layerCount, faceCount, levelCount } = fields;
  // A texture of one dimension has a height of 0.
  const height = fields.height || 1;
  checkTextureSize(width, height, { offset: AT.width });
  if (levelCount > fullMipCount({ width, height: Math.max(height, depth) }))
    throw damaged('KTX2', `it has ${countOf(levelCount, 'mip')}, too many for its size`, AT.levelCount);
  const levels = Array.from({ length: levelCount || 1 }, (_, mip) =>
    readStruct(file, LEVELS_OFFSET + mip * sizeOf(LEVEL), LEVEL),
  );
  const { colourModel, transfer, flags } = readStruct(file, fields.descriptorOffset, DESCRIPTOR);
  const basis = vkFormat === 0 ? BASIS_MODELS[colourModel] : undefined;
  const name = vkFormat > 0 ? (VK_FORMATS.at(vkFormat) ?? `VkFormat ${vkFormat}`) : `colour model ${colourModel}`;
  const storage = basis ? plainStorage('rgba8', basis) : storageOf(name);
  if (!storage) {
    const cure = 'Save the texture as BC1 to BC7, ETC2, ETC1S, UASTC, or uncompressed unsigned or float pixels.';
    throw new AssetError(`The pixel format is ${name}, which Helio does not read. ${cure}`, { offset: AT.vkFormat });
  }
  const supercompression = SUPERCOMPRESSIONS.at(fields.supercompression);
  if (!supercompression || (supercompression === 'BasisLZ') !== (basis === 'ETC1S'))
    throw damaged('KTX2', `its supercompression is number ${fields.supercompression}`, AT.supercompression);

  if (faceCount !== 1 && faceCount !== 6) throw damaged('KTX2', `it has ${faceCount} faces`, AT.faceCount);
  const faces = (layerCount || 1) * faceCount * (depth || 1);
  checkLayers(faces, { width, height }, AT.layerCount);
  const linear = transfer !== SRGB_TRANSFER;
  const isPremultiplied = (flags & PREMULTIPLIED_FLAG) !== 0;
  const facts: Fact[] = [{ label: 'Values', value: linear ? 'Linear data' : 'sRGB colour' }];
  if (faces > 1) facts.push({ label: 'Layout', value: layoutText(fields) });
  if (supercompression !== 'none') facts.push({ label: 'Supercompression', value: supercompression });
  if (isPremultiplied) facts.push(PREMULTIPLIED);
  const keys = new Map(Array.from(withinChunkLimit(keysOf(file, fields)), ({ key, value }) => [key, value]));
  if (/^(l|.u)/.test(keys.get('KTXorientation') ?? ''))
    facts.push({ label: 'Orientation', value: `${keys.get('KTXorientation')}, shown as stored` });
  if (keys.has('KTXswizzle')) facts.push({ label: 'Swizzle', value: `${keys.get('KTXswizzle')}, shown as stored` });
  return {
    width,
    height,
    storedAs: storage.storedAs,
    channels: storage.channels,
    pixelFormat: isBlockFormat(storage.pixelFormat) ? undefined : storage.pixelFormat,
    linear,
    facts,
    data: { linear, vkFormat, supercompression },
    faces,
    mipCount: depth > 1 ? 1 : levels.length,
    fields,
    storage,
    isBasis: basis !== undefined,
    isPremultiplied,
    levels,
  };
}

/** The faces of a mip, one after the other from the start of its level. */
export function surfacesIn(header: Ktx2Header, mip: number): StoredSurface[] {
  const measured = measureMip(header.storage, header, mip);
  const { offset } = header.levels[mip];
  return Array.from({ length: header.faces }, (_, face) => ({
    ...measured,
    face,
    offset: offset + face * measured.size,
  }));
}

/** Whether its pixels or blocks lie in the file as they are. */
export function isStoredPlainly({ isBasis, fields }: Ktx2Header): boolean {
  return !isBasis && fields.supercompression === 0;
}
