// DDS files as the game's exporter writes them, or in the manner of the one that they replace.
import { AssetError, type Diagnostic } from '../../asset/diagnostics';
import { startsWith } from '../../asset/format';
import { isBlockFormat, mipSide, type Texture, TEXTURE_FORMATS } from '../../asset/texture';
import {
  AT,
  CAPS2,
  DX10_HEADER_BYTES,
  fourCcOf,
  hasDx10Header,
  hasFourCc,
  HEADER_BYTES,
  PIXEL_FLAGS,
  u32,
} from '../../formats/dds/header';
import { storageOf } from '../../formats/dds/pixelFormat';
import { writeDds } from '../../formats/dds/writer';
import { dataView, readRange } from '../../io/byteSource';
import { type FileSystem, withSource } from '../../io/fileSystem';
import { Content } from '../../texture/content';
import { encodeTexture } from '../../texture/encode';
import { textureOfImage } from '../../texture/rgba';
import type { EncodeSettings } from '../../texture/settings';
import { decodedTexture, toRgba8 } from '../../texture/pixels';
import type { XmlFields } from '../xdb/write';

/** The shorter side of the last mip, in the game's own compressed files. */
const LAST_SIDE = 8;
/** Red, green, blue and alpha, for the uncompressed formats that a DX10 header names. */
const DX10_MASKS: Partial<Record<string, number[]>> = {
  R8G8B8A8: [0xff, 0xff00, 0xff0000, 0xff000000],
  B8G8R8A8: [0xff0000, 0xff00, 0xff, 0xff000000],
};

export interface DdsFacts {
  head: DataView;
  width: number;
  height: number;
  mipCount: number;
  /** Its `Format` in a Texture document, where the game has a word for it. */
  gameFormat?: string;
}

export interface WrittenDds {
  bytes: Uint8Array;
  /** What a Texture document says of it. */
  fields: XmlFields;
}

const hasColorMasks = (head: DataView): boolean =>
  !hasFourCc(head) && (u32(head, AT.pixelFlags) & PIXEL_FLAGS.RGB) !== 0;
const masksOf = (head: DataView): number[] => [0, 4, 8, 12].map((at) => u32(head, AT.masks + at));

function factsOf(bytes: Uint8Array): DdsFacts {
  if (bytes.length < HEADER_BYTES || !startsWith(bytes, 'DDS '))
    throw new AssetError('It does not start with a DDS header.');
  const head = dataView(bytes);
  let gameFormat = /^DXT[1345]$/.test(fourCcOf(head)) ? `TF_${fourCcOf(head)}` : undefined;
  if (hasColorMasks(head))
    gameFormat = u32(head, AT.bitCount) === 32 ? 'TF_8888' : masksOf(head)[1] === 0x7e0 ? 'TF_565' : undefined;
  const [width, height, mipCount] = [AT.width, AT.height, AT.mipCount].map((at) => u32(head, at));
  return { head, width, height, mipCount: Math.max(1, mipCount), gameFormat };
}

export async function readDdsFacts(files: FileSystem, path: string): Promise<DdsFacts> {
  return factsOf(await withSource(files, path, (source) => readRange(source, 0, DX10_HEADER_BYTES)));
}

const usesAlpha = (texture: Texture): boolean => new Content(decodedTexture(texture)).usesAlpha;
const isPowerOfTwo = (side: number): boolean => (side & (side - 1)) === 0;

function powerOfTwoSize({ width, height }: Texture, name: string, diagnostics: Diagnostic[]): EncodeSettings['size'] {
  const [across, down] = [width, height].map((side) => Math.max(4, 2 ** Math.round(Math.log2(side))));
  if (across === width && down === height) return undefined;
  const message = `The picture is resized from ${width} × ${height} to ${across} × ${down}, since the sides of ${name} must be powers of two.`;
  diagnostics.push({ severity: 'info', message });
  return { width: across, height: down };
}

function described(bytes: Uint8Array, source: Texture): WrittenDds {
  const { width, height, mipCount, gameFormat } = factsOf(bytes);
  const { data } = toRgba8(source);
  const sums = [0, 0, 0, 0];
  for (let at = 0; at < data.length; at++) sums[at & 3] += data[at];
  const AverageColor = [3, 0, 1, 2].reduce(
    (color, channel) => (color << 8) | Math.round((4 * sums[channel]) / data.length),
    0,
  );
  const IsDXT = gameFormat?.startsWith('TF_DXT');
  return {
    bytes,
    fields: { Format: gameFormat, Width: width, Height: height, NMips: mipCount > 1 ? 0 : 1, AverageColor, IsDXT },
  };
}

/** DXT1, or DXT3 where its alpha counts, with mips. */
export function modelDds(
  source: Texture,
  role: 'color' | 'cutout',
  name: string,
  diagnostics: Diagnostic[],
): WrittenDds {
  const format = usesAlpha(source) ? 'bc2' : 'bc1';
  const size = powerOfTwoSize(source, name, diagnostics);
  const encoded = encodeTexture(source, { role, format, size, lastMipSide: LAST_SIDE });
  diagnostics.push(...encoded.diagnostics);
  return described(writeDds(encoded.texture, { isBare: true }), source);
}

/** The game blends stored values and not light, so those are what is multiplied. */
function premultiplied(source: Texture): Texture {
  if (source.isPremultiplied) return { ...source, isPremultiplied: false };
  const { width, height, data } = toRgba8(source);
  return textureOfImage({
    width,
    height,
    data: data.map((value, at) => ((at & 3) === 3 ? value : Math.round((value * data[at | 3]) / 255))),
  });
}

/** R, G, B, A bytes as pixels with these masks. */
function packed(rgba: ArrayLike<number>, masks: number[], pixelBytes: number): Uint8Array {
  const bytes = new Uint8Array((rgba.length / 4) * pixelBytes);
  const lowestBits = masks.map((mask) => (mask & -mask) >>> 0 || 1);
  for (let from = 0, to = 0; from < rgba.length;) {
    let pixel = 0;
    for (let channel = 0; channel < 4; channel++)
      pixel |= Math.round((rgba[from++] * masks[channel]) / lowestBits[channel] / 255) * lowestBits[channel];
    for (let byte = 0; byte < pixelBytes; byte++) bytes[to++] = pixel >> (8 * byte);
  }
  return bytes;
}

/** In the pixel format of `old`, and with a chain of mips that ends where its own does. */
export function ddsLike(
  old: DdsFacts,
  source: Texture,
  premultiply: boolean,
  name: string,
  diagnostics: Diagnostic[],
): WrittenDds {
  const { head, width, height, mipCount } = old;
  const { pixelFormat, storedAs, channels, unitBytes, linear, convert } = storageOf(head, []);
  const isDx10 = hasDx10Header(head);
  if (u32(head, AT.depth) > 1 || u32(head, AT.caps2) & CAPS2.CUBEMAP || (isDx10 && u32(head, AT.arraySize) > 1))
    throw new AssetError(`${name} has several faces or layers, and one picture cannot replace those.`);
  const masks = !hasColorMasks(head) ? DX10_MASKS[/^(.*)_UNORM/.exec(storedAs)?.[1] ?? ''] : masksOf(head);
  const format = masks
    ? 'rgba8'
    : TEXTURE_FORMATS.find((known) => known === pixelFormat && isBlockFormat(pixelFormat) && !convert);
  if (!format)
    throw new AssetError(
      `${name} is stored as ${storedAs}, which Helio reads but does not write. Use helio export instead.`,
    );
  const needsPowers = isPowerOfTwo(width) && isPowerOfTwo(height) && (!masks || mipCount > 1);
  const isPremultiplied = premultiply || /^DXT[24]$/.test(fourCcOf(head));
  const { texture, diagnostics: losses } = encodeTexture(isPremultiplied ? premultiplied(source) : source, {
    format,
    role: linear && format !== 'bc6h' ? 'data' : undefined,
    size: needsPowers ? powerOfTwoSize(source, name, diagnostics) : undefined,
    mips: mipCount > 1,
    lastMipSide: mipSide(Math.min(width, height), mipCount - 1),
    alphaIsData: isPremultiplied,
  });
  diagnostics.push(...losses);
  if (masks && !channels.endsWith('a') && usesAlpha(source))
    diagnostics.push({
      severity: 'warning',
      message: `${name} is stored as ${storedAs}, so the picture’s transparency is lost.`,
    });

  const [fresh, own] = [
    writeDds(texture, { isBare: !isDx10 }),
    new Uint8Array(head.buffer, head.byteOffset, head.byteLength),
  ];
  const bytes = Buffer.concat([
    fresh.subarray(0, AT.pixelFormat),
    own.subarray(AT.pixelFormat, AT.caps),
    fresh.subarray(AT.caps, HEADER_BYTES),
    own.subarray(HEADER_BYTES, isDx10 ? DX10_HEADER_BYTES : HEADER_BYTES),
    ...texture.surfaces[0].map(({ data }) => (masks ? packed(data, masks, unitBytes) : (data as Uint8Array))),
  ]);
  return described(bytes, source);
}
