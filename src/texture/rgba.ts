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

/** Writes row `y` to the start of `target`, in which a packed texel takes one word. Rows are asked for in any order. */
type RowReader = (y: number, target: Int32Array) => void;

type Samples = Surface['data'];
type SampleArray = (new (length: number) => Samples) & { BYTES_PER_ELEMENT: number };

const ROW_SOURCES = new WeakMap<Surface, { reader: RowReader; kind: SampleArray }>();

/** The kind of array that holds a surface's samples. An image of rows stays one. */
export function sampleArrayOf(surface: Surface): SampleArray {
  return ROW_SOURCES.get(surface)?.kind ?? (surface.data.constructor as SampleArray);
}

function makeWhole(this: Surface): Samples {
  const { reader, kind } = ROW_SOURCES.get(this)!;
  const value = new kind(4 * this.width * this.height);
  const words = new Int32Array(value.buffer);
  for (let y = 0; y < this.height; y++) reader(y, words.subarray(y * this.width * kind.BYTES_PER_ELEMENT));
  ROW_SOURCES.delete(this);
  return Object.defineProperty(this, 'data', { value, writable: true }).data;
}

/** An image whose `data` is made on first use. Reading it by rows does without that, which spares a cook a copy. */
export function imageOfRows(width: number, height: number, reader: RowReader, kind: SampleArray): Surface {
  const data = { get: makeWhole, enumerable: true, configurable: true };
  const image = Object.defineProperty({ width, height }, 'data', data) as Surface;
  ROW_SOURCES.set(image, { reader, kind });
  return image;
}

export function readRow(surface: Surface, y: number, target: Int32Array): void {
  const source = ROW_SOURCES.get(surface);
  if (source) return source.reader(y, target);
  const { buffer, byteOffset, BYTES_PER_ELEMENT } = surface.data;
  const length = 4 * surface.width * BYTES_PER_ELEMENT;
  new Uint8Array(target.buffer, target.byteOffset, length).set(new Uint8Array(buffer, byteOffset + y * length, length));
}

/** Gives any row's samples, valid until the next is asked for. */
export function sampleRows(surface: Surface): (y: number) => Samples {
  const length = 4 * surface.width;
  if (!ROW_SOURCES.has(surface)) return (y) => surface.data.subarray(length * y, length * (y + 1));
  const row = new (sampleArrayOf(surface))(length);
  const words = new Int32Array(row.buffer);
  return (y) => {
    readRow(surface, y, words);
    return row;
  };
}

/** The same for each row in turn. */
export function* readSamples(surface: Surface): Generator<Samples> {
  const rowAt = sampleRows(surface);
  for (let y = 0; y < surface.height; y++) yield rowAt(y);
}

/** A copy that is made a row at a time, when it is read. */
export function changedCopy(surface: Surface, change: (texels: Samples) => void): Surface {
  const kind = sampleArrayOf(surface);
  const row = new kind(4 * surface.width);
  const words = new Int32Array(row.buffer);
  const reader: RowReader = (y, target) => {
    readRow(surface, y, words);
    change(row);
    target.set(words);
  };
  return imageOfRows(surface.width, surface.height, reader, kind);
}

/** Zeros in the same kind of array. */
export function samplesLike(data: Samples, length: number): Samples {
  return new (data.constructor as SampleArray)(length);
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
