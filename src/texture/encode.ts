// From any texture to the mips that a game loads. Cooking and export both come here.
import { countOf } from '../asset/description';
import { AssetError, type Diagnostic } from '../asset/diagnostics';
import type { BlockFormat, RgbaImage, Texture } from '../asset/texture';
import { blocksAlong, decodeBlockRow } from './blocks/decode';
import { CODECS, formatLabel, type TextureFormat } from './codecs';
import { loadKernels, loadStrip, strideOf } from './kernels/kernels';
import { type CompareOptions, ErrorTally, type MipQuality } from './metrics';
import { type FilterOptions, mipChain, nextMipFilter, type Shrinker } from './mips';
import { toRgba8 } from './pixels';
import { usesAlpha } from './rgba';

export interface EncodeSettings {
  role?: 'color' | 'data' | 'normal';
  target?: 'desktop' | 'mobile';
  compress?: boolean;
  quality?: 'default' | 'best';
  mips?: boolean;
}

export interface Encoded {
  texture: Texture;
  format: TextureFormat;
  /** For each mip of a lossy format. */
  quality?: MipQuality[];
  diagnostics: Diagnostic[];
}

/** With `skipHidden`, the colour of a fully transparent texel gives way to the visible ones in its block. */
export interface EncodeOptions extends CompareOptions {
  isBest?: boolean;
  /** Measures each row of blocks while the source's rows are still in the cache. */
  tally?: ErrorTally;
  /** Is given the source's rows too, which spares the next mip a pass over them. */
  shrinker?: Shrinker;
}

/** The formats without alpha are for opaque images. */
export function encodeBlocks(image: RgbaImage, format: BlockFormat, options: EncodeOptions = {}): Uint8Array {
  const { isBest = false, skipHidden, tally, shrinker } = options;
  const { encode, blockBytes, channels } = CODECS[format];
  const kernels = loadKernels();
  const count = blocksAlong(image.width);
  const row = kernels.blocks.subarray(0, count * blockBytes);
  const strip = kernels.source.byteOffset;
  const stride = strideOf(image.width);
  const blocks = new Uint8Array(row.length * blocksAlong(image.height));
  for (let top = 0; top < image.height; top += 4) {
    loadStrip(image, top, kernels.source);
    for (let y = 0; y < Math.min(4, image.height - top); y++) shrinker?.addRow(strip + 4 * stride * y);
    if (skipHidden && channels === 'rgba') kernels.fillHiddenRow(strip, 4 * stride, count);
    // The BC1 encoder knows its own error, which saves decoding. It cannot leave out padding, though.
    const measures = tally !== undefined && format === 'bc1' && image.width % 4 === 0 && top + 4 <= image.height;
    kernels[encode!](strip, 4 * stride, count, row.byteOffset, isBest, measures);
    blocks.set(row, (top / 4) * row.length);
    if (measures) {
      tally.addMeasuredRow(top);
    } else if (tally) {
      decodeBlockRow(format, row, kernels.other, stride);
      tally.addStrips(top);
    }
  }
  return blocks;
}

/** A viewer draws what it can of such values, but a game must not get them unawares. */
function checkValues({ badSamples, pixelFormat, surfaces }: Texture): Diagnostic[] {
  if (badSamples) {
    const { count, first } = badSamples;
    const message = `The image has ${countOf(count, 'sample')} with no finite value, the first in pixel ${first.x}, ${first.y}.`;
    throw new AssetError(`${message} Look for a division by zero.`, { offset: first.offset });
  }
  let clamped = 0;
  if (pixelFormat === 'rgba32f') for (const value of surfaces[0][0].data) if (value < 0 || value > 1) clamped++;
  const message = `Clamped ${countOf(clamped, 'sample')} outside 0 to 1, since a cooked texture has 8 bits a channel.`;
  return clamped > 0 ? [{ severity: 'warning', message: `${message} Scale or tone-map the image to keep them.` }] : [];
}

function formatFor(hasAlpha: boolean, { compress = true, target }: EncodeSettings): TextureFormat {
  if (!compress) return 'rgba8';
  if (target === 'mobile') return hasAlpha ? 'etc2-rgba8' : 'etc2-rgb8';
  return hasAlpha ? 'bc3' : 'bc1';
}

export function encodeTexture(source: Texture, settings: EncodeSettings = {}): Encoded {
  const { role = 'color', mips: hasMips = true } = settings;
  const diagnostics = checkValues(source);
  const image = toRgba8(source);
  const linear = role !== 'color' || source.linear;
  const filter: FilterOptions = { linear, normalMap: role === 'normal' };
  const format = formatFor(source.channels.endsWith('a') && usesAlpha(image), settings);
  const { width, height } = image;
  const { channels, maxValue } = CODECS[format];
  const header = { width, height, pixelFormat: format, storedAs: formatLabel(format), channels, maxValue, linear };
  const mips = format !== 'rgba8' ? [] : hasMips ? mipChain(image, filter) : [image];
  const texture: Texture = { kind: 'texture', ...header, surfaces: [mips] };
  if (format === 'rgba8') return { texture, format, diagnostics };
  // One pass over each mip encodes it, measures the damage and makes the next.
  const quality: MipQuality[] = [];
  for (let mip: RgbaImage | undefined = image; mip;) {
    const tally = new ErrorTally(mip, { skipHidden: !linear });
    const shrinker: Shrinker | undefined = hasMips ? nextMipFilter(mip, filter) : undefined;
    const data = encodeBlocks(mip, format, {
      isBest: settings.quality === 'best',
      skipHidden: !linear,
      tally,
      shrinker,
    });
    mips.push({ width: mip.width, height: mip.height, data });
    quality.push(tally.result());
    mip = shrinker?.result;
  }
  return { texture, format, quality, diagnostics };
}
