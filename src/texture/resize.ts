// Shrinks an image with a box filter: each new texel is the mean of exactly the area that it covers.
import type { RgbaImage } from '../asset/texture';
import { blankImage, OPAQUE, packedTexels } from './rgba';

export interface FilterOptions {
  /** The channels are independent data. Otherwise they are sRGB colour, averaged as light and weighted by alpha. */
  linear?: boolean;
  /** Linear data whose red, green and blue are a unit vector. */
  normalMap?: boolean;
}

/** Bytes to 14-bit linear values, and the sum of four such values back to the nearest byte. */
interface Curve {
  toLinear: Uint16Array;
  fromSum: Uint8Array;
}

const FULL = 255 * 64;

function makeCurve(toLight: (fraction: number) => number): Curve {
  const toLinear = Uint16Array.from({ length: 256 }, (_, byte) => Math.round(FULL * toLight(byte / 255)));
  const fromSum = new Uint8Array(4 * FULL + 1).fill(255);
  for (let byte = 0, start = 0; byte < 255; byte++) {
    const end = Math.round(4 * FULL * toLight((byte + 0.5) / 255));
    fromSum.fill(byte, start, end);
    start = end;
  }
  return { toLinear, fromSum };
}

const DATA = makeCurve((value) => value);
const SRGB = makeCurve((value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4));

function unitNormal(x: number, y: number, z: number): number {
  const length = Math.sqrt(x * x + y * y + z * z);
  // Normals that cancel out leave only rounding noise, so they give way to the surface's own normal.
  if (length < FULL / 128) return 0xff8080;
  const scale = 127.5 / length;
  return (x * scale + 128) | ((y * scale + 128) << 8) | ((z * scale + 128) << 16);
}

class Shrinker {
  private readonly from: Int32Array;
  private readonly to: Int32Array;
  private readonly curve: Curve;
  private readonly isColour: boolean;

  constructor(
    private readonly source: RgbaImage,
    private readonly target: RgbaImage,
    private readonly isNormalMap: boolean,
    isLinear: boolean,
  ) {
    this.from = packedTexels(source);
    this.to = packedTexels(target);
    this.isColour = !isLinear && !isNormalMap;
    this.curve = this.isColour ? SRGB : DATA;
  }

  fillRow(y: number): void {
    const { source, target } = this;
    if (source.width === 2 * target.width && source.height === 2 * target.height && !this.isNormalMap) this.halveRow(y);
    else for (let x = 0; x < target.width; x++) this.to[y * target.width + x] = this.meanOfArea(x, y);
  }

  /** The usual case: four texels of equal weight. */
  private halveRow(y: number): void {
    const { from, to } = this;
    const { toLinear, fromSum } = this.curve;
    const { width } = this.target;
    for (let x = 0, above = 4 * y * width, below = above + 2 * width; x < width; x++, above += 2, below += 2) {
      const a = from[above];
      const b = from[above + 1];
      const c = from[below];
      const d = from[below + 1];
      if (((a ^ b) | (a ^ c) | (a ^ d)) & OPAQUE) {
        to[y * width + x] = this.meanOfArea(x, y);
        continue;
      }
      const red = toLinear[a & 255] + toLinear[b & 255] + toLinear[c & 255] + toLinear[d & 255];
      const green =
        toLinear[(a >> 8) & 255] + toLinear[(b >> 8) & 255] + toLinear[(c >> 8) & 255] + toLinear[(d >> 8) & 255];
      const blue =
        toLinear[(a >> 16) & 255] + toLinear[(b >> 16) & 255] + toLinear[(c >> 16) & 255] + toLinear[(d >> 16) & 255];
      to[y * width + x] = fromSum[red] | (fromSum[green] << 8) | (fromSum[blue] << 16) | (a & OPAQUE);
    }
  }

  /** Lengths are in units that make both grids whole: a source texel is `target.width` across, and the reverse. */
  private meanOfArea(x: number, y: number, weighsAlpha = this.isColour): number {
    const { from, source, target } = this;
    const { toLinear, fromSum } = this.curve;
    const firstColumn = Math.floor((x * source.width) / target.width);
    const firstRow = Math.floor((y * source.height) / target.height);
    const firstWidth = Math.min((firstColumn + 1) * target.width - x * source.width, source.width) | 0;
    let height = Math.min((firstRow + 1) * target.height - y * source.height, source.height) | 0;
    let red = 0;
    let green = 0;
    let blue = 0;
    let alpha = 0;
    for (let row = firstRow, restHeight = source.height; restHeight > 0; row++) {
      for (
        let at = row * source.width + firstColumn, width = firstWidth, restWidth = source.width;
        restWidth > 0;
        at++
      ) {
        const texel = from[at];
        const area = width * height;
        const coverage = area * (texel >>> 24);
        const weight = weighsAlpha ? coverage : area;
        red += weight * toLinear[texel & 255];
        green += weight * toLinear[(texel >> 8) & 255];
        blue += weight * toLinear[(texel >> 16) & 255];
        alpha += coverage;
        restWidth -= width;
        width = Math.min(target.width, restWidth);
      }
      restHeight -= height;
      height = Math.min(target.height, restHeight);
    }
    if (weighsAlpha && alpha === 0) return this.meanOfArea(x, y, false);
    const area = source.width * source.height;
    const meanAlpha = (alpha / area + 0.5) << 24;
    if (this.isNormalMap)
      return unitNormal(red / area - FULL / 2, green / area - FULL / 2, blue / area - FULL / 2) | meanAlpha;
    const scale = 4 / (weighsAlpha ? alpha : area);
    return (
      fromSum[(red * scale + 0.5) | 0] |
      (fromSum[(green * scale + 0.5) | 0] << 8) |
      (fromSum[(blue * scale + 0.5) | 0] << 16) |
      meanAlpha
    );
  }
}

/** Neither side may grow. */
export function shrink(image: RgbaImage, width: number, height: number, options: FilterOptions): RgbaImage {
  const result = blankImage(width, height);
  const shrinker = new Shrinker(image, result, options.normalMap ?? false, options.linear ?? false);
  for (let y = 0; y < height; y++) shrinker.fillRow(y);
  return result;
}
