// A model's textures as files that other programs read: PNG and JPEG are copied, and the rest become PNG.
import type { WriteContext } from '../asset/format';
import type { MapSlot, Model, TextureMap } from '../asset/model';
import type { RgbaImage } from '../asset/texture';
import { withStraightAlpha } from '../texture/rgba';
import { loadMaterialImages } from './materialImages';
import { encodePng } from './png/writer';
import { readFile } from '../io/fileSystem';
import { type Appearance, appearancesOf, type ImageTraits, texturePathsOf, traitsOf } from '../mesh/draw/appearance';
import { toRgba8 } from '../texture/pixels';

export interface ImageFile {
  bytes: Uint8Array;
  type: 'png' | 'jpeg';
}

interface ChannelCopy {
  path: string;
  channel: number;
  to: number[];
}

/** An image and what is to be done to it. Equal recipes give equal files. */
export interface Recipe {
  /** White where there is none. */
  path?: string;
  alpha: 'keep' | 'drop' | 'unmultiply';
  /** Works out the blue of a two-channel normal map. */
  fillsBlue?: boolean;
  /** Channels that are taken from other images. */
  copies?: ChannelCopy[];
  /** Copies alpha to the colours: some readers take an opacity map's alpha, and others its grey. */
  isMask?: boolean;
}

type ImageContext = Omit<WriteContext, 'path' | 'addBeside'>;

interface Source {
  /** Absent where other programs may turn the file's picture differently. */
  format?: string;
  traits: ImageTraits;
  hasBlue: boolean;
}

/** At the larger size of the two. */
function withChannel(image: RgbaImage, other: RgbaImage, { channel, to }: ChannelCopy): RgbaImage {
  const [width, height] = [Math.max(image.width, other.width), Math.max(image.height, other.height)];
  const texel = (from: RgbaImage, x: number, y: number): number =>
    (Math.floor((y * from.height) / height) * from.width + Math.floor((x * from.width) / width)) * 4;
  const [data, own, others] = [new Uint8Array(width * height * 4), image.data, other.data];
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++, at += 4) {
      for (let from = texel(image, x, y), column = 0; column < 4; column++) data[at + column] = own[from + column];
      for (const column of to) data[at + column] = others[texel(other, x, y) + channel];
    }
  }
  return { width, height, data };
}

function retouch({ data }: RgbaImage, { alpha, fillsBlue, isMask }: Recipe): void {
  const pixels = new Uint8ClampedArray(data.buffer, data.byteOffset, data.length);
  for (let at = 0; at < pixels.length; at += 4) {
    const opacity = pixels[at + 3];
    if (alpha === 'drop') pixels[at + 3] = 255;
    if (isMask) pixels[at] = pixels[at + 1] = pixels[at + 2] = opacity;
    if (fillsBlue)
      pixels[at + 2] =
        127.5 + Math.sqrt(Math.max(0, 127.5 ** 2 - (pixels[at] - 127.5) ** 2 - (pixels[at + 1] - 127.5) ** 2));
  }
}

export class ModelImages {
  private constructor(
    readonly appearances: Appearance[],
    private readonly sources: Map<string, Source>,
    private readonly context: ImageContext,
  ) {}

  /** Keeps no pixels, as all of a large model's together may not fit in memory. */
  static async load(model: Model, context: ImageContext): Promise<ModelImages> {
    const { byPath, failures } = await loadMaterialImages(texturePathsOf(model), context, async (path) => {
      const { texture, format } = await context.openTexture(path);
      return {
        format: texture.isTurned ? undefined : format.id,
        traits: traitsOf(toRgba8(texture).data, texture.width),
        hasBlue: texture.channels !== 'rg',
      };
    });
    context.diagnostics.push(...failures);
    return new ModelImages(
      appearancesOf(model, (path) => byPath.get(path)?.traits),
      byPath,
      context,
    );
  }

  recipe(look: Appearance, slot: MapSlot, { path, premultiplied }: TextureMap): Recipe {
    const source = path === null ? undefined : this.sources.get(path);
    if (path === null || !source) return { alpha: 'keep' };
    if (slot !== 'diffuse' || source.traits.alpha === 'opaque')
      return { path, alpha: 'keep', fillsBlue: (slot === 'normal' && !source.hasBlue) || undefined };
    if (!look.usesDiffuseAlpha) return { path, alpha: look.maps.opacity ? 'keep' : 'drop' };
    return { path, alpha: premultiplied ? 'unmultiply' : 'keep' };
  }

  /** For a format that keeps opacity in the alpha of its colour map. */
  colorRecipe(look: Appearance): Recipe {
    const { diffuse, opacity } = look.maps;
    const recipe: Recipe = diffuse ? this.recipe(look, 'diffuse', diffuse) : { alpha: 'keep' };
    const channel = opacity?.channel ?? (look.usesOpacityAlpha ? 3 : 0);
    return opacity?.path ? { ...recipe, copies: [{ path: opacity.path, channel, to: [3] }] } : recipe;
  }

  async file(recipe: Recipe): Promise<ImageFile> {
    const { path, alpha, fillsBlue, copies = [], isMask } = recipe;
    const type = path && this.sources.get(path)?.format;
    if (path && (type === 'png' || type === 'jpeg') && alpha === 'keep' && !fillsBlue && copies.length === 0 && !isMask)
      return { bytes: await readFile(this.context.files, path), type };
    return { bytes: encodePng(await this.image(recipe)), type: 'png' };
  }

  async image(recipe: Recipe): Promise<RgbaImage> {
    const { path, copies = [] } = recipe;
    let image = path ? await this.pixels(path) : { width: 1, height: 1, data: new Uint8Array(4).fill(255) };
    if (recipe.alpha === 'unmultiply') image = withStraightAlpha(image);
    retouch(image, recipe);
    for (const copy of copies) image = withChannel(image, await this.pixels(copy.path), copy);
    return image;
  }

  private async pixels(path: string): Promise<RgbaImage> {
    return toRgba8((await this.context.openTexture(path)).texture);
  }
}
