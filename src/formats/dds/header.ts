import type { Field, RecordNode } from '../../asset/records';
import { fieldGroup } from '../surfaces/reader';
import { dxgiName } from './dxgiNames';

/** Byte offsets in the file. */
export const AT = {
  flags: 8,
  height: 12,
  width: 16,
  pitch: 20,
  depth: 24,
  mipCount: 28,
  reserved: 32,
  pixelFormat: 76,
  pixelFlags: 80,
  fourCc: 84,
  bitCount: 88,
  masks: 92,
  caps: 108,
  caps2: 112,
  dxgiFormat: 128,
  dimension: 132,
  miscFlags: 136,
  arraySize: 140,
  alphaMode: 144,
};

export const HEADER_BYTES = 128;
export const DX10_HEADER_BYTES = 148;

export const PREMULTIPLIED_MODE = 2;
/** "LINR", in the first reserved field. Many programs write colour as UNORM, so that name alone does not tell data. */
export const LINEAR_MARK = 0x524e494c;

export const PIXEL_FLAGS = {
  ALPHAPIXELS: 1,
  ALPHA: 2,
  FOURCC: 4,
  PALETTEINDEXED8: 0x20,
  RGB: 0x40,
  YUV: 0x200,
  LUMINANCE: 0x20000,
  BUMPLUMINANCE: 0x40000,
  BUMPDUDV: 0x80000,
};
export const CAPS2 = {
  CUBEMAP: 0x200,
  '+X': 0x400,
  '-X': 0x800,
  '+Y': 0x1000,
  '-Y': 0x2000,
  '+Z': 0x4000,
  '-Z': 0x8000,
  VOLUME: 0x200000,
};
export const MISC_FLAGS = { TEXTURECUBE: 4 };
export const FLAGS = {
  CAPS: 1,
  HEIGHT: 2,
  WIDTH: 4,
  PITCH: 8,
  PIXELFORMAT: 0x1000,
  MIPMAPCOUNT: 0x20000,
  LINEARSIZE: 0x80000,
  DEPTH: 0x800000,
};
export const CAPS = { COMPLEX: 8, TEXTURE: 0x1000, MIPMAP: 0x400000 };

/** Zero past the end of the file. */
export function u32(head: DataView, at: number): number {
  return at + 4 <= head.byteLength ? head.getUint32(at, true) : 0;
}

/** Four letters, or the number of a Direct3D 9 format. */
export function fourCcOf(head: DataView): string {
  const code = u32(head, AT.fourCc);
  const letters = String.fromCharCode(code & 255, (code >> 8) & 255, (code >> 16) & 255, code >>> 24);
  return /^[ -~]{4}$/.test(letters) ? letters : String(code);
}

/** Some games ship a FourCC with no flags at all. */
export function hasFourCc(head: DataView): boolean {
  const flags = u32(head, AT.pixelFlags);
  return (flags & PIXEL_FLAGS.FOURCC) !== 0 || (flags <= PIXEL_FLAGS.ALPHAPIXELS && u32(head, AT.fourCc) !== 0);
}

export function hasDx10Header(head: DataView): boolean {
  return hasFourCc(head) && fourCcOf(head) === 'DX10';
}

/** It lies between the header and the pixels. */
export function paletteBytesOf(head: DataView): number {
  return !hasFourCc(head) && u32(head, AT.pixelFlags) & PIXEL_FLAGS.PALETTEINDEXED8 ? 1024 : 0;
}

export function namesOfFlags(value: number, flags: Record<string, number>): string[] {
  return Object.keys(flags).filter((name) => value & flags[name]);
}

export function headerRecords(head: DataView): RecordNode[] {
  const plain = (name: string): Field => ({ name, type: 'u32' });
  const bits = (name: string, at: number, flags: Record<string, number> = {}): Field => {
    const digits = `0x${u32(head, at).toString(16).toUpperCase().padStart(8, '0')}`;
    return { name, type: 'u32', value: [digits, ...namesOfFlags(u32(head, at), flags)].join(' ') };
  };
  const records = [
    fieldGroup('header', 'Header', head, 0, [
      { name: 'Magic', type: 'u8', count: 4, value: 'DDS' },
      plain('Size'),
      bits('Flags', AT.flags, FLAGS),
      ...['Height', 'Width', 'Pitch or linear size', 'Depth', 'Mip count'].map(plain),
      { name: 'Reserved', type: 'u32', count: 11, mark: 'padding' },
    ]),
    fieldGroup('pixel-format', 'Pixel format', head, AT.pixelFormat, [
      plain('Size'),
      bits('Flags', AT.pixelFlags, PIXEL_FLAGS),
      { name: 'FourCC', type: 'u8', count: 4, value: fourCcOf(head) },
      plain('Bits per pixel'),
      ...['Red', 'Green', 'Blue', 'Alpha'].map((channel, index) => bits(`${channel} mask`, AT.masks + 4 * index)),
    ]),
    fieldGroup('caps', 'Capabilities', head, AT.caps, [
      bits('Caps', AT.caps, CAPS),
      bits('Caps 2', AT.caps2, CAPS2),
      { name: 'Reserved', type: 'u32', count: 3, mark: 'padding' },
    ]),
  ];
  if (paletteBytesOf(head) > 0)
    records.push(
      fieldGroup('palette', 'Palette', head, HEADER_BYTES, [
        { name: 'RGBA entries', type: 'u8', count: paletteBytesOf(head) },
      ]),
    );
  if (!hasDx10Header(head)) return records;
  const format = u32(head, AT.dxgiFormat);
  const dx10 = fieldGroup('dx10', 'DX10 header', head, HEADER_BYTES, [
    { name: 'DXGI format', type: 'u32', value: `${format} (${dxgiName(format) ?? 'unknown'})` },
    plain('Dimension'),
    bits('Flags', AT.miscFlags, MISC_FLAGS),
    ...['Array size', 'Alpha mode'].map(plain),
  ]);
  return [...records, dx10];
}
