import type { RgbaImage, Texture } from '../../src/asset/texture';
import { writeDds } from '../../src/formats/dds/writer';
import { encodeTexture } from '../../src/texture/encode';

/** DXT1, or DXT5 where alpha is used, with mips. */
export function ddsBytes(image: RgbaImage): Uint8Array {
  const { width, height } = image;
  const values = { pixelFormat: 'rgba8', storedAs: '', channels: 'rgba', maxValue: 255, linear: false } as const;
  const source: Texture = { kind: 'texture', width, height, ...values, surfaces: [[image]] };
  return writeDds(encodeTexture(source, { format: ['bc1', 'bc3'] }).texture);
}
