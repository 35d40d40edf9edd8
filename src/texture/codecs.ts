// The formats that a texture is stored in. Everything that depends on one of them reads this table.
import type { BlockFormat, PixelFormat, Texture, TextureFormat } from '../asset/texture';
import { unpackBc6h, unpackSignedBc6h } from './blocks/bc6h';
import { unpackBc7 } from './blocks/bc7';
import { unpackEtc2Rgb, unpackEtc2Rgba } from './blocks/etc2';
import type { Unpack } from './blocks/part';
import { unpackBc1, unpackBc2, unpackBc3, unpackBc4, unpackBc5 } from './blocks/s3tc';

export type EncoderName = `encode${'Bc1' | 'Bc2' | 'Bc3' | 'Bc4' | 'Bc5' | 'Bc6h' | 'Bc7' | 'Etc2Rgb' | 'Etc2Rgba'}`;

interface Codec extends Pick<Texture, 'channels' | 'maxValue'> {
  /** In texels: 4, or 1 where each texel is stored as it is. */
  blockSide: number;
  blockBytes: number;
}

interface BlockCodec extends Codec {
  decode: Unpack;
  /** The kernel that encodes a row of blocks. */
  encode?: EncoderName;
}

function blocks(blockBytes: number, channels: Codec['channels'], decode: Unpack, encode?: EncoderName): BlockCodec {
  return { blockSide: 4, blockBytes, channels, maxValue: 255, decode, encode };
}

export const CODECS: Record<BlockFormat, BlockCodec> & Record<TextureFormat, Codec> = {
  // Other programs use BC1's transparent entry, but we never write it.
  bc1: blocks(8, 'rgb', unpackBc1, 'encodeBc1'),
  bc2: blocks(16, 'rgba', unpackBc2, 'encodeBc2'),
  bc3: blocks(16, 'rgba', unpackBc3, 'encodeBc3'),
  bc4: blocks(8, 'l', unpackBc4, 'encodeBc4'),
  bc5: blocks(16, 'rg', unpackBc5, 'encodeBc5'),
  bc6h: { ...blocks(16, 'rgb', unpackBc6h, 'encodeBc6h'), maxValue: 1 },
  'bc6h-signed': { ...blocks(16, 'rgb', unpackSignedBc6h), maxValue: 1 },
  bc7: blocks(16, 'rgba', unpackBc7, 'encodeBc7'),
  'etc2-rgb8': blocks(8, 'rgb', unpackEtc2Rgb, 'encodeEtc2Rgb'),
  'etc2-rgba8': blocks(16, 'rgba', unpackEtc2Rgba, 'encodeEtc2Rgba'),
  rgba8: { blockSide: 1, blockBytes: 4, channels: 'rgba', maxValue: 255 },
  r16: { blockSide: 1, blockBytes: 2, channels: 'l', maxValue: 65_535 },
  rgba16f: { blockSide: 1, blockBytes: 8, channels: 'rgba', maxValue: 1 },
};

/** How a format's texels lie in memory, where uncompressed ones always have four channels and no half floats. */
export function pixelFormatOf(format: TextureFormat): PixelFormat {
  return format === 'r16' ? 'rgba16' : format === 'rgba16f' ? 'rgba32f' : format;
}

/** The reverse, for a texture that `encodeTexture` made. */
export function storedFormatOf({ pixelFormat }: Texture): TextureFormat {
  if (pixelFormat === 'bc6h-signed') throw new Error('Signed BC6H is never written.');
  return pixelFormat === 'rgba16' ? 'r16' : pixelFormat === 'rgba32f' ? 'rgba16f' : pixelFormat;
}

/** GPUs apply the sRGB curve only to formats with three or four bytes a texel. The others hold linear values. */
export function canBeSrgb(format: BlockFormat | TextureFormat): boolean {
  return CODECS[format].maxValue === 255 && CODECS[format].channels.startsWith('rgb');
}

/** "BC1", "ETC2 RGB8". */
export function formatLabel(format: BlockFormat | TextureFormat): string {
  return format.toUpperCase().replace('-', ' ');
}
