// A packed colour is a texel as an Int32Array sees it: red in the low byte, alpha in the high one.
import type { RgbaImage, Surface, Texture } from '../asset/texture';

export type Rgba = [red: number, green: number, blue: number, alpha: number];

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

/** Writes the packed texels of row `y` to the start of `target`. Rows are asked for in any order. */
type RowReader = (y: number, target: Int32Array) => void;

const ROW_READERS = new WeakMap<RgbaImage, RowReader>();

function makeWhole(this: RgbaImage): Uint8Array {
  const whole = blankImage(this.width, this.height);
  const texels = packedTexels(whole);
  for (let y = 0; y < this.height; y++) readRow(this, y, texels.subarray(y * this.width));
  ROW_READERS.delete(this);
  return Object.defineProperty(this, 'data', { value: whole.data, writable: true }).data;
}

/** An image whose `data` is made on first use. `readRow` does without it, which spares a cook a copy of the image. */
export function imageOfRows(width: number, height: number, reader: RowReader): RgbaImage {
  const data = { get: makeWhole, enumerable: true, configurable: true };
  const image = Object.defineProperty({ width, height }, 'data', data) as RgbaImage;
  ROW_READERS.set(image, reader);
  return image;
}

export function readRow(image: RgbaImage, y: number, target: Int32Array): void {
  const reader = ROW_READERS.get(image);
  if (reader) return reader(y, target);
  const rowBytes = 4 * image.width;
  new Uint8Array(target.buffer, target.byteOffset, rowBytes).set(image.data.subarray(y * rowBytes, (y + 1) * rowBytes));
}

/** A copy of bytes is made a row at a time, when it is read. */
export function changedCopy(surface: Surface, hasBytes: boolean, change: (texels: Surface['data']) => void): Surface {
  const { width, height } = surface;
  if (hasBytes) {
    return imageOfRows(width, height, (y, target) => {
      readRow(surface as RgbaImage, y, target);
      change(new Uint8Array(target.buffer, target.byteOffset, 4 * width));
    });
  }
  const data = surface.data.slice();
  change(data);
  return { width, height, data };
}

/** Each row's samples in turn, valid until the next is asked for. An image of rows stays one. */
export function* readSamples(surface: Surface): Generator<Surface['data']> {
  const { width, height } = surface;
  const reader = ROW_READERS.get(surface as RgbaImage);
  const row = new Int32Array(reader ? width : 0);
  const bytes = new Uint8Array(row.buffer);
  for (let y = 0; y < height; y++) {
    reader?.(y, row);
    yield reader ? bytes : surface.data.subarray(4 * width * y, 4 * width * (y + 1));
  }
}

/** Zeros in the same kind of array. */
export function samplesLike(data: Surface['data'], length: number): Surface['data'] {
  return new (data.constructor as new (length: number) => Surface['data'])(length);
}

/** The sRGB curve, from a stored value to light, both from 0 to 1. */
export function toLight(value: number): number {
  return value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4;
}

export function toSrgb(light: number): number {
  return light <= 0.0031308 ? 12.92 * light : 1.055 * light ** (1 / 2.4) - 0.055;
}

export function withStraightAlpha({ width, height, data: premultiplied }: RgbaImage): RgbaImage {
  const data = new Uint8ClampedArray(premultiplied);
  for (let at = 0; at < data.length; at++) if (at % 4 < 3 && data[at | 3] > 0) data[at] *= 255 / data[at | 3];
  return { width, height, data: new Uint8Array(data.buffer) };
}

export function textureOfImage(image: RgbaImage): Texture {
  const layout = { pixelFormat: 'rgba8', storedAs: 'RGBA8', channels: 'rgba', maxValue: 255, linear: false } as const;
  return { kind: 'texture', width: image.width, height: image.height, ...layout, surfaces: [[image]] };
}
