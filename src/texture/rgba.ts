// A packed colour is a texel as an Int32Array sees it: red in the low byte, alpha in the high one.
import type { RgbaImage } from '../asset/texture';

export type Rgba = [red: number, green: number, blue: number, alpha: number];

/** An image whose packed texels are made a row at a time, which spares a large one a copy of itself in memory. */
export interface ImageRows {
  width: number;
  height: number;
  readRow(y: number, target: Int32Array): void;
}

export type AnyImage = RgbaImage | ImageRows;

export const OPAQUE = 0xff << 24;

export function unpackRgba(colour: number): Rgba {
  return [colour & 255, (colour >> 8) & 255, (colour >> 16) & 255, colour >>> 24];
}

export function clampByte(value: number): number {
  return value < 0 ? 0 : value > 255 ? 255 : value;
}

/** Widens a value of 4 to 8 bits to a byte by repeating its top bits, as every block format does. */
export function widen(value: number, bits: number): number {
  return (value << (8 - bits)) | (value >> (2 * bits - 8));
}

export function blankImage(width: number, height: number): RgbaImage {
  return { width, height, data: new Uint8Array(width * height * 4) };
}

/** A view of the image's texels, or a copy of them where the bytes are not aligned. */
export function packedTexels({ data }: RgbaImage): Int32Array {
  const aligned = data.byteOffset % 4 === 0 ? data : new Uint8Array(data);
  return new Int32Array(aligned.buffer, aligned.byteOffset, aligned.length / 4);
}

export function wholeImage(image: AnyImage): RgbaImage {
  if (!('readRow' in image)) return image;
  const whole = blankImage(image.width, image.height);
  const texels = packedTexels(whole);
  for (let y = 0; y < image.height; y++) image.readRow(y, texels.subarray(y * image.width));
  return whole;
}

export function usesAlpha(image: RgbaImage): boolean {
  const texels = packedTexels(image);
  for (let at = 0; at < texels.length; at++) if ((texels[at] & OPAQUE) !== OPAQUE) return true;
  return false;
}
