import { parse } from 'pathe';
import type { MapSlot, TextureMap } from '../../asset/model';
import { linearOf, unit } from '../../mesh/colors';
import type { Appearance } from '../../mesh/draw/appearance';
import { uvMatrixOf, uvTransformOf } from '../../mesh/draw/textureUse';
import type { ModelImages, Recipe } from '../modelImages';
import { NEAREST, WRAPS } from './constants';
import type { GlbFile } from './glbFile';

/** Core glTF has no place for these. */
export const SLOTS_LEFT_OUT: readonly MapSlot[] = ['ambient', 'specular', 'shininess', 'bump'];

export interface GlbMaterial {
  index: number;
  /** Core glTF has no texture transform, so one that all its maps share is applied to the vertices. */
  uvMatrix?: number[];
  hasNormalMap: boolean;
}

function roughnessOf({ pbr, specular, shininess }: Appearance): number {
  // The usual match of a Blinn-Phong exponent to a microfacet width, which is roughness squared.
  return unit(pbr?.roughness ?? (Math.max(...specular) <= 0 ? 1 : (2 / (Math.max(0, shininess) + 2)) ** 0.25));
}

/** glTF wants roughness in green and metalness in blue, of one image. */
function metalRoughRecipe({ roughness, metallic }: Appearance['maps']): Recipe {
  const copies = [roughness, metallic].flatMap((map, index) =>
    map?.path ? [{ path: map.path, channel: map.channel ?? 0, to: [index + 1] }] : [],
  );
  const isPacked =
    copies.length === 2 && copies.every(({ path, channel, to }) => path === copies[0].path && channel === to[0]);
  return isPacked ? { path: copies[0].path, alpha: 'keep' } : { alpha: 'keep', copies };
}

export class GlbMaterials {
  /** Images, samplers and textures, by their JSON. */
  private readonly indices = new Map<string, number>();
  private readonly materials = new Map<Appearance, GlbMaterial>();

  constructor(
    private readonly file: GlbFile,
    private readonly images: ModelImages,
  ) {}

  async get(look: Appearance): Promise<GlbMaterial> {
    const made = this.materials.get(look) ?? (await this.make(look));
    this.materials.set(look, made);
    return made;
  }

  private async once(
    list: 'images' | 'samplers' | 'textures',
    facts: object,
    make = (): object | Promise<object> => facts,
  ): Promise<number> {
    const key = list + JSON.stringify(facts);
    const index = this.indices.get(key) ?? this.file.add(list, await make());
    this.indices.set(key, index);
    return index;
  }

  private async texture(recipe: Recipe, { clamp, mirror, isNearest }: TextureMap): Promise<number> {
    const source = await this.once('images', recipe, async () => {
      const { bytes, type } = await this.images.file(recipe);
      return {
        name: parse(recipe.path ?? recipe.copies?.[0].path ?? '').name,
        mimeType: `image/${type}`,
        bufferView: this.file.view(bytes),
      };
    });
    const [wrapS, wrapT] = [0, 1].map((axis) => WRAPS[clamp?.[axis] ? 'clamp' : mirror?.[axis] ? 'mirror' : 'repeat']);
    return this.once('textures', {
      source,
      sampler: await this.once('samplers', { wrapS, wrapT, magFilter: isNearest ? NEAREST : undefined }),
    });
  }

  private transformOf(map: TextureMap): object {
    const [scaleU, scaleV, ...offset] = uvTransformOf(map);
    this.file.extensions.add('KHR_texture_transform');
    return { KHR_texture_transform: { scale: [scaleU, scaleV], offset, rotation: map.rotation } };
  }

  private extensionsOf({ lighting, emissiveStrength }: Appearance): object | undefined {
    const extensions =
      lighting === 'unlit'
        ? { KHR_materials_unlit: {} }
        : emissiveStrength === undefined
          ? undefined
          : { KHR_materials_emissive_strength: { emissiveStrength: Math.max(0, emissiveStrength) } };
    for (const name in extensions) this.file.extensions.add(name);
    return extensions;
  }

  private async make(look: Appearance): Promise<GlbMaterial> {
    const { images } = this;
    const { maps, alphaMode, alphaCutoff } = look;
    // Opacity shares an image with the colour, and metalness with the roughness.
    const [base, metalRough] = [maps.diffuse ?? maps.opacity, maps.roughness ?? maps.metallic];
    const written = [base, metalRough, maps.emissive, maps.normal, maps.occlusion];
    const matrices = written.flatMap((map) => (map ? [uvMatrixOf(map)] : []));
    const isShared = new Set(matrices.map(String)).size <= 1;
    const place = async (
      map: TextureMap | undefined,
      recipeOf: (map: TextureMap) => Recipe,
      more = {},
    ): Promise<object | undefined> => {
      if (!map) return undefined;
      return {
        index: await this.texture(recipeOf(map), map),
        ...more,
        extensions: isShared ? undefined : this.transformOf(map),
      };
    };
    const slot = (name: MapSlot, more?: object): Promise<object | undefined> =>
      place(maps[name], (map) => images.recipe(look, name, map), more);
    const index = this.file.add('materials', {
      name: look.name,
      pbrMetallicRoughness: {
        baseColorFactor: [...look.diffuse.map(linearOf), unit(look.opacity)],
        baseColorTexture: await place(base, () => images.colorRecipe(look)),
        metallicFactor: unit(look.pbr?.metallic ?? 0),
        roughnessFactor: roughnessOf(look),
        metallicRoughnessTexture: await place(metalRough, () => metalRoughRecipe(maps)),
      },
      emissiveFactor: look.emissive.map(linearOf),
      emissiveTexture: await slot('emissive'),
      normalTexture: await slot('normal', { scale: maps.normal?.strength }),
      occlusionTexture: await slot('occlusion', { strength: unit(maps.occlusion?.strength ?? 1) }),
      doubleSided: look.twoSided,
      alphaMode: alphaMode === 'opaque' ? 'OPAQUE' : alphaMode === 'cutout' ? 'MASK' : 'BLEND',
      alphaCutoff: alphaMode === 'cutout' && alphaCutoff !== undefined ? Math.max(0, alphaCutoff) : undefined,
      extensions: this.extensionsOf(look),
    });
    return { index, uvMatrix: isShared ? matrices.at(0) : undefined, hasNormalMap: maps.normal !== undefined };
  }
}
