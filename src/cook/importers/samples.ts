// What some rows of an image tell of its use.
import { decodedFormat, isFloatFormat, type RgbaImage, type Texture } from '../../asset/texture';
import { decodeSurface, rescale } from '../../texture/pixels';
import { packedTexels, sampleArrayOf, sampleRows } from '../../texture/rgba';

const MAX_ROWS = 48;
const MAX_COLUMNS = 96;
/** In levels of 255. A JPEG leaves this much tint in a grey picture. */
const GREY_TINT = 6;

/** Shares are from 0 to 1. */
export interface Samples {
  isFloat: boolean;
  isGrey: boolean;
  /** Of red, green and blue, from -1 to 1. */
  mean: number[];
  /** The shares of texels that, read as vectors, are of unit length and point out of the surface. */
  unitLength: number;
  outward: number;
  /** The share whose red and green could be the x and y of a unit vector. */
  withinCircle: number;
  /** The share that is visible, and whose blue is nearly off or nearly full. */
  extremeBlue: number;
  clear: number;
  solid: number;
  /** How often alpha crosses the middle along a row. */
  edgesInRow: number;
  /** The share of clear texels whose colour differs from that of the clear one before. */
  hiddenDetail: number;
}

/** Evenly spread rows of the first surface, in 8 bits. */
function someRowsOf(texture: Texture): RgbaImage {
  const surface = decodeSurface(texture);
  const [width, height] = [surface.width, Math.min(surface.height, MAX_ROWS, 8 + (surface.height >> 3))];
  const rows = Array.from({ length: height }, (_, index) => Math.floor(((index + 0.5) * surface.height) / height));
  const data = new (sampleArrayOf(surface))(4 * width * height);
  const rowAt = sampleRows(surface);
  rows.forEach((y, index) => data.set(rowAt(y), 4 * width * index));
  const hasBytes = decodedFormat(texture.pixelFormat) === 'rgba8' && texture.maxValue === 255;
  return (hasBytes ? { width, height, data } : rescale({ width, height, data }, texture.maxValue, 255)) as RgbaImage;
}

class Sums {
  x = 0;
  y = 0;
  z = 0;
  tint = 0;
  unit = 0;
  outward = 0;
  circle = 0;
  extreme = 0;
  clear = 0;
  solid = 0;
  edges = 0;
  detail = 0;

  /** With no branches: V8 would compile it anew for the first picture that took each. */
  add(texel: number, before: number): void {
    const red = texel & 255;
    const green = (texel >> 8) & 255;
    const blue = (texel >> 16) & 255;
    const alpha = texel >>> 24;
    const x = red / 127.5 - 1;
    const y = green / 127.5 - 1;
    const z = blue / 127.5 - 1;
    const clear = +(alpha < 8);
    this.x += x;
    this.y += y;
    this.z += z;
    this.tint += Math.max(red, green, blue) - Math.min(red, green, blue);
    this.unit += +(Math.abs(x * x + y * y + z * z - 1) < 0.2);
    this.outward += +(z > -0.05);
    this.circle += +(x * x + y * y < 1.05);
    this.extreme += +(Math.abs(z) > 0.85) & ~clear;
    this.solid += +(alpha > 247);
    this.clear += clear;
    this.detail += clear & +(before >>> 24 < 8) & +(((texel ^ before) & 0xffffff) !== 0);
    this.edges += (texel ^ before) >>> 31;
  }

  addRow(row: Int32Array, step: number): void {
    for (let at = 0, before = row[0]; at < row.length; before = row[at], at += step) this.add(row[at], before);
  }
}

export function sampleOf(texture: Texture): Samples {
  const image = someRowsOf(texture);
  const { width, height: rows } = image;
  // An odd step does not keep to one phase of a pattern.
  const step = Math.floor(width / MAX_COLUMNS) | 1;
  const sums = new Sums();
  for (let y = 0; y < rows; y++) sums.addRow(packedTexels(image).subarray(y * width, (y + 1) * width), step);
  const count = rows * Math.ceil(width / step);
  return {
    isFloat: isFloatFormat(texture.pixelFormat),
    isGrey: sums.tint / count < GREY_TINT,
    mean: [sums.x / count, sums.y / count, sums.z / count],
    unitLength: sums.unit / count,
    outward: sums.outward / count,
    withinCircle: sums.circle / count,
    extremeBlue: sums.extreme / count,
    clear: sums.clear / count,
    solid: sums.solid / count,
    edgesInRow: sums.edges / rows,
    hiddenDetail: sums.detail / Math.max(1, sums.clear),
  };
}
