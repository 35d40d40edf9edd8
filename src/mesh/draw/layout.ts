// Lays a model out for the GPU. Each part gets vertices of its own, so that a shader can look up the part's colours
// and visibility in a table, and parts that differ in nothing else share one draw call.
import type { Bounds, Material, Model, ModelPart, Primitive, Vec3 } from '../../asset/model';
import { gather } from '../arrays';
import { boundsOf, originFor } from '../bounds';
import { nextCorner } from '../faces';

export const CORNERS: Record<Primitive, 1 | 2 | 3> = { triangles: 3, lines: 2, points: 1 };

/** A normal is two octahedral coordinates from -NORMAL_RANGE to NORMAL_RANGE, good to a tenth of a degree. */
export const NORMAL_RANGE = 1023;

export interface DrawPart extends ModelPart {
  /** Its first primitive in the DrawMesh. `first` stays the one in the Model. */
  start: number;
  firstVertex: number;
  vertexCount: number;
  /** With the origin added. Null for an empty part. */
  bounds: Bounds | null;
}

/** Consecutive primitives whose materials have the same maps and blending. */
export interface DrawBatch {
  primitive: Primitive;
  start: number;
  count: number;
  /** Indices into `parts`. */
  parts: number[];
}

export interface DrawMesh extends Pick<
  Model,
  | 'upAxis'
  | 'origin'
  | 'positions'
  | 'uvs'
  | 'colors'
  | 'tangents'
  | 'skin'
  | 'triangles'
  | 'lines'
  | 'points'
  | 'materials'
> {
  normals?: Int16Array;
  /** In the Model's order. */
  parts: DrawPart[];
  batches: DrawBatch[];
}

export interface Layout {
  mesh: DrawMesh;
  /** For each vertex of the mesh, the Model's. */
  sources: Uint32Array;
}

export const primitiveCount = (parts: readonly ModelPart[]): number => parts.reduce((sum, { count }) => sum + count, 0);

export function unionOf(all: readonly (Bounds | null)[]): Bounds | null {
  const present = all.filter((bounds) => bounds !== null);
  if (present.length === 0) return null;
  const extreme = (side: keyof Bounds): Vec3 =>
    present[0][side].map((start, axis) => present.reduce((a, b) => Math[side](a, b[side][axis]), start)) as Vec3;
  return { min: extreme('min'), max: extreme('max') };
}

/** Of the parts that are not `undrawn`. */
export function drawnBounds(parts: readonly DrawPart[]): Bounds | null {
  return unionOf(parts.map(({ undrawn, bounds }) => (undrawn ? null : bounds)));
}

/** The positions of some of the model's vertices, relative to another origin. */
function positionsFrom(model: Model, sources: Uint32Array, origin: Vec3): Float32Array {
  const positions = gather(model.positions, 3, sources);
  for (let axis = 0; axis < 3; axis++) {
    const shift = model.origin[axis] - origin[axis];
    if (shift !== 0) for (let at = axis; at < positions.length; at += 3) positions[at] += shift;
  }
  return positions;
}

function octahedral(normals: Float32Array, sources: Uint32Array): Int16Array {
  const packed = new Int16Array(sources.length * 2);
  for (let vertex = 0; vertex < sources.length; vertex++) {
    const from = sources[vertex] * 3;
    const sum = Math.abs(normals[from]) + Math.abs(normals[from + 1]) + Math.abs(normals[from + 2]) || 1;
    const x = normals[from] / sum;
    const y = normals[from + 1] / sum;
    const isBelow = normals[from + 2] < 0;
    packed[vertex * 2] = Math.round(NORMAL_RANGE * (isBelow ? (1 - Math.abs(y)) * (x < 0 ? -1 : 1) : x));
    packed[vertex * 2 + 1] = Math.round(NORMAL_RANGE * (isBelow ? (1 - Math.abs(x)) * (y < 0 ? -1 : 1) : y));
  }
  return packed;
}

export function boundsOfPositions(positions: Float32Array, origin: Vec3): Bounds | null {
  const bounds = boundsOf(positions);
  const shifted = (corner: Vec3): Vec3 => corner.map((value, axis) => value + origin[axis]) as Vec3;
  return bounds && { min: shifted(bounds.min), max: shifted(bounds.max) };
}

function drawState({ maps, alphaMode, alphaCutoff, opacity, twoSided, pbr }: Material): string {
  return JSON.stringify([maps, alphaMode, alphaCutoff, opacity < 1, twoSided, !pbr]);
}

/** The indices of the parts, grouped by `keyOf`, in the order in which each key first occurs. */
export function groupParts<Part>(parts: readonly Part[], keyOf: (part: Part) => unknown): number[][] {
  const groups = new Map<unknown, number[]>();
  parts.forEach((part, index) => {
    const key = keyOf(part);
    if (!groups.get(key)?.push(index)) groups.set(key, [index]);
  });
  return [...groups.values()];
}

/** Numbers vertices in the order of their first use. One that is used again after a `restart` gets a new number. */
class VertexNumbering {
  count = 0;
  private first = 0;
  private readonly latest: Int32Array;
  private readonly all: Uint32Array;

  constructor({ positions, parts }: Model) {
    this.latest = new Int32Array(positions.length / 3).fill(-1);
    const most = ({ count, primitive }: ModelPart): number => Math.min(count * CORNERS[primitive], this.latest.length);
    this.all = new Uint32Array(parts.reduce((sum, part) => sum + most(part), 0));
  }

  /** For each new number, the old one. */
  get sources(): Uint32Array {
    return this.all.subarray(0, this.count);
  }

  restart(): void {
    this.first = this.count;
  }

  copy(indices: Uint32Array, target: Uint32Array, offset: number): void {
    const { latest, all, first } = this;
    let { count } = this;
    for (let at = 0; at < indices.length; at++) {
      const source = indices[at];
      if (latest[source] < first) all[(latest[source] = count++)] = source;
      target[offset + at] = latest[source];
    }
    this.count = count;
  }
}

export function indicesOf(model: Pick<Model, Primitive>, { primitive, count }: ModelPart, first: number): Uint32Array {
  return model[primitive].subarray(first * CORNERS[primitive], (first + count) * CORNERS[primitive]);
}

/** A copy of the indices of parts of one primitive, end to end. */
export function joinedIndices(model: Model, parts: readonly ModelPart[]): Uint32Array {
  const joined = new Uint32Array(primitiveCount(parts) * CORNERS[parts[0].primitive]);
  let filled = 0;
  for (const part of parts) {
    joined.set(indicesOf(model, part, part.first), filled);
    filled += part.count * CORNERS[part.primitive];
  }
  return joined;
}

/** Three pairs of vertices for each triangle. */
export function edgesOf(triangles: Uint32Array): Uint32Array {
  const edges = new Uint32Array(triangles.length * 2);
  for (let corner = 0; corner < triangles.length; corner++) {
    edges[corner * 2] = triangles[corner];
    edges[corner * 2 + 1] = triangles[nextCorner(corner)];
  }
  return edges;
}

/** The same, but with each edge inside a polygon shrunk to a point. @param continuesFace In the Model's order. */
export function polygonEdgesOf({ triangles, parts }: DrawMesh, continuesFace: Uint8Array): Uint32Array {
  const edges = edgesOf(triangles);
  const vertexCount = parts.reduce((sum, part) => sum + part.vertexCount, 0);
  const hideShared = (from: number, to: number): void => {
    const seen = new Map<number, number>();
    for (let at = from; at < to; at += 2) {
      const twin = seen.get(edges[at + 1] * vertexCount + edges[at]);
      if (twin === undefined) seen.set(edges[at] * vertexCount + edges[at + 1], at);
      else [edges[at], edges[twin]] = [edges[at + 1], edges[twin + 1]];
    }
  };
  for (const { first, start, count } of parts.filter(({ primitive }) => primitive === 'triangles')) {
    for (let face = 0, end = 1; face < count; face = end++) {
      while (end < count && continuesFace[first + end]) end++;
      if (end - face > 1) hideShared((start + face) * 6, (start + end) * 6);
    }
  }
  return edges;
}

export function layOut(model: Model): Layout {
  const states = model.materials.map(drawState);
  const parts = model.parts.map((part): DrawPart => ({
    ...part,
    start: 0,
    firstVertex: 0,
    vertexCount: 0,
    bounds: null,
  }));
  const [triangles, lines, points] = [model.triangles, model.lines, model.points].map(
    ({ length }) => new Uint32Array(length),
  );
  const indices = { triangles, lines, points };
  const filled = { triangles: 0, lines: 0, points: 0 };
  const vertices = new VertexNumbering(model);
  const batches = groupParts(parts, (part) => part.primitive + states[part.material]).map((members): DrawBatch => {
    const { primitive } = parts[members[0]];
    const start = filled[primitive];
    for (const index of members) {
      const part = parts[index];
      part.start = filled[primitive];
      part.firstVertex = vertices.count;
      vertices.restart();
      vertices.copy(indicesOf(model, part, part.first), indices[primitive], part.start * CORNERS[primitive]);
      part.vertexCount = vertices.count - part.firstVertex;
      filled[primitive] += part.count;
    }
    return { primitive, start, count: filled[primitive] - start, parts: members };
  });

  const { sources } = vertices;
  // Far from zero, float32 matrices would make the model jitter.
  const origin = originFor(model.bounds);
  const positions = positionsFrom(model, sources, origin);
  for (const part of parts) {
    const own = positions.subarray(part.firstVertex * 3, (part.firstVertex + part.vertexCount) * 3);
    part.bounds = boundsOfPositions(own, origin);
  }
  const { upAxis, materials } = model;
  const normals = model.normals && octahedral(model.normals, sources);
  const uvs = model.uvs && gather(model.uvs, 2, sources);
  const colors = model.colors && gather(model.colors, 4, sources);
  const hasNormalMap = materials.some(({ maps }) => maps.normal);
  const tangents = model.tangents && hasNormalMap ? gather(model.tangents, 4, sources) : undefined;
  const skin = model.skin && {
    bones: gather(model.skin.bones, 4, sources),
    weights: gather(model.skin.weights, 4, sources),
  };
  const attributes = { positions, normals, uvs, colors, tangents, skin };
  return { mesh: { upAxis, origin, ...attributes, ...indices, materials, parts, batches }, sources };
}
