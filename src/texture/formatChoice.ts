// Which format a texture is stored in, and what that format leaves out.
import { countOf } from '../asset/description';
import type { Size, Texture, TextureFormat } from '../asset/texture';
import { CODECS, formatLabel } from './codecs';
import type { Content } from './content';
import { type EncodeSettings, isColour, type Role } from './settings';

/** A format is given up for the next one when the full-size image falls below this, in dB. */
export const MIN_PSNR = 30;
/** Up to this many texels, such as a palette or an icon, are cheap to keep uncompressed. */
const TINY_AREA = 64 * 64;

/** What a list of allowed formats is searched for when it lacks the usual one, most suitable first. */
const SUBSTITUTES: Record<Role, TextureFormat[]> = {
  color: ['bc1', 'bc3', 'bc7', 'etc2-rgb8', 'etc2-rgba8', 'bc2', 'rgba8', 'bc6h', 'rgba16f'],
  cutout: ['bc1', 'bc3', 'bc7', 'etc2-rgb8', 'etc2-rgba8', 'bc2', 'rgba8', 'bc6h', 'rgba16f'],
  normal: ['bc7', 'rgba8', 'rgba16f', 'etc2-rgb8', 'etc2-rgba8', 'bc1', 'bc3', 'bc2'],
  data: ['bc4', 'bc7', 'bc1', 'bc3', 'etc2-rgb8', 'etc2-rgba8', 'bc2', 'rgba8', 'r16', 'bc6h', 'rgba16f'],
  hdr: ['bc6h', 'rgba16f', 'bc7', 'rgba8', 'bc1', 'bc3', 'etc2-rgb8', 'etc2-rgba8', 'bc2'],
};

export interface Request extends EncodeSettings {
  role: Role;
  /** As it was read, perhaps in blocks. */
  source: Texture;
  decoded: Texture;
  content: Content;
  /** Of the result. */
  size: Size;
}

function usualFormat({ role, source, content, compress = true, target }: Request): TextureFormat {
  const { floats } = content;
  const isMobile = target === 'mobile';
  if (role === 'hdr') return !compress || isMobile || content.usesAlpha || floats?.isSigned ? 'rgba16f' : 'bc6h';
  if (role === 'data' && floats && floats.negative + floats.aboveOne > 0) return 'rgba16f';
  const isOneChannel = role === 'data' && content.isGrey && !content.usesAlpha;
  if (isOneChannel && source.maxValue !== 255 && source.pixelFormat !== 'rgba8') return 'r16';
  if (!compress) return 'rgba8';
  if (isMobile) return content.usesAlpha ? 'etc2-rgba8' : 'etc2-rgb8';
  if (role === 'normal') return content.facesInwards || content.usesAlpha ? 'bc7' : 'bc5';
  if (role === 'data') return isOneChannel ? 'bc4' : 'bc7';
  return content.usesAlpha ? 'bc3' : 'bc1';
}

/** The channels with something in them that the format lacks. */
function lostChannels(format: TextureFormat, { role, content }: Request): string[] {
  const { channels } = CODECS[format];
  const lost = channels === 'l' && !content.isGrey ? ['green', 'blue'] : [];
  if (channels === 'rg' && (role === 'normal' ? content.facesInwards : content.usesBlue)) lost.push('blue');
  return channels !== 'rgba' && content.usesAlpha ? [...lost, 'alpha'] : lost;
}

/** The source's own blocks, where they suit the target, since compressing them again can only lose. */
function ownFormat(request: Request): TextureFormat[] {
  const { source, compress = true, target, role } = request;
  const format = source.pixelFormat;
  if (!compress || format === 'bc6h-signed' || format === 'rgba8' || format === 'rgba16' || format === 'rgba32f')
    return [];
  const suits = format.startsWith('etc') === (target === 'mobile') && (role === 'hdr') === (format === 'bc6h');
  return suits && (format !== 'bc1' || !request.content.usesAlpha) ? [format] : [];
}

/** The format to use, then those to go on to while the result is below `MIN_PSNR`. */
export function formatsFor(request: Request): TextureFormat[] {
  const { role, size, compress = true, target } = request;
  const allowed = request.format ? [request.format].flat() : undefined;
  const isAllowed = (format: TextureFormat): boolean => allowed?.includes(format) ?? true;
  const substitutes = compress
    ? SUBSTITUTES[role]
    : SUBSTITUTES[role].toSorted((a, b) => CODECS[a].blockSide - CODECS[b].blockSide);
  const first =
    [...ownFormat(request), usualFormat(request)].find(isAllowed) ??
    substitutes.find((format) => isAllowed(format) && lostChannels(format, request).length === 0) ??
    allowed![0];
  if (!isColour(role) || target === 'mobile' || !['bc1', 'bc2', 'bc3', 'bc7'].includes(first)) return [first];
  const better: TextureFormat[] = size.width * size.height <= TINY_AREA ? ['bc7', 'rgba8'] : ['bc7'];
  return [...new Set([first, ...better.filter(isAllowed)])];
}

/** A sentence for each thing that the format cannot hold. */
export function lossesOf(format: TextureFormat, request: Request): string[] {
  const label = formatLabel(format);
  const lost = lostChannels(format, request);
  const losses =
    lost.length > 0
      ? [
          `Left out ${lost.join(' and ')}, which ${label} cannot hold. Choose a format that can, such as ${request.role === 'hdr' ? 'rgba16f' : 'bc7'}.`,
        ]
      : [];
  if (request.source.isVolume) losses.push('The slices of this volume became the layers of an array.');
  if (request.source.isPremultiplied && !request.premultiply && !lost.includes('alpha') && request.content.usesAlpha)
    losses.push(
      'The source is premultiplied by alpha, and so is the result. Set premultiply if the game expects that, or save the source with straight alpha.',
    );
  const { negative = 0, aboveOne = 0, beyondHalf = 0 } = request.content.floats ?? {};
  const isFloat = CODECS[format].maxValue === 1;
  const clamped = !isFloat ? negative + aboveOne : format === 'bc6h' ? negative + beyondHalf : beyondHalf;
  if (clamped === 0) return losses;
  const range = !isFloat ? '0 to 1' : format === 'bc6h' ? '0 to 65,504' : '-65,504 to 65,504';
  const cure = isFloat && beyondHalf > 0 ? 'Scale the image to keep them.' : 'The format rgba16f keeps them.';
  return [...losses, `Clamped ${countOf(clamped, 'sample')} outside ${range}, the range of ${label}. ${cure}`];
}
