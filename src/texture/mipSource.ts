// The uncompressed mips that a texture is encoded from: resized, filtered for their role, and with the options applied.
import { fullMipCount, mipSide, type RgbaImage, type Size, type Surface, type TextureFormat } from '../asset/texture';
import { canBeSrgb, CODECS } from './codecs';
import { coverageOf, withCoverage } from './coverage';
import type { Request } from './formatChoice';
import { type FilterOptions, Shrinker } from './mips';
import { normalise } from './normals';
import { toRgba8 } from './pixels';
import { resample } from './resample';
import { changedCopy, toLight, toSrgb } from './rgba';
import { type EncodeSettings, isColour } from './settings';

/** The size of the result. Rounding a side up never takes it past `maxSize`. */
export function sizeFor({ width, height }: Size, { size, maxSize, resize }: EncodeSettings): Size {
  const limit = Math.min(maxSize ?? Infinity, 65_535);
  const scale = Math.min(1, limit / Math.max(width, height));
  const sideFor = (side: number): number => {
    const ideal = Math.max(1, side * scale);
    if (resize === 'power-of-two') return 2 ** Math.min(Math.round(Math.log2(ideal)), Math.floor(Math.log2(limit)));
    if (resize === 'whole-blocks') return 4 * Math.max(1, Math.min(Math.round(ideal / 4), Math.floor(limit / 4)));
    return Math.round(ideal);
  };
  return size ?? { width: sideFor(width), height: sideFor(height) };
}

function hasSize({ width, height }: Size, size: Size): boolean {
  return width === size.width && height === size.height;
}

function flipGreen(texels: Surface['data'], maxValue: number): void {
  for (let at = 1; at < texels.length; at += 4) texels[at] = maxValue - texels[at];
}

/** sRGB colour is multiplied as light, which is what a GPU blends. */
function premultiply(texels: Surface['data'], maxValue: number, linear: boolean): void {
  const rounding = texels instanceof Float32Array ? 0 : 0.5;
  for (let at = 0; at < texels.length; at += 4) {
    const alpha = texels[at + 3] / maxValue;
    for (let to = at; alpha !== 1 && to < at + 3; to++)
      texels[to] = (linear ? alpha * texels[to] : maxValue * toSrgb(alpha * toLight(texels[to] / maxValue))) + rounding;
  }
}

function toLinearFloats({ width, height, data }: Surface, maxValue: number, linear: boolean): Surface {
  const lights = new Float32Array(maxValue + 1).map((_, value) =>
    linear ? value / maxValue : toLight(value / maxValue),
  );
  const floats = new Float32Array(data.length);
  for (let at = 0; at < data.length; at++) floats[at] = (at & 3) === 3 ? data[at] / maxValue : lights[data[at]];
  return { width, height, data: floats };
}

export interface SourceMip {
  surface: Surface;
  /** The number of the source's mip that this one is, untouched. */
  ownMip?: number;
  /** Whoever reads `surface` row by row may give the rows to it, which spares the next mip a pass over them. */
  shrinker?: Shrinker;
}

export class MipSource {
  /** Of the mips: bytes, 16-bit values or floats. */
  readonly pixelFormat: 'rgba8' | 'rgba16' | 'rgba32f';
  readonly maxValue: number;
  readonly linear: boolean;
  readonly isPremultiplied: boolean;
  /** Nothing can see the colour of a fully transparent texel. */
  readonly hidesColour: boolean;
  private readonly filter: FilterOptions;

  constructor(
    private readonly request: Request,
    private readonly format: TextureFormat,
  ) {
    const { decoded, role, alphaIsData } = request;
    const { maxValue, channels } = CODECS[format];
    this.pixelFormat = maxValue === 1 ? 'rgba32f' : (decoded.pixelFormat as MipSource['pixelFormat']);
    this.maxValue = this.pixelFormat === 'rgba8' ? 255 : this.pixelFormat === 'rgba32f' ? 1 : decoded.maxValue;
    this.linear = !isColour(role) || decoded.linear || this.pixelFormat === 'rgba32f' || !canBeSrgb(format);
    const isOpacity = channels === 'rgba' && !alphaIsData;
    this.isPremultiplied = channels === 'rgba' && Boolean(decoded.isPremultiplied || request.premultiply);
    const isAlphaWeighted = isColour(role) && isOpacity && !decoded.isPremultiplied;
    this.hidesColour = isAlphaWeighted && !this.isPremultiplied;
    this.filter = { linear: this.linear, normalMap: role === 'normal', isAlphaWeighted };
  }

  private read(face: number, mip: number): Surface {
    const { request, maxValue } = this;
    const { decoded, role, content } = request;
    let surface = this.pixelFormat === 'rgba8' ? toRgba8(decoded, face, mip) : decoded.surfaces[face][mip];
    if (this.pixelFormat !== decoded.pixelFormat && this.pixelFormat === 'rgba32f')
      surface = toLinearFloats(surface, decoded.maxValue, decoded.linear || role === 'data' || role === 'normal');
    if (request.flipGreen) surface = changedCopy(surface, (texels) => flipGreen(texels, maxValue));
    // Uncompressed normals stay as they are, and so do blocks that can be copied.
    const staysAsItIs = CODECS[this.format].blockSide === 1 || request.source.pixelFormat === this.format;
    if (role !== 'normal' || (staysAsItIs && content.hasZ)) return surface;
    return changedCopy(surface, (texels) => normalise(texels, maxValue, !content.hasZ));
  }

  /** The size of each mip. */
  private sizes(): Size[] {
    const { size, mips = true, lastMipSide = 1 } = this.request;
    return Array.from({ length: mips ? fullMipCount(size) : 1 }, (_, mip) => ({
      width: mipSide(size.width, mip),
      height: mipSide(size.height, mip),
    })).filter(({ width, height }, mip) => mip === 0 || Math.min(width, height) >= lastMipSide);
  }

  /** Mips that the source has are used, since they may be painted or prefiltered. The others are made. */
  *mipsOf(face: number): Generator<SourceMip> {
    const { request, maxValue, linear } = this;
    const { decoded, role, alphaCutoff = 0.5 } = request;
    const own = decoded.surfaces[face];
    const sizes = this.sizes();
    const ownMipOf = (size: Size): number => own.findIndex((mip) => hasSize(mip, size));
    const keepsCoverage =
      role === 'cutout' && !request.alphaIsData && CODECS[this.format].channels === 'rgba' && request.content.usesAlpha;
    const multiplies = this.isPremultiplied && !decoded.isPremultiplied;
    let previous = this.read(face, 0);
    const coverage = keepsCoverage ? coverageOf(previous, maxValue, alphaCutoff) : undefined;
    let shrinker: Shrinker | undefined;
    for (const [mip, size] of sizes.entries()) {
      const ownMip = ownMipOf(size);
      if (ownMip > 0 || (ownMip === 0 && mip > 0)) previous = this.read(face, ownMip);
      if (ownMip < 0) {
        previous = shrinker?.finish(previous as RgbaImage) ?? resample(previous, size, maxValue, this.filter);
      }
      let surface = previous;
      if (coverage !== undefined && ownMip < 0) surface = withCoverage(surface, maxValue, alphaCutoff, coverage);
      if (multiplies) surface = changedCopy(surface, (texels) => premultiply(texels, maxValue, linear));
      const next = sizes.at(mip + 1);
      const sharesRows = this.pixelFormat === 'rgba8' && surface === previous && next && ownMipOf(next) < 0;
      shrinker = sharesRows ? new Shrinker(size, next, this.filter) : undefined;
      yield { surface, shrinker, ownMip: ownMip < 0 || multiplies || request.flipGreen ? undefined : ownMip };
    }
  }
}
