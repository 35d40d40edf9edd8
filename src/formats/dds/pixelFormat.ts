import { AssetError } from '../../asset/diagnostics';
import type { BlockFormat } from '../../asset/texture';
import { plainStorage, type Storage } from '../surfaces/layout';
import { dxgiName } from './dxgiNames';
import { AT, fourCcOf, hasDx10Header, namesOfFlags, PIXEL_FLAGS, u32 } from './header';
import { fieldStorage, type Masks, nameOfMasks, numberStorage, PACKED_FLOATS } from './uncompressed';

/** The DXGI format that a FourCC, or the number of a Direct3D 9 format, stands for. */
const FOUR_CCS: Record<string, string | undefined> = {
  DXT1: 'BC1_UNORM',
  DXT2: 'BC2_UNORM',
  DXT3: 'BC2_UNORM',
  DXT4: 'BC3_UNORM',
  DXT5: 'BC3_UNORM',
  ATI1: 'BC4_UNORM',
  BC4U: 'BC4_UNORM',
  BC4S: 'BC4_SNORM',
  ATI2: 'BC5_UNORM',
  BC5U: 'BC5_UNORM',
  BC5S: 'BC5_SNORM',
  36: 'R16G16B16A16_UNORM',
  110: 'R16G16B16A16_SNORM',
  111: 'R16_FLOAT',
  112: 'R16G16_FLOAT',
  113: 'R16G16B16A16_FLOAT',
  114: 'R32_FLOAT',
  115: 'R32G32_FLOAT',
  116: 'R32G32B32A32_FLOAT',
};

function unsupported(name: string, offset: number): AssetError {
  const cure = 'Save the texture as BC1 to BC5, BC7, or uncompressed unsigned or float pixels.';
  return new AssetError(`The pixel format is ${name}, which Helio does not read. ${cure}`, { offset });
}

/** Moves the endpoints of signed BC4 and BC5 from -127..127 to 0..255, which is how normal maps are looked at. */
function toUnsignedBlocks(bytes: Uint8Array): Uint8Array {
  for (let at = 0; at < bytes.length; at += 8) {
    for (let end = at; end < at + 2; end++)
      bytes[end] = Math.round(((Math.max(-127, (bytes[end] << 24) >> 24) + 127) * 255) / 254);
  }
  return bytes;
}

function dxgiStorage(name: string, storedAs: string): Storage | undefined {
  const [, layout, type] = /^([A-Z\d]+)_(UNORM|SNORM|FLOAT|TYPELESS)(?:_SRGB)?$/.exec(name) ?? [];
  if (!layout) return undefined;
  if (/^BC[1-57]$/.test(layout)) {
    const storage = plainStorage(layout.toLowerCase() as BlockFormat, storedAs);
    if (layout === 'BC1') return { ...storage, channels: 'rgba' };
    return type === 'SNORM' ? { ...storage, convert: toUnsignedBlocks } : storage;
  }
  if (name === 'R11G11B10_FLOAT') return { ...PACKED_FLOATS, storedAs };
  const channelCount = layout.length / 3;
  if (type === 'FLOAT') return { ...numberStorage(channelCount, layout.endsWith('32') ? 32 : 16, true), storedAs };
  if (name === 'R16G16B16A16_UNORM') return { ...numberStorage(channelCount, 16, false), storedAs };
  const isFields =
    type === 'UNORM'
      ? /^([RGBAX]\d+)+$/.test(layout) && layout !== 'R1'
      : type === 'TYPELESS' && /^([RGBAX]8)+$/.test(layout);
  return isFields ? { ...fieldStorage(layout), storedAs } : undefined;
}

/** Writers get the masks of luminance formats wrong, so the flags and the size of a pixel decide. */
function luminanceLayout(bitCount: number, hasAlpha: boolean, alphaMask: number): string | undefined {
  if (bitCount === 8) return hasAlpha && alphaMask === 0xf0 ? 'L4A4' : 'L8';
  if (bitCount === 16) return hasAlpha ? 'L8A8' : 'L16';
  return undefined;
}

function maskedStorage(head: DataView): Storage {
  const flags = u32(head, AT.pixelFlags);
  const bitCount = u32(head, AT.bitCount);
  const [red, green, blue, alpha] = [0, 4, 8, 12].map((at) => u32(head, AT.masks + at));
  const hasAlpha = (flags & (PIXEL_FLAGS.ALPHAPIXELS | PIXEL_FLAGS.ALPHA)) !== 0;
  const masks: Masks = flags & PIXEL_FLAGS.RGB ? [red, green, blue, hasAlpha ? alpha : 0] : [0, 0, 0, alpha];
  let layout: string | undefined;
  if (flags & PIXEL_FLAGS.LUMINANCE) layout = luminanceLayout(bitCount, hasAlpha, alpha);
  else if (flags & (PIXEL_FLAGS.RGB | PIXEL_FLAGS.ALPHA) && [8, 16, 24, 32].includes(bitCount))
    layout = nameOfMasks(masks, bitCount);
  if (layout) return fieldStorage(layout);
  const kind = namesOfFlags(flags, PIXEL_FLAGS).join(' ') || 'unflagged';
  const maskList = [red, green, blue, alpha].map((mask) => `0x${mask.toString(16).toUpperCase()}`).join(', ');
  throw unsupported(`${bitCount}-bit ${kind} with the masks ${maskList}`, AT.pixelFormat);
}

export function storageOf(head: DataView): Storage {
  if (hasDx10Header(head)) {
    const number = u32(head, AT.dxgiFormat);
    const name = dxgiName(number);
    const storage = name && dxgiStorage(name, name);
    if (storage) return storage;
    throw unsupported(name ? `${name} (DXGI ${number})` : `DXGI ${number}`, AT.dxgiFormat);
  }
  if ((u32(head, AT.pixelFlags) & PIXEL_FLAGS.FOURCC) === 0) return maskedStorage(head);
  const fourCc = fourCcOf(head);
  const name = FOUR_CCS[fourCc];
  const storage = name && dxgiStorage(name, name.startsWith('BC') ? fourCc : name);
  if (storage) return storage;
  throw unsupported(name ?? `FourCC ${fourCc}`, AT.fourCc);
}
