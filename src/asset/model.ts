import type { Bone, Clip, Vec3 } from './animation';
import { countOf, type Description, type Fact, formatCount, formatNumber, type Json } from './description';

export type { Vec3 };

export interface Bounds {
  min: Vec3;
  max: Vec3;
}

export interface TextureMap {
  /** As the file names it. */
  name: string;
  /** Where it was found, or null. An embedded image has a path that only `Model.images` knows. */
  path: string | null;
  /** In the UV space of OBJ files, v up: sampled at uv * scale + offset. */
  offset?: [number, number];
  scale?: [number, number];
  /** In radians, between the scale and the offset, as KHR_texture_transform has it. */
  rotation?: number;
  /** For u and for v. Repeats when both are absent. */
  clamp?: [boolean, boolean];
  mirror?: [boolean, boolean];
  /** Enlarged without smoothing. */
  isNearest?: boolean;
  /** Which of red, green and blue holds a metallic, roughness or occlusion value. Red when absent. */
  channel?: number;
  /** Bump, normal or occlusion strength. */
  strength?: number;
  premultiplied?: boolean;
}

export type MapSlot =
  | 'diffuse'
  | 'ambient'
  | 'specular'
  | 'shininess'
  | 'emissive'
  | 'opacity'
  | 'bump'
  | 'normal'
  | 'metallic'
  | 'roughness'
  | 'occlusion';

/** Colours are sRGB from 0 to 1. */
export interface Material {
  name: string;
  diffuse: Vec3;
  ambient: Vec3;
  specular: Vec3;
  emissive: Vec3;
  /** Multiplies the emitted light. 1 when absent. */
  emissiveStrength?: number;
  /** Metallic-roughness shading, with `diffuse` as the base colour. The specular and ambient values are then unused. */
  pbr?: { metallic: number; roughness: number };
  /** The Phong exponent. */
  shininess: number;
  opacity: number;
  /** MTL's `illum` 0, 1 and 2. */
  lighting: 'unlit' | 'diffuse' | 'specular';
  /** `auto` follows the opacity and the textures' alpha. `overlay` blends over what it lies on without writing depth. */
  alphaMode: 'auto' | 'opaque' | 'cutout' | 'blend' | 'overlay' | 'overlay-depth' | 'additive';
  /** A cut-out hides what has less alpha. 0.5 when absent. */
  alphaCutoff?: number;
  twoSided: boolean;
  maps: Partial<Record<MapSlot, TextureMap>>;
}

export type Primitive = 'triangles' | 'lines' | 'points';

/** A run of primitives with one name and one material. */
export interface ModelPart {
  object: string;
  group: string;
  /** An index into `Model.nodes`. */
  node?: number;
  /** An index into `Model.materials`, or -1. */
  material: number;
  /** The name that the file asks for, when no library defines it. */
  missingMaterial?: string;
  primitive: Primitive;
  /** Counted in primitives, not indices. */
  first: number;
  count: number;
  /** In the file, but not drawn by the program that it is made for. */
  undrawn?: boolean;
}

/** Four bones and four weights per vertex. A vertex whose weights are all zero does not move. */
export interface Skin {
  bones: Uint16Array;
  weights: Float32Array;
}

/** One set of render vertices, which all parts index. */
export interface Model {
  kind: 'mesh';
  upAxis: 'y' | 'z';
  /** x, y, z per vertex, relative to `origin`. */
  positions: Float32Array;
  /** Added to every position. Zero, unless the model lies so far out that float32 would lose its detail. */
  origin: Vec3;
  /** Unit length. Absent, or zero at a vertex, where the file gives none: see mesh/normals. */
  normals?: Float32Array;
  /** u, v per vertex; v = 0 is the texture's top row. */
  uvs?: Float32Array;
  /** sRGB RGBA8 per vertex. */
  colors?: Uint8Array;
  /** x, y, z and the bitangent's sign per vertex, as glTF has them. */
  tangents?: Float32Array;
  /** With a skeleton, every bone that has weight is one of its bones. */
  skin?: Skin;
  /** Per vertex, the file's position that it was made from. When absent, each has its own. */
  positionIndices?: Uint32Array;
  /** Counter-clockwise from the front. */
  triangles: Uint32Array;
  lines: Uint32Array;
  points: Uint32Array;
  /** For each triangle, 1 where it is part of the same polygon as the one before. Absent where all are triangles. */
  continuesFace?: Uint8Array;
  /** The smoothing group of each triangle, 0 for flat, where the file has groups. */
  smoothingGroups?: Uint32Array;
  parts: ModelPart[];
  materials: Material[];
  /** The scene's hierarchy, with parents first and -1 for none. Its transforms are already in the positions. */
  nodes?: { name: string; parent: number }[];
  /** Embedded image files, by the path that maps name them with: see formats/embeddedImages. */
  images?: Map<string, Uint8Array>;
  skeleton?: Bone[];
  clips?: Clip[];
  /** The names of clips whose files were not found or cannot be read. */
  missingClips?: string[];
  /** Set for a file that holds bones alone. Its lines join them. */
  bonesOnly?: 'skeleton' | 'animation';
  /** Over the whole file, with `origin` added. Null without vertices. */
  bounds: Bounds | null;
  /** The file that holds the triangles, where that may be another than the one that was opened. */
  geometryPath?: string;
  /** Under `wantsPreview`, the reader did not wait for all that belongs to the model. Opening it again does. */
  isPartial?: boolean;
  /** What only this format has to tell, for people and for `helio info --json`. No code reads them. */
  facts?: Fact[];
  data?: Record<string, Json>;
}

/** Limits, set above what a GPU draws and near what one process can hold. */
export const MAX_MODEL_VERTICES = 100_000_000;
export const MAX_MODEL_TRIANGLES = 200_000_000;

const MAX_LISTED_CLIPS = 24;

/** A map is multiplied by its colour, but a black one beside a map is an exporter's placeholder, as in Maya's files. */
export function colorBesideMap(color: Vec3): Vec3 {
  return color.every((channel) => channel === 0) ? [1, 1, 1] : color;
}

export function defaultMaterial(name: string): Material {
  return {
    name,
    diffuse: [0.8, 0.8, 0.8],
    ambient: [0, 0, 0],
    specular: [0, 0, 0],
    emissive: [0, 0, 0],
    shininess: 32,
    opacity: 1,
    lighting: 'specular',
    alphaMode: 'auto',
    twoSided: true,
    maps: {},
  };
}

/** A vector or a colour, as "1, 0.5, 0". */
export function numbersText(values: readonly number[], digits = 4): string {
  return values.map((value) => formatNumber(value, digits)).join(', ');
}

/** The part of a description that a header can give. */
export function describeCounts(triangleCount: number, vertexCount: number): Description {
  const vertices = countOf(vertexCount, 'vertex', 'vertices');
  return {
    kind: 'mesh',
    summary: `${countOf(triangleCount, 'triangle')} · ${vertices}`,
    facts: [
      { label: 'Triangles', value: formatCount(triangleCount) },
      { label: 'Vertices', value: formatCount(vertexCount) },
    ],
    data: { vertexCount, triangleCount },
  };
}

function describeAnimation({ skeleton, clips, missingClips = [] }: Model): Pick<Description, 'facts' | 'data'> {
  const names = clips?.map(({ name, duration }) => `${name} (${formatNumber(duration, 3)} s)`) ?? [];
  const listed = [...names.slice(0, MAX_LISTED_CLIPS), ...(names.length > MAX_LISTED_CLIPS ? ['…'] : [])];
  const facts = [
    { label: 'Bones', value: skeleton ? formatCount(skeleton.length) : '' },
    { label: 'Clips', value: listed.join(', ') },
    { label: 'Missing clips', value: missingClips.slice(0, MAX_LISTED_CLIPS).join(', ') },
  ];
  return {
    facts: facts.filter(({ value }) => value !== ''),
    data: {
      boneCount: skeleton?.length,
      clips: clips?.map(({ name, duration }) => ({ name, duration })) ?? [],
      missingClips: missingClips.length > 0 ? missingClips : undefined,
    },
  };
}

function describeBones({ bonesOnly: kind = 'skeleton', skeleton = [], clips, facts = [], data }: Model): Description {
  const duration = clips?.at(0)?.duration;
  const seconds = duration === undefined ? [] : [`${formatNumber(duration, 3)} s`];
  return {
    kind,
    summary: [...seconds, countOf(skeleton.length, 'bone')].join(' · '),
    facts: [
      { label: 'Bones', value: formatCount(skeleton.length) },
      ...seconds.map((value) => ({ label: 'Duration', value })),
      ...facts,
    ],
    data: { boneCount: skeleton.length, duration, ...data },
  };
}

export function describeModel(model: Model): Description {
  if (model.bonesOnly) return describeBones(model);
  const { bounds, materials, clips = [] } = model;
  const counts = describeCounts(model.triangles.length / 3, model.positions.length / 3);
  const animation = describeAnimation(model);
  const size = bounds?.max.map((max, axis) => formatNumber(max - bounds.min[axis], 4)).join(' × ');
  return {
    kind: 'mesh',
    summary: counts.summary + (clips.length > 0 ? ` · ${countOf(clips.length, 'clip')}` : ''),
    facts: [...counts.facts, { label: 'Size', value: size ?? 'empty' }, ...animation.facts, ...(model.facts ?? [])],
    data: {
      ...counts.data,
      bounds: bounds && { ...bounds },
      materials: materials.map(({ name, maps }) => ({ name, texture: maps.diffuse?.path ?? null })),
      ...animation.data,
      ...model.data,
    },
  };
}
