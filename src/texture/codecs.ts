// The formats that a texture is stored in. Everything that depends on one of them reads this table.
import type { BlockFormat, Texture } from '../asset/texture';
import { unpackBc7 } from './blocks/bc7';
import { unpackEtc2Rgb, unpackEtc2Rgba } from './blocks/etc2';
import type { Unpack } from './blocks/part';
import { unpackBc1, unpackBc2, unpackBc3, unpackBc4, unpackBc5 } from './blocks/s3tc';
import type { EncoderName } from './kernels/kernels';

export type TextureFormat = BlockFormat | 'rgba8';

interface Codec extends Pick<Texture, 'channels' | 'maxValue'> {
  /** In texels: 4, or 1 where each texel is stored as it is. */
  blockSide: number;
  blockBytes: number;
  decode?: Unpack;
  /** The kernel that encodes a row of blocks. */
  encode?: EncoderName;
}

function blocks(
  blockBytes: number,
  channels: Codec['channels'],
  decode: Unpack,
  encode?: EncoderName,
): Required<Pick<Codec, 'decode'>> & Codec {
  return { blockSide: 4, blockBytes, channels, maxValue: 255, decode, encode };
}

export const CODECS = {
  rgba8: { blockSide: 1, blockBytes: 4, channels: 'rgba', maxValue: 255 },
  // Other programs use BC1's transparent entry, but we never write it.
  bc1: blocks(8, 'rgb', unpackBc1, 'encodeBc1'),
  bc2: blocks(16, 'rgba', unpackBc2),
  bc3: blocks(16, 'rgba', unpackBc3, 'encodeBc3'),
  bc4: blocks(8, 'l', unpackBc4),
  bc5: blocks(16, 'rg', unpackBc5),
  bc7: blocks(16, 'rgba', unpackBc7),
  'etc2-rgb8': blocks(8, 'rgb', unpackEtc2Rgb, 'encodeEtc2Rgb'),
  'etc2-rgba8': blocks(16, 'rgba', unpackEtc2Rgba, 'encodeEtc2Rgba'),
} as const satisfies Record<TextureFormat, Codec>;

/** "BC1", "ETC2 RGB8". */
export function formatLabel(format: TextureFormat): string {
  return format.toUpperCase().replace('-', ' ');
}
