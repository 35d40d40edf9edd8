import type { FormatWriter } from '../../asset/format';
import { isBlockFormat, type Texture, type TextureFormat } from '../../asset/texture';
import { dataView } from '../../io/byteSource';
import { canBeSrgb } from '../../texture/codecs';
import { fieldStorage } from '../surfaces/uncompressed';
import { storedBytes, writableFormat } from '../surfaces/writer';
import { DXGI_NAMES } from './dxgiNames';
import {
  AT,
  CAPS,
  CAPS2,
  DX10_HEADER_BYTES,
  FLAGS,
  HEADER_BYTES,
  LINEAR_MARK,
  MISC_FLAGS,
  PIXEL_FLAGS,
  PREMULTIPLIED_MODE,
} from './header';

/** The pixel format's fields from its flags on: flags, FourCC, bits per pixel and the four masks. */
type Classic = number[];

const numberOf = (letters: string): number => dataView(new TextEncoder().encode(letters)).getUint32(0, true);
const fourCc = (letters: string): Classic => [PIXEL_FLAGS.FOURCC, numberOf(letters)];

/** How each format is named, in the DX10 header and in the classic one where that can. */
const NAMES: Partial<Record<TextureFormat, { dxgi: string; classic?: Classic; premultiplied?: Classic }>> = {
  bc1: { dxgi: 'BC1_UNORM', classic: fourCc('DXT1') },
  bc2: { dxgi: 'BC2_UNORM', classic: fourCc('DXT3'), premultiplied: fourCc('DXT2') },
  bc3: { dxgi: 'BC3_UNORM', classic: fourCc('DXT5'), premultiplied: fourCc('DXT4') },
  bc4: { dxgi: 'BC4_UNORM', classic: fourCc('ATI1') },
  bc5: { dxgi: 'BC5_UNORM', classic: fourCc('ATI2') },
  bc6h: { dxgi: 'BC6H_UF16' },
  bc7: { dxgi: 'BC7_UNORM' },
  rgba8: {
    dxgi: 'R8G8B8A8_UNORM',
    classic: [PIXEL_FLAGS.RGB | PIXEL_FLAGS.ALPHAPIXELS, 0, 32, 0xff0000, 0xff00, 0xff, 0xff000000],
  },
  r16: { dxgi: 'R16_UNORM', classic: [PIXEL_FLAGS.LUMINANCE, 0, 16, 0xffff] },
  rgba16f: { dxgi: 'R16G16B16A16_FLOAT', classic: [PIXEL_FLAGS.FOURCC, 113] },
};

const FLAT_DIMENSION = 3;
const ALPHA_CAP = 2;
const ALL_FACES = 0xfc00;

interface DdsOptions {
  /** As the exporters of Direct3D 9 games wrote it: no pitch, no mip count for one level, and no word on the values. */
  isBare?: boolean;
}

export function writeDds(texture: Texture, { isBare }: DdsOptions = {}): Uint8Array {
  const { width, height, surfaces, isCube, linear } = texture;
  const format = writableFormat(texture, 'DDS', Object.keys(NAMES) as TextureFormat[]);
  const names = NAMES[format]!;
  const isPremultiplied = texture.isPremultiplied && !isBare;
  const layers = surfaces.length / (isCube ? 6 : 1);
  const classic = layers > 1 ? undefined : isPremultiplied ? names.premultiplied : names.classic;
  const mips = surfaces.flat().map((mip) => storedBytes(format, mip));
  const start = classic ? HEADER_BYTES : DX10_HEADER_BYTES;
  const file = new Uint8Array(mips.reduce((size, mip) => size + mip.length, start));
  const words = new Uint32Array(file.buffer, 0, start / 4);
  const put = (offset: number, ...values: number[]): void => words.set(values, offset / 4);

  const hasMips = surfaces[0].length > 1;
  const isBlocks = isBlockFormat(texture.pixelFormat);
  const sizeFlag = isBare ? 0 : isBlocks ? FLAGS.LINEARSIZE : FLAGS.PITCH;
  const flags = FLAGS.CAPS | FLAGS.HEIGHT | FLAGS.WIDTH | FLAGS.PIXELFORMAT | (hasMips ? FLAGS.MIPMAPCOUNT : 0);
  put(0, numberOf('DDS '), HEADER_BYTES - 4, flags | sizeFlag, height, width);
  if (!isBare) put(AT.pitch, mips[0].length / (isBlocks ? 1 : height));
  if (hasMips || !isBare) put(AT.mipCount, surfaces[0].length);
  if (linear && !isBare) put(AT.reserved, LINEAR_MARK);
  put(AT.pixelFormat, 32, ...(classic ?? fourCc('DX10')));
  const caps = CAPS.TEXTURE | (hasMips ? CAPS.MIPMAP : 0) | (hasMips || isCube ? CAPS.COMPLEX : 0);
  put(AT.caps, caps | (isBare && !isBlocks ? ALPHA_CAP : 0), isCube ? CAPS2.CUBEMAP | ALL_FACES : 0);
  if (!classic) {
    const dxgi = DXGI_NAMES.indexOf(!linear && canBeSrgb(format) ? `${names.dxgi}_SRGB` : names.dxgi);
    put(
      AT.dxgiFormat,
      dxgi,
      FLAT_DIMENSION,
      isCube ? MISC_FLAGS.TEXTURECUBE : 0,
      layers,
      isPremultiplied ? PREMULTIPLIED_MODE : 0,
    );
  }

  let offset = start;
  for (const mip of mips) {
    file.set(mip, offset);
    offset += mip.length;
  }
  // Reading BGRA swaps red and blue in place, and so does writing it.
  if (classic && format === 'rgba8') fieldStorage('B8G8R8A8').convert!(file.subarray(start));
  return file;
}

export const writer: FormatWriter<Texture> = {
  encodeBytes(texture, { diagnostics }) {
    const { width, height, pixelFormat } = texture;
    if (isBlockFormat(pixelFormat) && (width % 4 !== 0 || height % 4 !== 0)) {
      const cause = `Direct3D 11 refuses a compressed texture of ${width} × ${height}, whose sides are not multiples of 4.`;
      diagnostics.push({ severity: 'warning', message: `${cause} Resize it to whole blocks.` });
    }
    return writeDds(texture);
  },
};
