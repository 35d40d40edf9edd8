import {
  decodedFormat,
  isBlockFormat,
  isFloatFormat,
  type RgbaImage,
  type Surface,
  type Texture,
} from '../asset/texture';
import { decodeBlocks, decodeFloatBlocks } from './blocks/decode';
import { shrink } from './mips';

/** A surface with four values for each pixel, as `decodedFormat` names them. One that has those is not copied. */
export function decodeSurface({ surfaces, pixelFormat }: Texture, face = 0, mip = 0): Surface {
  if (!isBlockFormat(pixelFormat)) return surfaces[face][mip];
  const { width, height, data } = surfaces[face][mip];
  return (isFloatFormat(pixelFormat) ? decodeFloatBlocks : decodeBlocks)(
    pixelFormat,
    data as Uint8Array,
    width,
    height,
  );
}

export function decodedTexture(texture: Texture): Texture {
  const surfaces = texture.surfaces.map((mips, face) => mips.map((_, mip) => decodeSurface(texture, face, mip)));
  return { ...texture, pixelFormat: decodedFormat(texture.pixelFormat), surfaces };
}

/** Scales values from 0..`from` to whole numbers of 0..`to` and clamps them, with no change of gamma. */
export function rescale({ width, height, data }: Surface, from: number, to: number): Surface {
  const Samples = to > 255 ? Uint16Array : Uint8Array;
  const scaled = new Samples(data.length);
  const scale = (value: number): number => Math.max(0, Math.min(to, (value * to) / from + 0.5));
  if (data instanceof Float32Array) {
    for (let at = 0; at < data.length; at++) scaled[at] = scale(data[at]);
  } else {
    const table = new Samples(1 << (8 * data.BYTES_PER_ELEMENT)).fill(to);
    for (let value = 0; value < from; value++) table[value] = scale(value);
    for (let at = 0; at < data.length; at++) scaled[at] = table[data[at]];
  }
  return { width, height, data: scaled };
}

/** A surface as 8-bit RGBA. One that is that already is given as it is, not copied. */
export function toRgba8(texture: Texture, face = 0, mip = 0): RgbaImage {
  const { pixelFormat, maxValue } = texture;
  const surface = decodeSurface(texture, face, mip);
  return (
    decodedFormat(pixelFormat) === 'rgba8' && maxValue === 255 ? surface : rescale(surface, maxValue, 255)
  ) as RgbaImage;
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
