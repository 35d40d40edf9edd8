import { crc32, deflateSync } from 'node:zlib';
import { PNG, type PackerOptions } from 'pngjs';
import { type EncodeContext, type FormatWriter, startsWith } from '../../asset/format';
import type { RgbaImage, Surface, Texture } from '../../asset/texture';

/** One good filter for each kind of image, rather than trying all five on each row. */
const [SUB_FILTER, PAETH_FILTER] = [1, 4];
const GREY = { colorType: 0, inputColorType: 0, inputHasAlpha: false, filterType: SUB_FILTER } as const;
const HEADER_END = 33;

function encode({ width, height, data }: Surface, options: PackerOptions): Uint8Array {
  const image = { width, height, data: Buffer.from(data.buffer, data.byteOffset, data.byteLength) } as PNG;
  return new Uint8Array(PNG.sync.write(image, options));
}

export function encodePng(image: RgbaImage): Uint8Array {
  return encode(image, { filterType: PAETH_FILTER });
}

/** `data` has one sample of 8 or 16 bits for each pixel, and fills its buffer. */
export function encodeGreyPng(image: Surface): Uint8Array {
  return encode(image, { ...GREY, bitDepth: image.data instanceof Uint16Array ? 16 : 8 });
}

function chunkBytes(type: string, payload: Uint8Array): Buffer {
  const chunk = Buffer.concat([Buffer.from(`size${type}`), payload], payload.length + 12);
  chunk.writeUInt32BE(payload.length);
  chunk.writeUInt32BE(crc32(chunk.subarray(4, -4)), chunk.length - 4);
  return chunk;
}

/** A profile goes along with the stored values, which is right whether they are colour or data. */
function encodeBytes(texture: Texture, { diagnostics }: EncodeContext): Uint8Array {
  const { profile } = texture;
  // The file is RGBA, which a profile for grey does not fit.
  const isKept = profile && startsWith(profile.bytes, 'RGB ', 16);
  const file = encodePng(texture.surfaces[0][0] as RgbaImage);
  if (profile && !isKept)
    diagnostics.push({ severity: 'info', message: 'The profile of this grey picture is left out.' });
  if (!isKept) return file;
  const chunk = chunkBytes('iCCP', Buffer.concat([Buffer.from('Profile\0\0'), deflateSync(profile.bytes)]));
  return new Uint8Array(Buffer.concat([file.subarray(0, HEADER_END), chunk, file.subarray(HEADER_END)]));
}

export const writer: FormatWriter<Texture> = { encodeBytes };
