import { PNG, type PackerOptions } from 'pngjs';
import type { FormatWriter } from '../../asset/format';
import type { RgbaImage, Surface, Texture } from '../../asset/texture';

/** One good filter for each kind of image, rather than trying all five on each row. */
const [SUB_FILTER, PAETH_FILTER] = [1, 4];
const GREY = { colorType: 0, inputColorType: 0, inputHasAlpha: false, filterType: SUB_FILTER } as const;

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

export const writer: FormatWriter<Texture> = { encodeBytes: ({ surfaces }) => encodePng(surfaces[0][0] as RgbaImage) };
