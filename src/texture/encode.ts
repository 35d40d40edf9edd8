// From any texture to the mips that a game loads. Cooking and export both come here.
import type { Diagnostic } from '../asset/diagnostics';
import { halfToFloat } from '../asset/numbers';
import {
  checkTextureSize,
  isBlockFormat,
  isFloatFormat,
  type Surface,
  type Texture,
  type TextureFormat,
} from '../asset/texture';
import { encodeBlocks } from './blocks/encode';
import { CODECS, formatLabel, pixelFormatOf } from './codecs';
import { Content } from './content';
import { formatsFor, lossesOf, MIN_PSNR, type Request } from './formatChoice';
import { floatToHalf } from './half';
import { compareDeep, ErrorTally, type MipQuality } from './metrics';
import { MipSource, sizeFor, type SourceMip } from './mipSource';
import { decodedTexture, rescale } from './pixels';
import { type EncodeSettings, isColour, type Role } from './settings';

export interface Encoded {
  texture: Texture;
  format: TextureFormat;
  /** For each mip of a lossy result, and of its worst face. */
  quality?: MipQuality[];
  diagnostics: Diagnostic[];
}

interface EncodedMip {
  surface: Surface;
  quality?: MipQuality;
}

const LOSSLESS: MipQuality = { psnr: Infinity, channelPsnr: Infinity };

function defaultRole({ pixelFormat, isNormalMap, linear }: Texture): Role {
  return isFloatFormat(pixelFormat) ? 'hdr' : isNormalMap ? 'normal' : linear ? 'data' : 'color';
}

/** Renderers write normals as floats from -1 to 1. */
function withUnsignedNormals(texture: Texture): Texture {
  if (!new Content(texture).floats?.isSigned) return texture;
  const unsigned = (mip: Surface): Surface => ({
    ...mip,
    data: mip.data.map((value, at) => (at % 4 < 3 ? (value + 1) / 2 : value)),
  });
  return { ...texture, surfaces: texture.surfaces.map((mips) => mips.map(unsigned)) };
}

function requestFor(stored: Texture, settings: EncodeSettings, diagnostics: Diagnostic[]): Request {
  const role = settings.role ?? defaultRole(stored);
  const source = (isColour(role) && stored.profile?.toSrgb(diagnostics)) || stored;
  const decoded = role === 'normal' ? withUnsignedNormals(decodedTexture(source)) : decodedTexture(source);
  const size = sizeFor(source, settings);
  checkTextureSize(size.width, size.height, {});
  // Extending a spread copy is slow in V8, which shows in a cook of thousands of small images.
  return Object.assign({}, settings, {
    role,
    flipGreen: role === 'normal' && settings.flipGreen,
    premultiply: settings.premultiply && !settings.alphaIsData && (isColour(role) || role === 'hdr'),
    source,
    decoded,
    content: new Content(decoded),
    size,
  });
}

function headerOf(
  { source, size, role }: Request,
  { linear, isPremultiplied }: MipSource,
  format: TextureFormat,
): Omit<Texture, 'surfaces'> {
  const { channels, maxValue } = CODECS[format];
  const stored = { pixelFormat: pixelFormatOf(format), storedAs: formatLabel(format), channels, maxValue };
  const isNormalMap = role === 'normal' && channels === 'rg';
  return { kind: 'texture', ...size, ...stored, linear, isPremultiplied, isNormalMap, isCube: source.isCube };
}

/** The values that an uncompressed format stores. */
function inRangeOf(format: TextureFormat, surface: Surface, mips: MipSource): Surface {
  const { maxValue } = CODECS[format];
  if (format === 'rgba16f') return { ...surface, data: surface.data.map((value) => halfToFloat(floatToHalf(value))) };
  return maxValue === mips.maxValue ? surface : rescale(surface, mips.maxValue, maxValue);
}

function encodeMip(
  { surface, shrinker }: SourceMip,
  request: Request,
  mips: MipSource,
  format: TextureFormat,
): EncodedMip {
  const pixelFormat = pixelFormatOf(format);
  const { channels, maxValue } = CODECS[format];
  const options = { skipHidden: mips.hidesColour, channels };
  if (isBlockFormat(pixelFormat)) {
    const tally = new ErrorTally(surface, { ...options, isNormalMap: request.role === 'normal' && maxValue === 255 });
    const isBest = request.quality === 'best';
    const data = encodeBlocks(surface, pixelFormat, { maxValue: mips.maxValue, isBest, tally, shrinker, ...options });
    return { surface: { width: surface.width, height: surface.height, data }, quality: tally.result() };
  }
  const stored = inRangeOf(format, surface, mips);
  if (mips.pixelFormat === 'rgba8') return { surface: stored };
  return {
    surface: stored,
    quality: stored === surface ? LOSSLESS : compareDeep(surface, mips.maxValue, stored, maxValue, options),
  };
}

/** Undefined as soon as a full-size face falls below `minPsnr`. */
function encodeAs(format: TextureFormat, request: Request, minPsnr: number): Omit<Encoded, 'diagnostics'> | undefined {
  const { source } = request;
  const mips = new MipSource(request, format);
  const canCopy =
    source.pixelFormat === format &&
    isBlockFormat(source.pixelFormat) &&
    (format !== 'bc1' || !request.content.usesAlpha);
  const quality: MipQuality[] = [];
  const surfaces: Surface[][] = source.surfaces.map(() => []);
  for (const [face, done] of surfaces.entries()) {
    for (const mip of mips.mipsOf(face)) {
      const encoded: EncodedMip =
        canCopy && mip.ownMip !== undefined
          ? { surface: source.surfaces[face][mip.ownMip], quality: LOSSLESS }
          : encodeMip(mip, request, mips, format);
      const level = done.push(encoded.surface) - 1;
      if (!encoded.quality) continue;
      if (level === 0 && encoded.quality.psnr < minPsnr) return undefined;
      if (face === 0 || encoded.quality.psnr < quality[level].psnr) quality[level] = encoded.quality;
    }
  }
  const texture = { surfaces, ...headerOf(request, mips, format) };
  return { texture, format, quality: quality.length > 0 ? quality : undefined };
}

export function encodeTexture(source: Texture, settings: EncodeSettings = {}): Encoded {
  const diagnostics: Diagnostic[] = [];
  const request = requestFor(source, settings, diagnostics);
  for (const formats = formatsFor(request); ;) {
    const format = formats.shift()!;
    const encoded = encodeAs(format, request, formats.length > 0 ? MIN_PSNR : -Infinity);
    if (!encoded) continue;
    for (const message of lossesOf(format, request)) diagnostics.push({ severity: 'warning', message });
    return { diagnostics, ...encoded };
  }
}

/**
 * The mips that `encodeTexture` measures its result against, in the source's own precision. `settings.format` should
 * be the result's. With `hidesColour`, the colour under alpha 0 is not part of that measure.
 */
export function sourceMips(source: Texture, settings: EncodeSettings = {}): Texture & { hidesColour: boolean } {
  const request = requestFor(source, settings, []);
  const [format] = formatsFor(request);
  const mips = new MipSource(request, format);
  const { pixelFormat, maxValue, hidesColour } = mips;
  const surfaces = source.surfaces.map((_, face) => Array.from(mips.mipsOf(face), ({ surface }) => surface));
  const values = { pixelFormat, maxValue, storedAs: source.storedAs, channels: source.channels, isNormalMap: false };
  return { ...headerOf(request, mips, format), ...values, surfaces, hidesColour };
}
