// How a material looks once its textures are known. The viewer, the thumbnails and the GLB writer all follow this.
import {
  colorBesideMap,
  defaultMaterial,
  type MapSlot,
  type Material,
  type Model,
  type ModelPart,
  type TextureMap,
  type Vec3,
} from '../../asset/model';

export const CUTOUT_THRESHOLD = 0.5;

/** What a texture's pixels say about the way to draw it. */
export interface ImageTraits {
  /** `binary` is on or off but for soft edges, and `empty` is transparent throughout. */
  alpha: 'opaque' | 'binary' | 'smooth' | 'empty';
  /** Exporters often name a normal map on a `bump` line. */
  isNormalMap: boolean;
}

const MAX_SAMPLED_PIXELS = 1 << 16;
const SOFT_EDGE_SHARE = 0.25;

export function traitsOf(rgba: Uint8Array | Uint8ClampedArray): ImageTraits {
  // An odd step does not stay in the same columns of a power-of-two image.
  const step = 4 * (Math.floor(rgba.length / 4 / MAX_SAMPLED_PIXELS) | 1);
  let [count, clear, solid, unitVectors] = [0, 0, 0, 0];
  for (let at = 0; at < rgba.length; at += step, count++) {
    if (rgba[at + 3] < 8) clear++;
    else if (rgba[at + 3] > 247) solid++;
    const x = rgba[at] / 127.5 - 1;
    const y = rgba[at + 1] / 127.5 - 1;
    const z = rgba[at + 2] / 127.5 - 1;
    if (z > 0.3 && Math.abs(x * x + y * y + z * z - 1) < 0.25 && Math.max(Math.abs(x - z), Math.abs(y - z)) > 0.2)
      unitVectors++;
  }
  const isNormalMap = unitVectors > 0.8 * count;
  if (solid === count) return { alpha: 'opaque', isNormalMap };
  if (clear === count) return { alpha: 'empty', isNormalMap };
  return { alpha: count - clear - solid > SOFT_EDGE_SHARE * (count - clear) ? 'smooth' : 'binary', isNormalMap };
}

/** A material with its alpha mode decided, and only the maps that could be loaded. */
export interface Appearance extends Material {
  alphaMode: Exclude<Material['alphaMode'], 'auto'>;
  /** Whether the diffuse map's alpha counts. */
  usesDiffuseAlpha: boolean;
  /** The opacity map holds opacity in its alpha, not in its grey value. */
  usesOpacityAlpha: boolean;
  /** Its transparency hides all of it. */
  isInvisible: boolean;
}

export type TraitsLookup = (path: string) => ImageTraits | undefined;

const WHITE: Vec3 = [1, 1, 1];

function appearanceOf(material: Material, lookUp: TraitsLookup): Appearance {
  const traits = (map?: TextureMap): ImageTraits | undefined => (map?.path ? lookUp(map.path) : undefined);
  const maps: Material['maps'] = Object.fromEntries(Object.entries(material.maps).filter(([, map]) => traits(map)));
  if (traits(maps.bump)?.isNormalMap) {
    maps.normal ??= maps.bump;
    delete maps.bump;
  }
  const colour = (slot: 'diffuse' | 'specular' | 'emissive'): Vec3 =>
    maps[slot] ? colorBesideMap(material[slot]) : material[slot];

  const diffuseAlpha = traits(maps.diffuse)?.alpha ?? 'opaque';
  const opacityAlpha = traits(maps.opacity)?.alpha;
  const isAuto = material.alphaMode === 'auto';
  // Many 32-bit BMP and TGA files leave their unused alpha at zero.
  const usesDiffuseAlpha = isAuto
    ? !maps.opacity && (diffuseAlpha === 'binary' || diffuseAlpha === 'smooth')
    : material.alphaMode !== 'opaque' && diffuseAlpha !== 'opaque';
  const alpha = opacityAlpha ?? (usesDiffuseAlpha ? diffuseAlpha : undefined);
  const automatic = material.opacity < 1 || (alpha && alpha !== 'binary') ? 'blend' : alpha ? 'cutout' : 'opaque';
  const alphaMode = material.alphaMode === 'auto' ? automatic : material.alphaMode;
  const canHide = alphaMode !== 'opaque' && alphaMode !== 'additive';
  return {
    ...material,
    diffuse: colour('diffuse'),
    specular: material.lighting === 'specular' ? colour('specular') : [0, 0, 0],
    emissive: colour('emissive'),
    maps,
    alphaMode,
    usesDiffuseAlpha,
    usesOpacityAlpha: opacityAlpha === 'binary' || opacityAlpha === 'smooth',
    isInvisible: canHide && (material.opacity <= 0 || (usesDiffuseAlpha && diffuseAlpha === 'empty')),
  };
}

type Painted = Pick<Model, 'materials' | 'colors' | 'uvs'> & { parts: readonly ModelPart[] };

/** By material index. The last is for parts without a material. */
export function appearancesOf({ materials, colors, uvs }: Painted, lookUp: TraitsLookup): Appearance[] {
  const plain = { ...defaultMaterial(''), specular: [0.25, 0.25, 0.25] as Vec3, ...(colors && { diffuse: WHITE }) };
  return [...materials, plain].map((material) => appearanceOf(material, uvs ? lookUp : () => undefined));
}

export function appearanceAt(appearances: readonly Appearance[], material: number): Appearance {
  return appearances[material] ?? appearances[appearances.length - 1];
}

/** Whether a faithful picture would be empty, because transparency hides every part. */
export function hidesEverything({ parts }: Painted, appearances: readonly Appearance[]): boolean {
  const drawn = parts.filter(({ undrawn, count }) => !undrawn && count > 0);
  return drawn.length > 0 && drawn.every(({ material }) => appearanceAt(appearances, material).isInvisible);
}

/** Scale u, scale v, offset u, offset v, for the model's own UVs, whose v runs down. */
export function uvTransformOf({ scale = [1, 1], offset = [0, 0] }: TextureMap): [number, number, number, number] {
  return [scale[0], scale[1], offset[0], 1 - scale[1] - offset[1]];
}

/** The files that the model's parts are painted with, in any slot or in these. */
export function texturePathsOf(
  { materials, parts }: Pick<Painted, 'materials' | 'parts'>,
  slots?: readonly MapSlot[],
): string[] {
  const used = [...new Set(parts.map(({ material }) => material))].filter((material) => material >= 0);
  const maps = used.flatMap((index) => Object.entries(materials[index].maps));
  const wanted = maps.filter(([slot]) => slots?.includes(slot as MapSlot) ?? true);
  return [...new Set(wanted.flatMap(([, map]) => map?.path ?? []))];
}
