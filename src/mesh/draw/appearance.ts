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
import { isAlphaOpacity } from './alphaGuess';
import type { ImageTraits } from './textureUse';

export { type ImageTraits, traitsOf } from './textureUse';

export const CUTOUT_THRESHOLD = 0.5;

/** The maps that hold colours. The others hold data. */
export const COLOR_SLOTS: readonly MapSlot[] = ['diffuse', 'ambient', 'specular', 'emissive'];

/** What to make of a diffuse map's alpha where the material does not say whether it is opacity. */
export type AlphaChoice = 'auto' | 'use' | 'ignore';

/** A material with its alpha mode decided, and only the maps that could be loaded. */
export interface Appearance extends Material {
  alphaMode: Exclude<Material['alphaMode'], 'auto'>;
  /** Whether the diffuse map's alpha counts. */
  usesDiffuseAlpha: boolean;
  /** The material left that open, and the map has alpha that could count. */
  isAlphaGuessed: boolean;
  /** The opacity map holds opacity in its alpha, not in its grey value. */
  usesOpacityAlpha: boolean;
  /** Its transparency hides all of it. */
  isInvisible: boolean;
}

export type TraitsLookup = (path: string) => ImageTraits | undefined;

const WHITE: Vec3 = [1, 1, 1];

function appearanceOf(material: Material, lookUp: TraitsLookup, isOpacity: (map: TextureMap) => boolean): Appearance {
  const traits = (map?: TextureMap): ImageTraits | undefined => (map?.path ? lookUp(map.path) : undefined);
  const maps: Material['maps'] = Object.fromEntries(Object.entries(material.maps).filter(([, map]) => traits(map)));
  if (traits(maps.bump)?.isNormalMap) {
    maps.normal ??= maps.bump;
    delete maps.bump;
  }
  const colour = (slot: 'diffuse' | 'specular' | 'emissive'): Vec3 =>
    maps[slot] && !material.pbr ? colorBesideMap(material[slot]) : material[slot];

  const diffuseAlpha = traits(maps.diffuse)?.alpha ?? 'opaque';
  const opacityAlpha = traits(maps.opacity)?.alpha;
  const isAuto = material.alphaMode === 'auto';
  // Many 32-bit BMP and TGA files leave their unused alpha at zero.
  const isAlphaGuessed = isAuto && !maps.opacity && (diffuseAlpha === 'binary' || diffuseAlpha === 'smooth');
  const usesDiffuseAlpha = isAuto
    ? isAlphaGuessed && isOpacity(maps.diffuse!)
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
    isAlphaGuessed,
    usesOpacityAlpha: opacityAlpha === 'binary' || opacityAlpha === 'smooth',
    isInvisible: canHide && (material.opacity <= 0 || (usesDiffuseAlpha && diffuseAlpha === 'empty')),
  };
}

type Painted = Pick<Model, 'materials' | 'colors' | 'uvs'> &
  Partial<Pick<Model, 'positions' | 'triangles'>> & {
    /** `start`, where a part has one, is its place in `triangles`. */
    parts: readonly (ModelPart & { start?: number })[];
  };

/** By material index. The last is for parts without a material. */
export function appearancesOf(model: Painted, lookUp: TraitsLookup, choice: AlphaChoice = 'auto'): Appearance[] {
  const { materials, colors, positions, uvs, parts, triangles } = model;
  const plain = { ...defaultMaterial(''), specular: [0.25, 0.25, 0.25] as Vec3, ...(colors && { diffuse: WHITE }) };
  const runs = materials.map((): Uint32Array[] => []);
  for (const { material, primitive, first, start = first, count } of parts)
    if (triangles && primitive === 'triangles')
      runs[material]?.push(triangles.subarray(start * 3, (start + count) * 3));
  const isOpacity = (material: number, map: TextureMap): boolean => {
    if (choice !== 'auto') return choice === 'use';
    const { clearCells } = lookUp(map.path!) ?? {};
    return (
      !clearCells || !positions || !uvs || isAlphaOpacity(map, clearCells, { positions, uvs, runs: runs[material] })
    );
  };
  return [...materials, plain].map((material, index) =>
    appearanceOf(material, uvs ? lookUp : () => undefined, (map) => isOpacity(index, map)),
  );
}

export function appearanceAt(appearances: readonly Appearance[], material: number): Appearance {
  return appearances[material] ?? appearances[appearances.length - 1];
}

/** Whether a faithful picture would be empty, because transparency hides every part. */
export function hidesEverything({ parts }: Painted, appearances: readonly Appearance[]): boolean {
  const drawn = parts.filter(({ undrawn, count }) => !undrawn && count > 0);
  return drawn.length > 0 && drawn.every(({ material }) => appearanceAt(appearances, material).isInvisible);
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
