// A model's materials as Material and Texture documents with their .dds files. The game has one picture for each.
import type { Diagnostic } from '../../asset/diagnostics';
import type { OpenContext } from '../../asset/format';
import type { Model } from '../../asset/model';
import type { Texture } from '../../asset/texture';
import { openTexture } from '../../catalog/open';
import { withImages } from '../../formats/embeddedImages';
import { ModelImages, type Recipe } from '../../formats/modelImages';
import { digestOf } from '../../io/digest';
import { nameOf } from '../../io/paths';
import { type Appearance, CUTOUT_THRESHOLD } from '../../mesh/draw/appearance';
import { blankImage, textureOfImage } from '../../texture/rgba';
import type { GameFile } from '../resolver/resolver';
import type { XmlFields } from '../xdb/write';
import { modelDds } from './gameDds';
import type { ModWriter } from './modWriter';

const ALPHA_MODES: Record<Appearance['alphaMode'], string> = {
  opaque: 'AM_OPAQUE',
  cutout: 'AM_ALPHA_TEST',
  blend: 'AM_TRANSPARENT',
  additive: 'AM_TRANSPARENT',
  overlay: 'AM_OVERLAY',
  'overlay-depth': 'AM_OVERLAY_ZWRITE',
};
/** Of the picture that stands for a plain colour. */
const PLAIN_SIDE = 8;

/** An href to a document in the same folder. */
export const hrefBeside = ({ path }: GameFile, type: string): string => `${nameOf(path)}#xpointer(/${type})`;

export function loadImages(model: Model, context: OpenContext, diagnostics: Diagnostic[]): Promise<ModelImages> {
  const opening = withImages(context, model);
  return ModelImages.load(model, { ...opening, diagnostics, openTexture: (path) => openTexture(path, opening) });
}

export class MaterialWriter {
  private readonly stems = new Set<string>();
  /** Thousands of materials may have one name. */
  private readonly lastNumbers = new Map<string, number>();
  /** Materials that look alike share a picture, which is known by its recipe and by its bytes. */
  private readonly pictures = new Map<string, { name: string; fields: XmlFields }>();
  private readonly textures = new Map<string, GameFile>();

  /** @param prefix The game path that every file's name starts with. */
  constructor(
    private readonly writer: ModWriter,
    private readonly images: ModelImages,
    private readonly prefix: string,
  ) {}

  /** Gives the href of its document. @param repeats Its coordinates leave the picture. */
  async add(look: Appearance, repeats: boolean): Promise<string> {
    const { name, maps, alphaMode, emissive } = look;
    const plain = `${this.prefix}-${name.replace(/[^\w-]+/g, '_').slice(0, 60) || 'material'}`;
    let [stem, number] = [plain, this.lastNumbers.get(plain) ?? 1];
    while (this.stems.size === this.stems.add(stem.toLowerCase()).size) stem = `${plain}-${++number}`;
    this.lastNumbers.set(plain, number);
    const lost = Object.keys(maps).flatMap((slot) => (slot === 'diffuse' || slot === 'opacity' ? [] : `${slot} map`));
    if (!maps.emissive && emissive.some((channel) => channel > 0)) lost.push('glow');
    if (repeats && maps.diffuse?.mirror?.some(Boolean)) lost.push('mirrored repeats');
    if (lost.length > 0) {
      const message = `The material ${name} is written as one picture, without its ${lost.join(', ')}.`;
      this.writer.diagnostics.push({ severity: 'warning', message });
    }
    const file = await this.writer.fileInRoot(`${stem}.(Material).xdb`);
    await this.writer.addDocument(file, 'Material', {
      Texture: { href: hrefBeside(await this.addTexture(look, repeats, stem), 'Texture') },
      LightingMode: look.lighting === 'unlit' ? 'L_SELFILLUM' : undefined,
      Is2Sided: look.twoSided,
      AlphaMode: ALPHA_MODES[alphaMode],
      AddPlaced: alphaMode === 'additive' || undefined,
    });
    return hrefBeside(file, 'Material');
  }

  private async addTexture(look: Appearance, repeats: boolean, stem: string): Promise<GameFile> {
    const { maps, alphaMode } = look;
    const recipe = this.images.colorRecipe(look);
    // The game's cut-outs have one threshold, so alpha is scaled to put the material's own there.
    const cut = alphaMode === 'cutout' ? CUTOUT_THRESHOLD / Math.max(look.alphaCutoff ?? CUTOUT_THRESHOLD, 1 / 255) : 1;
    const factors = [...look.diffuse, alphaMode === 'opaque' ? 1 : look.opacity * cut];
    const [clampsU, clampsV] = repeats ? (maps.diffuse?.clamp ?? [false, false]) : [true, true];
    const AddrType = clampsU ? (clampsV ? 'CLAMP' : 'WRAP_Y') : clampsV ? 'WRAP_X' : 'WRAP';
    const role = alphaMode === 'cutout' ? 'cutout' : 'color';
    const key = JSON.stringify([recipe, factors, role]);
    let dds = this.pictures.get(key);
    if (!dds) {
      const file = await this.writer.fileInRoot(`${stem}.(Texture).dds`);
      const { bytes, fields } = modelDds(
        await this.picture(recipe, factors),
        role,
        nameOf(file.path),
        this.writer.diagnostics,
      );
      const { sha256 } = digestOf(bytes);
      dds = this.pictures.get(sha256) ?? { name: nameOf(file.path), fields };
      if (!this.pictures.has(sha256)) this.writer.add(file, bytes);
      this.pictures.set(key, dds).set(sha256, dds);
    }
    const known = this.textures.get(dds.name + AddrType);
    if (known) return known;
    const file = await this.writer.fileInRoot(`${stem}.(Texture).xdb`);
    const kind = { Type: 'REGULAR', ConversionType: 'CONVERT_ORDINARY', AddrType };
    await this.writer.addDocument(file, 'Texture', { DestName: { href: dds.name }, ...kind, ...dds.fields });
    this.textures.set(dds.name + AddrType, file);
    return file;
  }

  /** With the material's colour and opacity multiplied in. */
  private async picture(recipe: Recipe, factors: number[]): Promise<Texture> {
    const isPlain = !recipe.path && !recipe.copies;
    const source = isPlain ? blankImage(PLAIN_SIDE, PLAIN_SIDE) : await this.images.image(recipe);
    const data = source.data.map((value, at) => Math.min(255, Math.round((isPlain ? 255 : value) * factors[at & 3])));
    return textureOfImage({ width: source.width, height: source.height, data });
  }
}
