import { countOf } from '../../asset/description';
import { AssetError, type Diagnostic } from '../../asset/diagnostics';
import type { Surface, Texture } from '../../asset/texture';
import { decodeImage, SOURCE_IMAGE_EXTENSIONS } from '../../formats/decodeImage';
import type { HtexFormat } from '../../formats/htex/header';
import { writeHtex } from '../../formats/htex/writer';
import { rgbRowsOf } from '../../formats/netpbm/rgbRows';
import { encodeBlocks, type EncodedFormat } from '../../texture/encode';
import { ErrorTally } from '../../texture/metrics';
import { mipChain, nextMipFilter } from '../../texture/mips';
import { toRgba8 } from '../../texture/pixels';
import type { Shrinker } from '../../texture/resize';
import { type AnyImage, usesAlpha, wholeImage } from '../../texture/rgba';
import { type CookOptions, DEFAULT_OPTIONS, type Importer, type MipQuality } from '../importer';

/** A source's pixels, and what they need of a format. */
interface Picture {
  image: AnyImage;
  hasAlpha: boolean;
  linear: boolean;
}

function formatFor({ hasAlpha }: Picture, { compress, target }: CookOptions): HtexFormat {
  if (!compress) return 'rgba8';
  if (target === 'mobile') return hasAlpha ? 'etc2-rgba8' : 'etc2-rgb8';
  return hasAlpha ? 'bc3' : 'bc1';
}

function countClamped({ data }: Surface): number {
  if (!(data instanceof Float32Array)) return 0;
  let count = 0;
  for (let at = 0; at < data.length; at++) if (data[at] < 0 || data[at] > 1) count++;
  return count;
}

/** A viewer draws what it can of a damaged image, but a game must not ship it. */
function decodeWhole(source: Uint8Array, path: string, diagnostics: Diagnostic[]): Texture {
  const texture = decodeImage(source, path, diagnostics);
  const fault = diagnostics.find(({ severity }) => severity === 'error');
  if (fault) throw new AssetError(fault.message, fault);
  if (texture.badSamples) {
    const { count, first } = texture.badSamples;
    const message = `The image has ${countOf(count, 'sample')} with no finite value, the first in pixel ${first.x}, ${first.y}.`;
    throw new AssetError(`${message} Look for a division by zero.`, { offset: first.offset });
  }
  const clamped = countClamped(texture.surfaces[0][0]);
  if (clamped > 0) {
    const message = `Clamped ${countOf(clamped, 'sample')} outside 0 to 1, since a cooked texture has 8 bits a channel.`;
    diagnostics.push({ severity: 'warning', message: `${message} Scale or tone-map the image to keep them.` });
  }
  return texture;
}

function readPicture(source: Uint8Array, path: string, diagnostics: Diagnostic[]): Picture {
  const rows = rgbRowsOf(source);
  if (rows) return { image: rows, hasAlpha: false, linear: false };
  const texture = decodeWhole(source, path, diagnostics);
  const image = toRgba8(texture);
  return { image, hasAlpha: texture.channels.endsWith('a') && usesAlpha(image), linear: texture.linear };
}

interface CookedMips {
  mips: Uint8Array[];
  quality?: MipQuality[];
}

function plainMips(image: AnyImage, linear: boolean, { mips, normalMap }: CookOptions): CookedMips {
  const top = wholeImage(image);
  return { mips: (mips ? mipChain(top, { linear, normalMap }) : [top]).map(({ data }) => data) };
}

/** One pass over each mip encodes it, measures the damage and makes the next. */
function encodeMips(image: AnyImage, format: EncodedFormat, linear: boolean, options: CookOptions): CookedMips {
  const skipHidden = !linear;
  const mips: Uint8Array[] = [];
  const quality: MipQuality[] = [];
  for (let mip: AnyImage | undefined = image; mip;) {
    const tally = new ErrorTally(mip, { skipHidden });
    const shrinker: Shrinker | undefined = options.mips
      ? nextMipFilter(mip, { linear, normalMap: options.normalMap })
      : undefined;
    mips.push(encodeBlocks(mip, format, { isBest: options.quality === 'best', skipHidden, tally, shrinker }));
    quality.push(tally.result());
    mip = shrinker?.result;
  }
  return { mips, quality };
}

export const textureImporter: Importer = {
  id: 'helio.texture',
  version: 5,
  extensions: SOURCE_IMAGE_EXTENSIONS,
  runtimeExt: '.htex',
  options: ['target', 'compress', 'quality', 'mips', 'colorSpace', 'normalMap'],

  import(source, path, context) {
    const options = { ...DEFAULT_OPTIONS, ...context, mips: context.mips ?? DEFAULT_OPTIONS.mips };
    const diagnostics: Diagnostic[] = [];
    const picture = readPicture(source, path, diagnostics);
    const { image } = picture;
    const { width, height } = image;
    const linear = options.normalMap || options.colorSpace === 'linear' || picture.linear;
    const format = formatFor(picture, options);
    const { mips, quality } =
      format === 'rgba8' ? plainMips(image, linear, options) : encodeMips(image, format, linear, options);
    const payload = writeHtex({ width, height, format, linear, mips });
    const sizes = { sourceBytes: source.length, payloadBytes: payload.length };
    return {
      importerId: textureImporter.id,
      importerVersion: textureImporter.version,
      runtimeExt: '.htex',
      payload,
      meta: {
        kind: 'texture',
        format,
        width,
        height,
        mipCount: mips.length,
        vertexCount: 0,
        triangleCount: 0,
        ...sizes,
      },
      diagnostics,
      quality,
    };
  },
};
