import type { DecodeContext } from '../../asset/format';
import { defaultMaterial, type MapSlot, type Material, type TextureMap, type Vec3 } from '../../asset/model';
import { srgbOf, unit } from '../../mesh/colors';
import { FaultLog, quoted } from '../faults';
import { NEAREST, WRAPS } from './constants';
import type { Gltf } from './document';
import type { SceneNode } from './scene';
import type { Item, TextureInfo } from './schema';
import { fileNameOf, findUri, isDataUri } from './uris';

const ALPHA_MODES = { OPAQUE: 'opaque', MASK: 'cutout', BLEND: 'blend' } as const;
/** glTF keeps both in one image. */
const CHANNELS: Partial<Record<MapSlot, number>> = { roughness: 1, metallic: 2 };
const MAX_NAME_LENGTH = 60;

export interface SceneMaterials {
  /** In the file's order. One that nothing shown uses has no maps. */
  materials: Material[];
  /** For each material, the set of UVs that its maps read. A Model has one. */
  uvSets: number[];
  /** The images inside the file, by the paths that the maps give them. */
  embedded: Map<string, Item<'images'>>;
}

const uvSetOf = ({ texCoord, extensions }: TextureInfo): number =>
  extensions?.KHR_texture_transform?.texCoord ?? texCoord;

/** The same in every run, and safe as a file's name, since a cook names the texture after it. */
function embeddedName({ name, uri = '', mimeType = uri.slice(0, 40) }: Item<'images'>, index: number): string {
  const stem = name.replace(/\.(png|jpe?g|webp|ktx2)$/i, '').replace(/[^\p{L}\p{N}_-]+/gu, '_');
  const extension = /image\/(jpeg|webp|ktx2)/.exec(mimeType)?.[1] ?? 'png';
  return `${index}-${[...stem].slice(0, MAX_NAME_LENGTH).join('') || 'image'}.${extension}`;
}

function surfaceOf(json: Item<'materials'>, index: number): Material {
  const { baseColorFactor, metallicFactor, roughnessFactor } = json.pbrMetallicRoughness;
  const { KHR_materials_unlit: unlit, KHR_materials_emissive_strength: glow } = json.extensions ?? {};
  const glossy = json.extensions?.KHR_materials_pbrSpecularGlossiness;
  const color = glossy?.diffuseFactor ?? baseColorFactor;
  return {
    ...defaultMaterial(json.name || `Material ${index}`),
    diffuse: color.slice(0, 3).map(srgbOf) as Vec3,
    emissive: json.emissiveFactor.map(srgbOf) as Vec3,
    opacity: json.alphaMode === 'OPAQUE' ? 1 : unit(color[3]),
    lighting: unlit ? 'unlit' : 'specular',
    alphaMode: ALPHA_MODES[json.alphaMode],
    twoSided: json.doubleSided,
    // A map of gloss is not read, and counts as half: its factor alone would make every such surface a mirror.
    pbr: glossy
      ? { metallic: 0, roughness: unit(1 - glossy.glossinessFactor * (glossy.specularGlossinessTexture ? 0.5 : 1)) }
      : { metallic: unit(metallicFactor), roughness: unit(roughnessFactor) },
    ...(json.alphaMode === 'MASK' && json.alphaCutoff !== undefined && { alphaCutoff: json.alphaCutoff }),
    ...(glow?.emissiveStrength !== undefined && { emissiveStrength: glow.emissiveStrength }),
  };
}

function texturesOf(json: Item<'materials'>): [MapSlot, TextureInfo][] {
  const { baseColorTexture, metallicRoughnessTexture } = json.pbrMetallicRoughness;
  const glossy = json.extensions?.KHR_materials_pbrSpecularGlossiness;
  const slots: [MapSlot, TextureInfo | undefined][] = [
    ['diffuse', glossy?.diffuseTexture ?? baseColorTexture],
    ['normal', json.normalTexture],
    ['roughness', glossy ? undefined : metallicRoughnessTexture],
    ['metallic', glossy ? undefined : metallicRoughnessTexture],
    ['emissive', json.emissiveTexture],
    ['occlusion', json.occlusionTexture],
  ];
  return slots.flatMap(([slot, info]) => (info ? [[slot, info]] : []));
}

function samplingOf(gltf: Gltf, info: TextureInfo, texture: Item<'textures'>): Partial<TextureMap> {
  const { wrapS, wrapT, magFilter } =
    texture.sampler === undefined ? ({} as Item<'samplers'>) : gltf.item('samplers', texture.sampler, texture);
  const wraps = (mode: number): [boolean, boolean] => [wrapS === mode, wrapT === mode];
  const transform = info.extensions?.KHR_texture_transform;
  const { scale = [1, 1] as [number, number], offset = [0, 0], rotation } = transform ?? {};
  const strength = info.scale ?? info.strength ?? 1;
  const sampling: Partial<TextureMap> = {};
  // A map's offset is in OBJ's UVs, whose v runs up.
  if (transform) Object.assign(sampling, { scale, offset: [offset[0], 1 - scale[1] - offset[1]] });
  if (rotation) sampling.rotation = rotation;
  if (wraps(WRAPS.clamp).includes(true)) sampling.clamp = wraps(WRAPS.clamp);
  if (wraps(WRAPS.mirror).includes(true)) sampling.mirror = wraps(WRAPS.mirror);
  if (magFilter === NEAREST) sampling.isNearest = true;
  if (strength !== 1) sampling.strength = strength;
  return sampling;
}

export function readMaterials(gltf: Gltf, nodes: readonly SceneNode[], context: DecodeContext): SceneMaterials {
  const found: SceneMaterials = { materials: gltf.json.materials.map(surfaceOf), uvSets: [], embedded: new Map() };
  const faults = new FaultLog();
  const warn = (kind: string, message: string): void => faults.add(kind, 'warning', undefined, () => message);
  const files = new Map<number, Pick<TextureMap, 'name' | 'path'>>();

  const fileOf = (image: Item<'images'>, index: number): Pick<TextureMap, 'name' | 'path'> => {
    if (image.uri === undefined || isDataUri(image.uri)) {
      const name = embeddedName(image, index);
      found.embedded.set(`${context.path}/${name}`, image);
      return { name, path: `${context.path}/${name}` };
    }
    const [name, path = null] = [fileNameOf(image.uri), findUri(image.uri, context)];
    if (path === null)
      warn(
        'image',
        `The texture ${quoted(name)} was not found. Put it where images[${index}] says, or correct its “uri”.`,
      );
    return { name, path };
  };

  const addMaps = (json: Item<'materials'>, index: number): void => {
    const { name, maps } = found.materials[index];
    const textures = texturesOf(json);
    const uvSet = (found.uvSets[index] = textures.length > 0 ? uvSetOf(textures[0][1]) : 0);
    for (const [slot, info] of textures) {
      const texture = gltf.item('textures', info.index, info);
      const source = [texture, ...Object.values(texture.extensions ?? {})].find(
        (each) => each?.source !== undefined,
      )?.source;
      if (source === undefined || uvSetOf(info) !== uvSet) {
        const cause = source === undefined ? 'has no image of a kind that Helio reads' : 'reads a second set of UVs';
        warn(cause, `The ${slot} map of ${quoted(name)} ${cause}, so it is left out.`);
        continue;
      }
      const file = files.get(source) ?? fileOf(gltf.item('images', source, texture), source);
      files.set(source, file);
      maps[slot] = {
        ...file,
        ...samplingOf(gltf, info, texture),
        ...(slot in CHANNELS && { channel: CHANNELS[slot] }),
      };
    }
  };

  for (const mesh of new Set(nodes.map((node) => node.mesh))) {
    for (const primitive of mesh?.primitives ?? []) {
      const { material } = primitive;
      if (material !== undefined && !(material in found.uvSets))
        addMaps(gltf.item('materials', material, primitive), material);
    }
  }
  context.diagnostics.push(...faults.diagnostics());
  return found;
}
