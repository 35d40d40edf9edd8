import { isBlockFormat, type RgbaImage, type Texture } from '../asset/texture';
import { decodeBlocks } from './blocks/decode';
import { shrink } from './mips';
import { blankImage, clampByte } from './rgba';

/**
 * A surface as 8-bit RGBA. Values are scaled from 0..maxValue and clamped, with no change of gamma. A surface that is
 * 8-bit RGBA already is given as it is, not copied.
 */
export function toRgba8({ surfaces, pixelFormat, maxValue }: Texture, face = 0, mip = 0): RgbaImage {
  if (pixelFormat === 'rgba8' && maxValue === 255) return surfaces[face][mip] as RgbaImage;
  const { width, height, data } = surfaces[face][mip];
  if (isBlockFormat(pixelFormat)) return decodeBlocks(pixelFormat, data as Uint8Array, width, height);
  const image = blankImage(width, height);
  const bytes = image.data;
  const toByte = (value: number): number => clampByte((value * 255) / maxValue + 0.5);
  if (data instanceof Float32Array) {
    for (let at = 0; at < bytes.length; at++) bytes[at] = toByte(data[at]);
  } else {
    const table = new Uint8Array(1 << (8 * data.BYTES_PER_ELEMENT)).fill(255);
    for (let value = 0; value < maxValue; value++) table[value] = toByte(value);
    for (let at = 0; at < bytes.length; at++) bytes[at] = table[data[at]];
  }
  return image;
}

/** The first face, shrunk until neither side is above `side`. A smaller texture keeps its size. */
export function fitWithin(texture: Texture, side: number): RgbaImage {
  const scale = Math.min(1, side / Math.max(texture.width, texture.height));
  const width = Math.max(1, Math.round(texture.width * scale));
  const height = Math.max(1, Math.round(texture.height * scale));
  const mip =
    scale === 1 ? 0 : texture.surfaces[0].findLastIndex((level) => level.width >= width && level.height >= height);
  const image = toRgba8(texture, 0, mip);
  return image.width === width && image.height === height ? image : shrink(image, width, height, texture);
}
