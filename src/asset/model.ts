import { countOf, type Description, type Fact, formatCount, formatNumber, type Json } from './description';

export type Vec3 = [number, number, number];

export interface Bounds {
  min: Vec3;
  max: Vec3;
}

export interface TextureMap {
  /** As the file names it. */
  name: string;
  /** Where it was found, or null. */
  path: string | null;
  /** In the UV space of OBJ files, v up: sampled at uv * scale + offset. */
  offset?: [number, number];
  scale?: [number, number];
  /** For u and for v. Repeats when absent. */
  clamp?: [boolean, boolean];
  /** Bump or normal strength. */
  strength?: number;
  premultiplied?: boolean;
}

export type MapSlot = 'diffuse' | 'ambient' | 'specular' | 'shininess' | 'emissive' | 'opacity' | 'bump' | 'normal';

/** Colours are sRGB from 0 to 1. */
export interface Material {
  name: string;
  diffuse: Vec3;
  ambient: Vec3;
  specular: Vec3;
  emissive: Vec3;
  /** The Phong exponent. */
  shininess: number;
  opacity: number;
  /** MTL's `illum` 0, 1 and 2. */
  lighting: 'unlit' | 'diffuse' | 'specular';
  /** `auto` follows the opacity and the textures' alpha. `overlay` blends over what it lies on without writing depth. */
  alphaMode: 'auto' | 'opaque' | 'cutout' | 'blend' | 'overlay' | 'overlay-depth' | 'additive';
  twoSided: boolean;
  maps: Partial<Record<MapSlot, TextureMap>>;
}

export type Primitive = 'triangles' | 'lines' | 'points';

/** A run of primitives with one name and one material. */
export interface ModelPart {
  object: string;
  group: string;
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
  /** Four bones and four weights per vertex. */
  skin?: { bones: Uint8Array; weights: Float32Array };
  /** Per vertex, the file's position that it was made from. When absent, each has its own. */
  positionIndices?: Uint32Array;
  /** Counter-clockwise from the front. */
  triangles: Uint32Array;
  lines: Uint32Array;
  points: Uint32Array;
  /** The smoothing group of each triangle, 0 for flat, where the file has groups. */
  smoothingGroups?: Uint32Array;
  parts: ModelPart[];
  materials: Material[];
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

export function describeModel(model: Model): Description {
  const { bounds, materials } = model;
  const counts = describeCounts(model.triangles.length / 3, model.positions.length / 3);
  const size = bounds?.max.map((max, axis) => formatNumber(max - bounds.min[axis], 4)).join(' × ');
  return {
    ...counts,
    facts: [...counts.facts, { label: 'Size', value: size ?? 'empty' }, ...(model.facts ?? [])],
    data: {
      ...counts.data,
      bounds: bounds && { ...bounds },
      materials: materials.map(({ name, maps }) => ({ name, texture: maps.diffuse?.path ?? null })),
      ...model.data,
    },
  };
}
