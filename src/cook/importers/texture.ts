import { AssetError, type Diagnostic } from '../../asset/diagnostics';
import type { RgbaImage, Texture } from '../../asset/texture';
import { decodeImage } from '../../formats/decodeImage';
import type { HtexFormat } from '../../formats/htex/header';
import { writeHtex } from '../../formats/htex/write';
import { encodeBlocks } from '../../texture/encode';
import { ErrorTally } from '../../texture/metrics';
import { mipChain } from '../../texture/mips';
import { toRgba8 } from '../../texture/pixels';
import { usesAlpha } from '../../texture/rgba';
import { type CookOptions, DEFAULT_OPTIONS, type Importer, type MipQuality } from '../importer';

function formatFor({ channels }: Texture, image: RgbaImage, { compress, target }: CookOptions): HtexFormat {
  if (!compress) return 'rgba8';
  const hasAlpha = channels.endsWith('a') && usesAlpha(image);
  if (target === 'mobile') return hasAlpha ? 'etc2-rgba8' : 'etc2-rgb8';
  return hasAlpha ? 'bc3' : 'bc1';
}

/** A viewer draws what it can of a damaged image, but a game must not ship it. */
function decodeWhole(source: Uint8Array, path: string, diagnostics: Diagnostic[]): Texture {
  const texture = decodeImage(source, path, diagnostics);
  const fault = diagnostics.find(({ severity }) => severity === 'error');
  if (fault) throw new AssetError(fault.message, { line: fault.line, offset: fault.offset });
  return texture;
}

export const textureImporter: Importer = {
  id: 'helio.texture',
  version: 4,
  extensions: ['.ppm', '.pgm', '.pbm', '.pnm', '.pam', '.pfm', '.png', '.jpg', '.jpeg', '.tga', '.bmp'],
  runtimeExt: '.htex',
  options: ['target', 'compress', 'quality', 'mips', 'colorSpace', 'normalMap'],

  import(source, path, context) {
    const options = { ...DEFAULT_OPTIONS, ...context };
    const diagnostics: Diagnostic[] = [];
    const texture = decodeWhole(source, path, diagnostics);
    const image = toRgba8(texture);
    const { width, height } = image;
    const { normalMap } = options;
    const linear = normalMap || options.colorSpace === 'linear' || texture.linear;
    const format = formatFor(texture, image, options);

    const quality: MipQuality[] = [];
    const mips = (options.mips === false ? [image] : mipChain(image, { linear, normalMap })).map((mip) => {
      if (format === 'rgba8') return mip.data;
      const tally = new ErrorTally(mip, { skipHidden: !linear });
      const blocks = encodeBlocks(mip, format, { isBest: options.quality === 'best', skipHidden: !linear, tally });
      quality.push(tally.result());
      return blocks;
    });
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
      ...(quality.length > 0 && { quality }),
    };
  },
};
