import type { Rect } from '../../asset/links';
import { decodedFormat, isBlockFormat, type RgbaImage, type Surface, type Texture } from '../../asset/texture';
import { levelSize, type Size } from './messages';
import { blocksAlong } from '../../texture/blocks/decode';
import { CODECS } from '../../texture/codecs';
import { normalise } from '../../texture/normals';
import { decodeSurface, toRgba8 } from '../../texture/pixels';
import { samplesLike } from '../../texture/rgba';
import { shrink } from '../../texture/mips';

/** For 16-bit and float values, which must stay as deep as they are for the exposure control. */
function halveDeep({ width, height, data }: Surface, size: Size): Surface {
  const half = samplesLike(data, size.width * size.height * 4);
  const right = width > 1 ? 4 : 0;
  const below = height > 1 ? width * 4 : 0;
  const rounding = data instanceof Float32Array ? 0 : 0.5;
  for (let y = 0, to = 0; y < size.height; y++) {
    for (let x = 0; x < size.width; x++) {
      for (let at = (2 * y * width + 2 * x) * 4, end = at + 4; at < end; at++) {
        // A NaN would spread to ever more of the picture.
        const sum =
          (data[at] || 0) + (data[at + right] || 0) + (data[at + below] || 0) + (data[at + below + right] || 0);
        half[to++] = sum / 4 + rounding;
      }
    }
  }
  return { ...size, data: half };
}

/** One face and mip of a texture, and the halved copies that show it small. */
export class Plane {
  private half?: Plane;

  constructor(
    readonly format: Omit<Texture, 'surfaces'>,
    readonly surface: Surface,
  ) {}

  rgba8(): RgbaImage {
    return toRgba8({ ...this.format, surfaces: [[this.surface]] });
  }

  /** With four values for each pixel. Blocks are decoded anew each time, so that a hidden tab holds little. */
  decoded(): Plane {
    const { format } = this;
    if (!isBlockFormat(format.pixelFormat)) return this;
    const surface = decodeSurface({ ...format, surfaces: [[this.surface]] });
    if (format.isNormalMap && format.channels === 'rg') {
      // Only z is taken, since the readout and the figures need x and y as they are stored.
      const unit = surface.data.slice();
      normalise(unit, format.maxValue, true);
      for (let at = 2; at < unit.length; at += 4) surface.data[at] = unit[at];
    }
    return new Plane({ ...format, pixelFormat: decodedFormat(format.pixelFormat) }, surface);
  }

  level(level: number): Plane {
    if (level === 0) return this;
    if (!this.half) {
      const { format, surface } = this.decoded();
      const size = levelSize(surface, 1);
      const isBytes = format.pixelFormat === 'rgba8';
      this.half = new Plane(
        format,
        isBytes ? shrink(surface as RgbaImage, size.width, size.height, format) : halveDeep(surface, size),
      );
    }
    return this.half.level(level - 1);
  }

  /** Blocks stay compressed, so for them `rect` must start on a block. */
  crop(rect: Rect): Plane {
    const { pixelFormat } = this.format;
    const { data, width } = this.surface;
    const [cellsAlong, cellLength] = isBlockFormat(pixelFormat)
      ? [blocksAlong, CODECS[pixelFormat].blockBytes]
      : [(side: number): number => side, 4];
    const rowLength = cellsAlong(rect.width) * cellLength;
    const part = samplesLike(data, rowLength * cellsAlong(rect.height));
    for (let row = 0; row < cellsAlong(rect.height); row++) {
      const start = ((cellsAlong(rect.y) + row) * cellsAlong(width) + cellsAlong(rect.x)) * cellLength;
      part.set(data.subarray(start, start + rowLength), row * rowLength);
    }
    return new Plane(this.format, { width: rect.width, height: rect.height, data: part });
  }

  /** The decoded pixels that lie in `rect` when the plane is stretched to `size`. `rect` starts on a block. */
  stretched(size: Size, rect: Rect = { x: 0, y: 0, width: size.width, height: size.height }): Plane {
    const { width, height } = this.surface;
    if (width === size.width && height === size.height) {
      return (rect.width === width && rect.height === height ? this : this.crop(rect)).decoded();
    }
    const columnOf = (x: number): number => Math.floor(((rect.x + x + 0.5) * width) / size.width);
    const rowOf = (y: number): number => Math.floor(((rect.y + y + 0.5) * height) / size.height);
    const [left, top] = [columnOf(0) & ~3, rowOf(0) & ~3];
    const covered = {
      x: left,
      y: top,
      width: columnOf(rect.width - 1) + 1 - left,
      height: rowOf(rect.height - 1) + 1 - top,
    };
    const { format, surface } = this.crop(covered).decoded();
    const data = samplesLike(surface.data, rect.width * rect.height * 4);
    for (let y = 0, to = 0; y < rect.height; y++) {
      for (let x = 0; x < rect.width; x++) {
        const from = ((rowOf(y) - top) * surface.width + columnOf(x) - left) * 4;
        for (let channel = 0; channel < 4; channel++) data[to++] = surface.data[from + channel];
      }
    }
    return new Plane(format, { width: rect.width, height: rect.height, data });
  }
}

const planesOfTexture = new WeakMap<Texture, Plane[][]>();

/** By face and mip. Their halved copies outlast a change of reference, and are shared by editors of one file. */
export function planesOf(texture: Texture): Plane[][] {
  const planes =
    planesOfTexture.get(texture) ?? texture.surfaces.map((mips) => mips.map((mip) => new Plane(texture, mip)));
  planesOfTexture.set(texture, planes);
  return planes;
}

/** Four values for each pixel in `rect` of the plane, stretched to `size`. A bad sample is as written, not clamped. */
export function storedValues(plane: Plane, size: Size, rect: Rect): Float64Array {
  const values = new Float64Array(plane.stretched(size, rect).surface.data);
  const { badSamples, width, height, channels, isInkBitmap } = plane.format;
  const isWholeSize = (sides: Size): boolean => sides.width === width && sides.height === height;
  if (!badSamples || isInkBitmap || ![size, plane.surface].every(isWholeSize)) return values;
  const depth = channels.length;
  const sampleOfChannel = depth < 3 ? [0, 0, 0, 1] : [0, 1, 2, 3];
  for (let y = rect.y, to = 0; y < rect.y + rect.height; y++) {
    const row = badSamples.written.get(y);
    for (let x = rect.x; x < rect.x + rect.width; x++, to += 4) {
      sampleOfChannel.forEach((sample, channel) => {
        if (row && badSamples.mask[y * width + x] & (1 << channel)) values[to + channel] = row[x * depth + sample];
      });
    }
  }
  return values;
}
