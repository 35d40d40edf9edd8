import type { OpenContext } from '../../asset/format';
import { isBlockFormat, type RgbaImage, type Texture } from '../../asset/texture';
import { loadMaterialImages } from '../../formats/materialImages';
import { expectKind, type Opened, startReading } from '../../catalog/open';
import { readAll } from '../../io/byteSource';
import { withSource } from '../../io/fileSystem';
import { traitsOf } from '../../mesh/draw/appearance';
import type { TextureSupport, WireTexture } from './sceneMessages';
import { fitWithin, toRgba8 } from '../../texture/pixels';

/** Larger textures that must cross as raw pixels are scaled down to this. */
const MAX_RAW_SIDE = 4096;

const BROWSER_FORMATS = ['png', 'jpeg', 'webp'];

export type TextureContext = OpenContext & { open(path: string): Promise<Opened> };

/** A file of a size that the GPU takes, which the browser decodes faster than its pixels would arrive. */
function readForBrowser(path: string, maxSide: number, context: TextureContext): Promise<Uint8Array | undefined> {
  return withSource(context.files, path, async (source) => {
    const { format, reader, input } = await startReading(path, source, context);
    if (!BROWSER_FORMATS.includes(format.id)) return undefined;
    const { width, height } = (await reader.peek?.(input))?.data ?? {};
    const bytes = Math.max(Number(width), Number(height)) <= maxSide ? await readAll(source) : undefined;
    // Browsers agree on the EXIF turn of a JPEG alone. These are the names of its chunk in PNG and in WebP.
    return bytes && !['eXIf', 'EXIF'].some((name) => Buffer.from(bytes.buffer).includes(name)) ? bytes : undefined;
  });
}

/** WebGL wants every mip's sides to be whole blocks, or below one block. BC4 would come out red, not grey. */
function blockMips({ pixelFormat, surfaces }: Texture, support: TextureSupport): RgbaImage[] | undefined {
  if (!isBlockFormat(pixelFormat) || pixelFormat === 'bc4' || !support.blockFormats.includes(pixelFormat)) return;
  const mips = surfaces[0].filter(({ width, height }) => Math.max(width, height) <= support.maxSide) as RgbaImage[];
  const fits = (side: number, mip: number): boolean => side % 4 === 0 || (mip > 0 && side <= 2);
  const isLegal = mips.length > 0 && mips.every(({ width, height }, mip) => fits(width, mip) && fits(height, mip));
  return isLegal ? mips : undefined;
}

async function wireTexture(
  path: string,
  isColor: boolean,
  support: TextureSupport,
  context: TextureContext,
): Promise<WireTexture> {
  const bytes = await readForBrowser(path, support.maxSide, context);
  if (bytes) return { path, coding: 'file', bytes, isColor };
  const texture = expectKind(await context.open(path), 'texture');
  const mips = blockMips(texture, support);
  if (mips && isBlockFormat(texture.pixelFormat)) {
    const { data, width } = toRgba8(texture, 0, texture.surfaces[0].length - mips.length);
    return { path, coding: texture.pixelFormat, mips, traits: traitsOf(data, width) };
  }
  const image = fitWithin((isColor && texture.profile?.toSrgb([])) || texture, Math.min(support.maxSide, MAX_RAW_SIDE));
  return { path, coding: 'rgba8', mips: [image], traits: traitsOf(image.data, image.width) };
}

/** Puts the decode in the cache, unless the page is likely to do it. */
export async function prepareTexture(path: string, context: TextureContext): Promise<void> {
  const { format } = await withSource(context.files, path, (source) => startReading(path, source, context));
  if (!BROWSER_FORMATS.includes(format.id)) await context.open(path);
}

/**
 * A texture that cannot be read gives a `failed` entry, not an error.
 * @param colorPaths Those that hold colours, so that their profiles count.
 */
export async function wireTextures(
  paths: readonly string[],
  support: TextureSupport,
  context: TextureContext,
  colorPaths = paths,
): Promise<WireTexture[]> {
  const { byPath, failures } = await loadMaterialImages(paths, context, (path) =>
    wireTexture(path, colorPaths.includes(path), support, context),
  );
  const failed = failures.map((failure): WireTexture => ({ coding: 'failed', path: failure.file, failure }));
  return [...byPath.values(), ...failed];
}
