import { roundUp } from '../../asset/numbers';
import type { FormatWriter } from '../../asset/format';
import type { Texture, TextureFormat } from '../../asset/texture';
import { canBeSrgb, CODECS, storedFormatOf } from '../../texture/codecs';
import { storedBytes } from '../surfaces/writer';
import { LEVELS_OFFSET } from './header';
import { VK_FORMATS } from './vkFormats';

const MAGIC = '\xabKTX 20\xbb\r\n\x1a\n';
const ALPHA = 15;

/**
 * Vulkan's name, where * is UNORM or SRGB. Then what the Khronos data format descriptor says: the colour model, and the
 * channel of each equal part of a texel or block.
 */
const DESCRIPTIONS: Record<TextureFormat, [name: string, model: number, channels: number[]]> = {
  bc1: ['BC1_RGB_*_BLOCK', 128, [0]],
  bc2: ['BC2_*_BLOCK', 129, [ALPHA, 0]],
  bc3: ['BC3_*_BLOCK', 130, [ALPHA, 0]],
  bc4: ['BC4_*_BLOCK', 131, [0]],
  bc5: ['BC5_*_BLOCK', 132, [0, 1]],
  bc6h: ['BC6H_UFLOAT_BLOCK', 133, [0]],
  bc7: ['BC7_*_BLOCK', 134, [0]],
  'etc2-rgb8': ['ETC2_R8G8B8_*_BLOCK', 161, [2]],
  'etc2-rgba8': ['ETC2_R8G8B8A8_*_BLOCK', 161, [ALPHA, 2]],
  rgba8: ['R8G8B8A8_*', 1, [0, 1, 2, ALPHA]],
  r16: ['R16_*', 1, [0]],
  rgba16f: ['R16G16B16A16_SFLOAT', 1, [0, 1, 2, ALPHA]],
};

const QUALIFIERS = { LINEAR: 0x10, SIGNED: 0x40, FLOAT: 0x80 };
const [ONE_AS_FLOAT, MINUS_ONE_AS_FLOAT] = [0x3f800000, 0xbf800000];
const [VERSION, BT709_PRIMARIES] = [2, 1];
const WRITER_KEY = 'KTXwriter\0Helio Assets\0';

function descriptorWords(format: TextureFormat, isSrgb: boolean, isPremultiplied: boolean): number[] {
  const [, model, channels] = DESCRIPTIONS[format];
  const { blockSide, blockBytes, maxValue } = CODECS[format];
  const bits = (8 * blockBytes) / channels.length;
  const isSigned = format === 'rgba16f';
  const kind = (maxValue === 1 ? QUALIFIERS.FLOAT : 0) | (isSigned ? QUALIFIERS.SIGNED : 0);
  const range = [
    isSigned ? MINUS_ONE_AS_FLOAT : 0,
    maxValue === 1 ? ONE_AS_FLOAT : blockSide > 1 ? 0xffffffff : maxValue,
  ];
  const samples = channels.flatMap((channel, part) => {
    const type = channel | kind | (isSrgb && channel === ALPHA ? QUALIFIERS.LINEAR : 0);
    return [(part * bits) | ((bits - 1) << 16) | (type << 24), 0, ...range];
  });
  const size = 24 + 4 * samples.length;
  const colour = model | (BT709_PRIMARIES << 8) | ((isSrgb ? 2 : 1) << 16) | (Number(isPremultiplied) << 24);
  return [4 + size, 0, VERSION | (size << 16), colour, 0x101 * (blockSide - 1), blockBytes, 0, ...samples];
}

const u64 = (value: number): number[] => [value % 2 ** 32, Math.floor(value / 2 ** 32)];

function encodeBytes(texture: Texture): Uint8Array {
  const { width, height, surfaces, isCube, linear, isPremultiplied = false } = texture;
  const format = storedFormatOf(texture);
  const { blockBytes, blockSide } = CODECS[format];
  const [name, , channels] = DESCRIPTIONS[format];
  const isSrgb = !linear && canBeSrgb(format);
  const levels = surfaces[0].map((_, mip) => surfaces.map((mips) => storedBytes(format, mips[mip])));
  const descriptor = descriptorWords(format, isSrgb, isPremultiplied);
  const descriptorOffset = LEVELS_OFFSET + 24 * levels.length;
  const keysOffset = descriptorOffset + 4 * descriptor.length;
  const keysSize = 4 + roundUp(WRITER_KEY.length, 4);

  // The smallest mip comes first.
  let end = keysOffset + keysSize;
  const places = levels
    .toReversed()
    .map((faces) => {
      const place = { offset: roundUp(end, Math.max(4, blockBytes)), size: faces.length * faces[0].length };
      end = place.offset + place.size;
      return place;
    })
    .reverse();

  const file = new Uint8Array(end);
  const faceCount = isCube ? 6 : 1;
  const layerCount = surfaces.length > faceCount ? surfaces.length / faceCount : 0;
  const vkFormat = VK_FORMATS.indexOf(name.replace('*', isSrgb ? 'SRGB' : 'UNORM'));
  const typeSize = blockSide > 1 ? 1 : blockBytes / channels.length;
  file.set(Buffer.from(MAGIC, 'latin1'));
  new Uint32Array(file.buffer, MAGIC.length, (keysOffset + 4 - MAGIC.length) / 4).set([
    ...[vkFormat, typeSize, width, height, 0, layerCount, faceCount, levels.length, 0],
    ...[descriptorOffset, 4 * descriptor.length, keysOffset, keysSize, ...u64(0), ...u64(0)],
    ...places.flatMap(({ offset, size }) => [offset, size, size].flatMap(u64)),
    ...descriptor,
    WRITER_KEY.length,
  ]);
  file.set(Buffer.from(WRITER_KEY), keysOffset + 4);
  for (const [mip, faces] of levels.entries())
    for (const [face, bytes] of faces.entries()) file.set(bytes, places[mip].offset + face * bytes.length);
  return file;
}

export const writer: FormatWriter<Texture> = { encodeBytes };
