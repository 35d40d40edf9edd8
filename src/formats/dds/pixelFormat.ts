import { AssetError, type Diagnostic } from '../../asset/diagnostics';
import type { BlockFormat, Texture } from '../../asset/texture';
import { decodedTexture } from '../../texture/pixels';
import { plainStorage, type Storage } from '../surfaces/layout';
import { dxgiName } from './dxgiNames';
import {
  AT,
  fourCcOf,
  hasDx10Header,
  hasFourCc,
  HEADER_BYTES,
  namesOfFlags,
  paletteBytesOf,
  PIXEL_FLAGS,
  u32,
} from './header';
import { requireHeader } from '../surfaces/reader';
import {
  fieldStorage,
  type Masks,
  nameOfMasks,
  numberStorage,
  paletteStorage,
  R11G11B10,
  SHARED_EXPONENT,
} from '../surfaces/uncompressed';
import { toUnsigned } from '../unpack';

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
  20: 'B8G8R8_UNORM',
  21: 'B8G8R8A8_UNORM',
  22: 'B8G8R8X8_UNORM',
  23: 'B5G6R5_UNORM',
  25: 'B5G5R5A1_UNORM',
  26: 'B4G4R4A4_UNORM',
  28: 'A8_UNORM',
  32: 'R8G8B8A8_UNORM',
  36: 'R16G16B16A16_UNORM',
  50: 'R8_UNORM',
  60: 'R8G8_SNORM',
  63: 'R8G8B8A8_SNORM',
  64: 'R16G16_SNORM',
  81: 'R16_UNORM',
  110: 'R16G16B16A16_SNORM',
  111: 'R16_FLOAT',
  112: 'R16G16_FLOAT',
  113: 'R16G16B16A16_FLOAT',
  114: 'R32_FLOAT',
  115: 'R32G32_FLOAT',
  116: 'R32G32B32A32_FLOAT',
  117: 'R8G8_SNORM',
};

function unsupported(name: string, offset: number): AssetError {
  const cure = 'Save the texture as BC1 to BC7, or as uncompressed normalised or float pixels.';
  return new AssetError(`The pixel format is ${name}, which Helio does not read. ${cure}`, { offset });
}

/** Moves the endpoints of signed BC4 and BC5. */
function toUnsignedBlocks(bytes: Uint8Array): Uint8Array {
  for (let at = 0; at < bytes.length; at += 8)
    for (let end = at; end < at + 2; end++) bytes[end] = toUnsigned(bytes[end], 255, 255);
  return bytes;
}

function toUnsignedWords({ buffer, byteOffset, length }: Uint8Array): Uint16Array {
  return new Uint16Array(buffer, byteOffset, length / 2).map((word) => toUnsigned(word, 65_535, 65_535));
}

/** Doom 3's normal maps keep red in BC3's alpha, which has more precision. */
function moveAlphaToRed(blocks: Texture): Texture {
  const texture = decodedTexture(blocks);
  for (const { data } of texture.surfaces.flat()) {
    for (let at = 0; at < data.length; at += 4) {
      data[at] = data[at + 3];
      data[at + 3] = 255;
    }
  }
  return { ...texture, channels: 'rgb' };
}

const SPECIAL_STORAGES: Record<string, Omit<Storage, 'storedAs'> | undefined> = {
  BC6H_TYPELESS: plainStorage('bc6h'),
  BC6H_UF16: plainStorage('bc6h'),
  BC6H_SF16: plainStorage('bc6h-signed'),
  R11G11B10_FLOAT: R11G11B10,
  R9G9B9E5_SHAREDEXP: SHARED_EXPONENT,
  R16G16B16A16_UNORM: numberStorage(4, 16, false),
  R16G16B16A16_SNORM: { ...numberStorage(4, 16, false), linear: true, convert: toUnsignedWords },
  D16_UNORM: numberStorage(1, 16, false),
};

/** Undefined for a format that is not read. */
export function dxgiStorage(name: string, storedAs: string): Storage | undefined {
  const special = SPECIAL_STORAGES[name];
  if (special) return { ...special, storedAs };
  const [, layout, type] = /^([A-Z\d]+)_(UNORM|SNORM|FLOAT|TYPELESS)(?:_SRGB)?$/.exec(name) ?? [];
  if (!layout) return undefined;
  if (/^BC[1-57]$/.test(layout)) {
    const storage = plainStorage(layout.toLowerCase() as BlockFormat, storedAs);
    if (layout === 'BC1') return { ...storage, channels: 'rgba' };
    return type === 'SNORM' ? { ...storage, convert: toUnsignedBlocks } : storage;
  }
  if (type === 'FLOAT') return { ...numberStorage(layout.length / 3, layout.endsWith('32') ? 32 : 16, true), storedAs };
  // Wider typeless fields may as well be floats.
  const fields = type === 'TYPELESS' ? /^(([RGBAX]8)+|R10G10B10A2)$/ : /^(?!R1$)([RGBAX]\d+)+$/;
  return fields.test(layout) ? { ...fieldStorage(layout, type === 'SNORM' ? 4 : 0), storedAs } : undefined;
}

/** Writers get the masks of luminance formats wrong, so the flags and the size of a pixel decide. */
function luminanceLayout(bitCount: number, hasAlpha: boolean, alphaMask: number): string | undefined {
  if (bitCount === 8) return hasAlpha && alphaMask === 0xf0 ? 'L4A4' : 'L8';
  if (bitCount === 16) return hasAlpha ? 'L8A8' : 'L16';
  return undefined;
}

/** D3DX writes the red and blue masks of 10-bit pixels the wrong way round. Other programs sign the reserved fields. */
function hasD3dxMasks(head: DataView, [red, green]: Masks): boolean {
  const isSigned = Array.from({ length: 11 }, (_, field) => u32(head, AT.reserved + 4 * field)).some(Boolean);
  return green === 0xffc00 && (red === 0x3ff || red === 0x3ff00000) && !isSigned;
}

function maskedStorage(head: DataView, diagnostics: Diagnostic[]): Storage {
  const flags = u32(head, AT.pixelFlags);
  const bitCount = u32(head, AT.bitCount);
  const [red, green, blue, alpha] = [0, 4, 8, 12].map((at) => u32(head, AT.masks + at));
  const hasAlpha = (flags & (PIXEL_FLAGS.ALPHAPIXELS | PIXEL_FLAGS.ALPHA)) !== 0;
  const layoutOf = (masks: Masks): string | undefined =>
    [8, 16, 24, 32].includes(bitCount) ? nameOfMasks(masks, bitCount) : undefined;
  let layout: string | undefined;
  if (paletteBytesOf(head) > 0 && (bitCount === 8 || bitCount === 16)) {
    requireHeader(head, HEADER_BYTES + paletteBytesOf(head));
    const palette = new Uint8Array(head.buffer, head.byteOffset + HEADER_BYTES, paletteBytesOf(head));
    // An entry's fourth byte was a field of flags, which many writers leave 0.
    return paletteStorage(
      palette,
      bitCount === 16,
      palette.some((byte, at) => at % 4 === 3 && byte !== 0),
    );
  } else if (flags & (PIXEL_FLAGS.BUMPDUDV | PIXEL_FLAGS.BUMPLUMINANCE)) {
    const signed = layoutOf([red, green, blue, alpha]);
    const signedCount = flags & PIXEL_FLAGS.BUMPLUMINANCE ? 2 : hasAlpha ? 3 : 4;
    if (signed) return { ...fieldStorage(signed, signedCount), storedAs: `${signed}, signed`, isNormalMap: blue === 0 };
  } else if (flags & PIXEL_FLAGS.LUMINANCE) {
    layout = luminanceLayout(bitCount, hasAlpha, alpha);
  } else if (flags & PIXEL_FLAGS.RGB && hasD3dxMasks(head, [red, green, blue, alpha])) {
    const message = 'The red and blue masks are read swapped, as D3DX writes them for 10-bit pixels.';
    diagnostics.push({ severity: 'info', message, offset: AT.masks });
    layout = layoutOf([blue, green, red, hasAlpha ? alpha : 0]);
  } else if (flags & (PIXEL_FLAGS.RGB | PIXEL_FLAGS.ALPHA)) {
    layout = layoutOf(flags & PIXEL_FLAGS.RGB ? [red, green, blue, hasAlpha ? alpha : 0] : [0, 0, 0, alpha]);
  }
  if (layout) return fieldStorage(layout);
  const kind = namesOfFlags(flags, PIXEL_FLAGS).join(' ') || 'unflagged';
  const maskList = [red, green, blue, alpha].map((mask) => `0x${mask.toString(16).toUpperCase()}`).join(', ');
  throw unsupported(`${bitCount}-bit ${kind} with the masks ${maskList}`, AT.pixelFormat);
}

export function storageOf(head: DataView, diagnostics: Diagnostic[]): Storage {
  if (hasDx10Header(head)) {
    const number = u32(head, AT.dxgiFormat);
    const name = dxgiName(number);
    const storage = name && dxgiStorage(name, name);
    if (storage) return storage;
    throw unsupported(name ? `${name} (DXGI ${number})` : `DXGI ${number}`, AT.dxgiFormat);
  }
  if (!hasFourCc(head)) return maskedStorage(head, diagnostics);
  const fourCc = fourCcOf(head);
  if (fourCc === 'RXGB') return { ...plainStorage('bc3', fourCc), finish: moveAlphaToRed };
  const name = FOUR_CCS[fourCc];
  const storage = name && dxgiStorage(name, name.startsWith('BC') ? fourCc : name);
  if (storage) return storage;
  throw unsupported(name ?? `FourCC ${fourCc}`, AT.fourCc);
}
