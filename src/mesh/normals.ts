import type { Model } from '../asset/model';
import { bucketsByKey, gather, grown, IntList, sequence } from './arrays';
import { faceNormals, nextCorner } from './faces';
import { isZeroVector, selectVertices } from './vertices';

/** Degrees. A cube and a hexagonal prism stay faceted, and an eight-sided cylinder is round. */
const DEFAULT_CREASE_ANGLE = 50;

/** Degrees. With it, no edge is hard and no vertex is split. */
export const NO_CREASES = 180;

/** Flat-shaded neighbours this close to one plane share their vertices. */
const COPLANAR_COSINE = 1 - 1e-6;

export interface NormalOptions {
  /** Edges sharper than this many degrees stay hard. A model's smoothing groups take its place. */
  creaseAngle?: number;
}

/**
 * Gives a normal to every corner that has none: the mean of its smooth neighbours' faces, weighted by their angles.
 * Triangles and vertices keep their numbers. A vertex on a hard edge gets copies, which go after the others.
 */
export function withNormals(model: Model, { creaseAngle = DEFAULT_CREASE_ANGLE }: NormalOptions = {}): Model {
  if (!lacksNormals(model)) return model;
  const smoother = new Smoother(model, creaseAngle);
  const vertexCount = model.positions.length / 3;
  smoother.run();
  const { triangles, copies } = smoother;
  const normals = smoother.normals.subarray(0, (vertexCount + copies.length) * 3);
  if (copies.length === 0) return { ...model, normals };
  const sources = sequence(vertexCount + copies.length);
  sources.set(copies.unsigned(), vertexCount);
  return { ...selectVertices({ ...model, normals: undefined }, sources), normals, triangles };
}

function lacksNormals({ normals, triangles }: Model): boolean {
  if (!normals) return triangles.length > 0;
  let vertex = 0;
  while (vertex * 3 < normals.length && !isZeroVector(normals, vertex)) vertex++;
  return vertex * 3 < normals.length && triangles.some((used) => isZeroVector(normals, used));
}

/** Works a position at a time, and sorts the corners there into smooth sets in time linear in their number. */
class Smoother {
  normals: Float32Array;
  readonly triangles: Uint32Array;
  /** The vertex that each added one is a copy of. */
  readonly copies = new IntList();

  private readonly vertexCount: number;
  private readonly positionCount: number;
  private readonly cornerPositions: Uint32Array;
  private readonly faces: Float32Array;
  private readonly angles: Float32Array;
  private readonly minCosine: number;
  /** Corners, by position. A "slot" is an index into it. */
  private readonly corners: Uint32Array;
  private readonly starts: Uint32Array;
  /** By position: one more than the latest slot with an edge that leads there. */
  private readonly edgeSlots: Uint32Array;
  /** By vertex: one more than the slot that leads the latest set to use it, and the vertex that it became there. */
  private readonly latestSet: Uint32Array;
  private readonly latestCopy: Uint32Array;
  /** For the position in hand, from its first slot on: a union-find forest, and each set as a ring. */
  private parents = new Int32Array(64);
  private rings = new Int32Array(64);

  constructor(
    private readonly model: Model,
    creaseAngle: number,
  ) {
    const { positions, triangles, positionIndices } = model;
    this.vertexCount = positions.length / 3;
    this.positionCount = positionIndices?.reduce((count, index) => Math.max(count, index + 1), 0) ?? this.vertexCount;
    this.normals = model.normals?.slice() ?? new Float32Array(positions.length);
    this.triangles = triangles.slice();
    this.cornerPositions = positionIndices ? gather(positionIndices, 1, triangles) : triangles;
    this.angles = new Float32Array(triangles.length);
    this.faces = faceNormals(positions, triangles, this.angles);
    const cosine = creaseAngle >= NO_CREASES ? -Infinity : Math.cos((creaseAngle * Math.PI) / 180);
    this.minCosine = model.smoothingGroups ? COPLANAR_COSINE : Math.min(cosine, COPLANAR_COSINE);
    ({ members: this.corners, starts: this.starts } = bucketsByKey(this.cornerPositions, this.positionCount));
    this.edgeSlots = new Uint32Array(this.positionCount);
    this.latestSet = new Uint32Array(this.vertexCount);
    this.latestCopy = new Uint32Array(this.vertexCount);
  }

  run(): void {
    for (let position = 0; position < this.positionCount; position++) {
      const first = this.starts[position];
      const count = this.starts[position + 1] - first;
      if (count > 0) this.smoothPosition(first, count);
    }
  }

  private smoothPosition(first: number, count: number): void {
    if (count > this.parents.length)
      [this.parents, this.rings] = [grown(this.parents, count), grown(this.rings, count)];
    const { parents, rings } = this;
    const groups = this.model.smoothingGroups;
    const isOneSet = groups ? this.sharesGroup(first, count, groups) : this.minCosine === -Infinity;
    for (let index = 0; index < count; index++) {
      parents[index] = isOneSet ? 0 : index;
      rings[index] = isOneSet ? (index + 1 === count ? 0 : index + 1) : index;
    }
    if (!isOneSet) {
      this.joinAcrossEdges(first, count, groups);
      if (groups) this.joinGroups(first, count, groups);
    }
    for (let index = 0; index < count; index++) if (parents[index] === index) this.applySet(first, index);
  }

  private triangleAt(slot: number): number {
    return (this.corners[slot] / 3) | 0;
  }

  private sharesGroup(first: number, count: number, groups: Uint32Array): boolean {
    const group = groups[this.triangleAt(first)];
    for (let index = 1; index < count; index++) if (groups[this.triangleAt(first + index)] !== group) return false;
    return group !== 0;
  }

  private joinGroups(first: number, count: number, groups: Uint32Array): void {
    let leaders: Map<number, number> | undefined;
    for (let index = 0; index < count; index++) {
      const group = groups[this.triangleAt(first + index)];
      if (group === 0) continue;
      leaders ??= new Map();
      this.join(leaders.get(group) ?? index, index);
      leaders.set(group, index);
    }
  }

  /** Joins the two sides of each soft edge. With smoothing groups, only flat faces are its business. */
  private joinAcrossEdges(first: number, count: number, groups: Uint32Array | undefined): void {
    const { corners, cornerPositions, edgeSlots, faces, angles } = this;
    let solid = 0;
    for (let index = 0; index < count; index++) {
      let corner = corners[first + index];
      if (angles[corner] === 0) continue;
      solid = index;
      const face = corner - (corner % 3);
      if (groups && groups[face / 3] !== 0) continue;
      for (let side = 0; side < 2; side++) {
        corner = nextCorner(corner);
        const slot = edgeSlots[cornerPositions[corner]] - 1;
        edgeSlots[cornerPositions[corner]] = first + index + 1;
        if (slot < first) continue;
        const other = this.triangleAt(slot) * 3;
        const cosine =
          faces[face] * faces[other] + faces[face + 1] * faces[other + 1] + faces[face + 2] * faces[other + 2];
        if (cosine >= this.minCosine) this.join(slot - first, index);
      }
    }
    // A triangle with no area has no direction of its own, so it needs no vertex of its own.
    for (let index = 0; index < count; index++) {
      const isGrouped = groups !== undefined && groups[this.triangleAt(first + index)] !== 0;
      if (angles[corners[first + index]] === 0 && !isGrouped) this.join(solid, index);
    }
  }

  private leaderOf(member: number): number {
    const { parents } = this;
    let at = member;
    while (parents[at] !== at) at = parents[at] = parents[parents[at]];
    return at;
  }

  private join(one: number, other: number): void {
    const a = this.leaderOf(one);
    const b = this.leaderOf(other);
    if (a === b) return;
    this.parents[b] = a;
    const after = this.rings[a];
    this.rings[a] = this.rings[b];
    this.rings[b] = after;
  }

  private applySet(first: number, leader: number): void {
    const { corners, rings, faces, angles, latestSet, latestCopy, triangles } = this;
    let x = 0;
    let y = 0;
    let z = 0;
    let index = leader;
    do {
      const corner = corners[first + index];
      const face = corner - (corner % 3);
      x += faces[face] * angles[corner];
      y += faces[face + 1] * angles[corner];
      z += faces[face + 2] * angles[corner];
      index = rings[index];
    } while (index !== leader);
    if (x * x + y * y + z * z < 1e-20) {
      // The faces cancel out, as the two sides of a sheet do, or have no area.
      const face = this.triangleAt(first + leader);
      x = faces[face * 3];
      y = isZeroVector(faces, face) ? 1 : faces[face * 3 + 1];
      z = faces[face * 3 + 2];
    }
    const scale = 1 / Math.sqrt(x * x + y * y + z * z);
    const authored = this.model.normals;
    const set = first + leader + 1;
    do {
      const corner = corners[first + index];
      const vertex = triangles[corner];
      index = rings[index];
      if (authored && !isZeroVector(authored, vertex)) continue;
      if (latestSet[vertex] !== set) {
        const target = latestSet[vertex] === 0 ? vertex : this.addCopy(vertex);
        latestSet[vertex] = set;
        latestCopy[vertex] = target;
        this.normals[target * 3] = x * scale;
        this.normals[target * 3 + 1] = y * scale;
        this.normals[target * 3 + 2] = z * scale;
      }
      triangles[corner] = latestCopy[vertex];
    } while (index !== leader);
  }

  private addCopy(vertex: number): number {
    this.copies.push(vertex);
    const count = this.vertexCount + this.copies.length;
    if (count * 3 > this.normals.length) this.normals = grown(this.normals, count * 3);
    return count - 1;
  }
}
