import { type Document, type Material, type Texture, TextureInfo } from '@gltf-transform/core';
import { parse } from 'pathe';
import type { MapSlot, TextureMap, Vec3 } from '../../asset/model';
import { type Appearance, CUTOUT_THRESHOLD, uvTransformOf } from '../../mesh/draw/appearance';
import type { ModelImages, Recipe } from '../modelImages';

/** Core glTF has no place for these. */
export const SLOTS_LEFT_OUT: readonly MapSlot[] = ['ambient', 'specular', 'shininess', 'bump'];

const unit = (value: number): number => Math.max(0, Math.min(1, value || 0));

export function toLinear(srgb: number): number {
  return srgb <= 0.04045 ? unit(srgb / 12.92) : unit(((srgb + 0.055) / 1.055) ** 2.4);
}

export interface GlbMaterial {
  material: Material;
  /** One for each set of UVs that it reads. Core glTF has no texture transform, so they are applied to the vertices. */
  uvTransforms: number[][];
}

export class GlbMaterials {
  private readonly textures = new Map<string, Texture>();
  private readonly materials = new Map<Appearance, GlbMaterial>();

  constructor(
    private readonly document: Document,
    private readonly images: ModelImages,
  ) {}

  async get(look: Appearance): Promise<GlbMaterial> {
    const made = this.materials.get(look) ?? (await this.make(look));
    this.materials.set(look, made);
    return made;
  }

  private async texture(recipe: Recipe): Promise<Texture> {
    const key = JSON.stringify(recipe);
    const known = this.textures.get(key);
    if (known) return known;
    const { bytes, type } = await this.images.file(recipe);
    const texture = this.document
      .createTexture(parse(recipe.path ?? '').name)
      .setImage(bytes)
      .setMimeType(`image/${type}`);
    this.textures.set(key, texture);
    return texture;
  }

  private async make(look: Appearance): Promise<GlbMaterial> {
    const { diffuse, opacity, emissive, normal } = look.maps;
    const isUnlit = look.lighting === 'unlit';
    const color = look.diffuse.map(toLinear) as Vec3;
    const isMatte = Math.max(...look.specular) <= 0;
    const material = this.document
      .createMaterial(look.name)
      .setBaseColorFactor([...(isUnlit ? ([0, 0, 0] as const) : color), unit(look.opacity)])
      .setEmissiveFactor(isUnlit ? color : (look.emissive.map(toLinear) as Vec3))
      .setMetallicFactor(0)
      // The usual match of a Blinn-Phong exponent to a microfacet width, which is roughness squared.
      .setRoughnessFactor(isMatte ? 1 : unit((2 / (Math.max(0, look.shininess) + 2)) ** 0.25))
      .setDoubleSided(look.twoSided)
      .setAlphaMode(look.alphaMode === 'opaque' ? 'OPAQUE' : look.alphaMode === 'cutout' ? 'MASK' : 'BLEND')
      .setAlphaCutoff(CUTOUT_THRESHOLD);

    const uvTransforms: number[][] = [];
    const place = (info: TextureInfo | null, map: TextureMap): void => {
      const transform = uvTransformOf(map);
      const known = uvTransforms.findIndex((other) => other.join() === transform.join());
      const wrap = (axis: number): 33071 | 33648 | 10497 =>
        TextureInfo.WrapMode[map.clamp?.[axis] ? 'CLAMP_TO_EDGE' : 'REPEAT'];
      info
        ?.setTexCoord(known < 0 ? uvTransforms.push(transform) - 1 : known)
        .setWrapS(wrap(0))
        .setWrapT(wrap(1));
    };
    const base = diffuse ?? opacity;
    if (base) {
      const recipe: Recipe = diffuse ? this.images.recipe(look, 'diffuse', diffuse) : { alpha: 'keep' };
      if (opacity?.path) recipe.mask = { path: opacity.path, channel: look.usesOpacityAlpha ? 3 : 0 };
      place(material.setBaseColorTexture(await this.texture(recipe)).getBaseColorTextureInfo(), base);
    }
    // An unlit surface is a black one that glows with its colour.
    const [glowSlot, glow] = isUnlit ? (['diffuse', diffuse] as const) : (['emissive', emissive] as const);
    if (glow) {
      material.setEmissiveTexture(await this.texture(this.images.recipe(look, glowSlot, glow)));
      place(material.getEmissiveTextureInfo(), glow);
    }
    if (normal) {
      material.setNormalTexture(await this.texture(this.images.recipe(look, 'normal', normal)));
      place(material.setNormalScale(normal.strength ?? 1).getNormalTextureInfo(), normal);
    }
    return { material, uvTransforms };
  }
}
