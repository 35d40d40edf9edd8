// A model as a geometry file: one mesh, with a group for each material.
import { formatCount } from '../../asset/description';
import { AssetError } from '../../asset/diagnostics';
import type { Bounds, Model, Vec3 } from '../../asset/model';
import { dataView } from '../../io/byteSource';
import { withNormals } from '../../mesh/normals';
import { TripleTable } from '../../mesh/tripleTable';
import { listDraft, newFileDraft, packedDraft, RecordDraft, u32Draft } from '../container/writer';
import { ARRAYS, SKIN_FIELDS, VERTEX_FIELDS } from '../geometry/parse';

const MAX_GROUP_VERTICES = 65_535;
/** Twenty times the largest real model. */
const MAX_TRIANGLES = 2_000_000;
const UV_STEPS = 2048;
const MAX_UV = 32_767 / UV_STEPS;
const TAGS = { firstAtPosition: 6, emptyList: 8, triangleCount: 9, meanArea: 10, flag: 11, carryingBone: 12 };

/** Bone and weight, the heaviest first. The weights add up to 1. */
export type Influences = [bone: number, weight: number][];

export interface GeometryOptions {
  /** Absent for a model without a skeleton. */
  influencesOf?: (vertex: number) => Influences;
  /** Applied after the axes are converted. Column by column. */
  placement?: number[];
  /** Two rows of three numbers. */
  uvMatrixOf(material: number): readonly number[];
}

export interface WrittenGeometry {
  bytes: Uint8Array;
  /** A material is listed again where its triangles did not fit into one group. */
  groups: { material: number; repeats: boolean }[];
  bounds: Bounds;
}

interface Vertex {
  source: number;
  position: Vec3;
  uv: [number, number];
  /** Sums of -∂P/∂u and -∂P/∂v over its triangles. */
  tangent: Vec3;
  binormal: Vec3;
}

interface Group {
  material: number;
  vertices: Vertex[];
  corners: number[];
  indices: TripleTable;
}

const minus = (a: Vec3, b: Vec3): Vec3 => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
const times = (a: Vec3, factor: number): Vec3 => [a[0] * factor, a[1] * factor, a[2] * factor];
const dot = (a: Vec3, b: Vec3): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = (a: Vec3, b: Vec3): Vec3 => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];
const unit = (a: Vec3): Vec3 | undefined => (dot(a, a) > 1e-30 ? times(a, 1 / Math.sqrt(dot(a, a))) : undefined);

/** The game has z up, and its creatures face -y, which is +z where y is up. */
function inGameSpace(
  { upAxis, origin }: Model,
  values: Float32Array,
  vertex: number,
  isPoint: boolean,
  matrix?: number[],
): Vec3 {
  const [x, y, z] = origin.map((offset, axis) => values[vertex * 3 + axis] + (isPoint ? offset : 0));
  const turned: Vec3 = upAxis === 'z' ? [x, y, z] : [x, 0 - z, y];
  const placed = (row: number): number =>
    matrix
      ? dot([matrix[row], matrix[4 + row], matrix[8 + row]], turned) + (isPoint ? matrix[12 + row] : 0)
      : turned[row];
  return [Math.fround(placed(0)), Math.fround(placed(1)), Math.fround(placed(2))];
}

/** The whole repeats by which one triangle's coordinates must move to fit. */
function shiftFor(values: number[]): number {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const shift = low >= -16 && high <= MAX_UV ? 0 : -Math.round((low + high) / 2);
  if (low + shift >= -16 && high + shift <= MAX_UV) return shift;
  throw new AssetError(
    'A triangle repeats its texture more than 31 times, which the game’s format cannot hold. Subdivide it.',
  );
}

function groupsOf(model: Model, options: GeometryOptions): Group[] {
  const { uvs } = model;
  const byMaterial = new Map<number, Group[]>();
  for (const { material, first, count } of model.parts.filter(
    (part) => part.primitive === 'triangles' && !part.undrawn,
  )) {
    const groups = byMaterial.get(material) ?? [];
    byMaterial.set(material, groups);
    const matrix = options.uvMatrixOf(material);
    for (let triangle = first; triangle < first + count; triangle++) {
      if ((groups.at(-1)?.vertices.length ?? Infinity) + 3 > MAX_GROUP_VERTICES)
        groups.push({ material, vertices: [], corners: [], indices: new TripleTable() });
      const { vertices, corners, indices } = groups[groups.length - 1];
      const sources = [...model.triangles.subarray(triangle * 3, triangle * 3 + 3)];
      const [us, vs] = [0, 3].map((row) =>
        sources.map(
          (source) =>
            (uvs?.[source * 2] || 0) * matrix[row] + (uvs?.[source * 2 + 1] || 0) * matrix[row + 1] + matrix[row + 2],
        ),
      );
      const [du, dv] = [shiftFor(us), shiftFor(vs)];
      for (const [corner, source] of sources.entries()) {
        const index = indices.intern(source, du | 0, dv | 0, vertices.length + 1) - 1;
        corners.push(index);
        if (index < vertices.length) continue;
        const position = inGameSpace(model, model.positions, source, true, options.placement);
        vertices.push({
          source,
          position,
          uv: [us[corner] + du, vs[corner] + dv],
          tangent: [0, 0, 0],
          binormal: [0, 0, 0],
        });
      }
    }
  }
  return [...byMaterial.values()].flat();
}

/** The game's point against u and v, and follow the coordinates as they are written. Gives the mean area of the triangles. */
function addTangents({ vertices, corners }: Group): number {
  let area = 0;
  for (let at = 0; at < corners.length; at += 3) {
    const [a, b, c] = corners.slice(at, at + 3).map((index) => vertices[index]);
    const [first, second] = [minus(b.position, a.position), minus(c.position, a.position)];
    area += Math.hypot(...cross(first, second)) / 2;
    const [u1, v1, u2, v2] = [b.uv[0] - a.uv[0], b.uv[1] - a.uv[1], c.uv[0] - a.uv[0], c.uv[1] - a.uv[1]];
    const sign = Math.sign(u1 * v2 - u2 * v1);
    const alongU = times(minus(times(first, v2), times(second, v1)), sign);
    const alongV = times(minus(times(second, u1), times(first, u2)), sign);
    for (const vertex of [a, b, c])
      [vertex.tangent, vertex.binormal] = [minus(vertex.tangent, alongU), minus(vertex.binormal, alongV)];
  }
  return area / (corners.length / 3);
}

function packVertices(model: Model, vertices: Vertex[], placement?: number[]): Uint8Array {
  const bytes = new Uint8Array(vertices.length * ARRAYS.vertices.stride);
  const view = dataView(bytes);
  for (const [index, vertex] of vertices.entries()) {
    const at = index * ARRAYS.vertices.stride;
    vertex.uv.forEach((value, axis) =>
      view.setInt16(at + VERTEX_FIELDS.uv + 2 * axis, Math.round(value * UV_STEPS), true),
    );
    const normal = unit(inGameSpace(model, model.normals!, vertex.source, false, placement)) ?? [0, 0, 1];
    const flat = minus(vertex.tangent, times(normal, dot(normal, vertex.tangent)));
    const hasTangent = dot(flat, flat) > 1e-8 * dot(vertex.tangent, vertex.tangent);
    const tangent =
      (hasTangent && unit(flat)) || unit(cross(normal, Math.abs(normal[0]) < 0.9 ? [1, 0, 0] : [0, 1, 0]))!;
    const across = cross(normal, tangent);
    const directions = { normal, tangent, binormal: times(across, dot(across, vertex.binormal) < 0 ? -1 : 1) };
    for (const name of ['normal', 'tangent', 'binormal'] as const)
      bytes.set(
        [...[2, 1, 0].map((axis) => Math.round(127 * directions[name][axis]) + 128), 255],
        at + VERTEX_FIELDS[name],
      );
  }
  return bytes;
}

function packSkin(skins: Influences[]): Uint8Array {
  const bytes = new Uint8Array(skins.length * ARRAYS.skin.stride);
  const view = dataView(bytes);
  for (const [index, influences] of skins.entries()) {
    const at = index * ARRAYS.skin.stride;
    let rest = 255;
    for (const [slot, [bone, weight]] of influences.entries()) {
      view.setFloat32(at + SKIN_FIELDS.weights + 4 * slot, weight, true);
      rest -= bytes[at + SKIN_FIELDS.byteWeights + slot] = Math.round(255 * weight);
      bytes[at + SKIN_FIELDS.bones + slot] = bone;
    }
    bytes[at + SKIN_FIELDS.byteWeights] += rest;
  }
  return bytes;
}

function arrayDraft(tag: number, count: number, elements: ArrayBufferView): RecordDraft {
  return new RecordDraft(tag, [u32Draft(1, count), ...packedDraft(2, elements)]);
}

function groupDraft(model: Model, group: Group, { influencesOf, placement }: GeometryOptions): RecordDraft[] {
  const { vertices, corners } = group;
  const meanArea = addTangents(group);
  // The skin belongs to a position, so two vertices at one place share it only if they move alike.
  const indexByKey = new Map<string, number>();
  const firstVertices: number[] = [];
  const skins: Influences[] = [];
  const positionIndices = Uint16Array.from(vertices, ({ source, position }, vertex) => {
    const influences = influencesOf?.(source);
    const key = `${position.join()} ${influences?.join()}`;
    if (indexByKey.has(key)) return indexByKey.get(key)!;
    if (influences) skins.push(influences);
    indexByKey.set(key, firstVertices.length);
    return firstVertices.push(vertex) - 1;
  });
  return [
    arrayDraft(
      ARRAYS.positions.tag,
      firstVertices.length,
      Float32Array.from(firstVertices.flatMap((vertex) => vertices[vertex].position)),
    ),
    arrayDraft(ARRAYS.vertices.tag, vertices.length, packVertices(model, vertices, placement)),
    arrayDraft(ARRAYS.skin.tag, skins.length, packSkin(skins)),
    arrayDraft(ARRAYS.positionIndices.tag, vertices.length, positionIndices),
    arrayDraft(
      TAGS.firstAtPosition,
      vertices.length,
      positionIndices.map((position) => firstVertices[position]),
    ),
    arrayDraft(ARRAYS.triangles.tag, corners.length / 3, Uint16Array.from(corners)),
    listDraft(TAGS.emptyList, []),
    u32Draft(TAGS.triangleCount, corners.length / 3),
    new RecordDraft(TAGS.meanArea, Float32Array.of(meanArea)),
    new RecordDraft(TAGS.flag, Uint8Array.of(0)),
    u32Draft(TAGS.carryingBone, -1),
  ];
}

export function writeGeometry(source: Model, options: GeometryOptions): WrittenGeometry {
  if (source.triangles.length / 3 > MAX_TRIANGLES)
    throw new AssetError(
      `The model is over the limit of ${formatCount(MAX_TRIANGLES)} triangles for the game. Simplify it.`,
    );
  const model = withNormals(source);
  const groups = groupsOf(model, options);
  if (groups.length === 0) throw new AssetError('The model has no triangles, and the game draws nothing else.');
  const bounds: Bounds = { min: [Infinity, Infinity, Infinity], max: [-Infinity, -Infinity, -Infinity] };
  for (const { position } of groups.flatMap(({ vertices }) => vertices)) {
    for (const [axis, value] of position.entries())
      [bounds.min[axis], bounds.max[axis]] = [Math.min(bounds.min[axis], value), Math.max(bounds.max[axis], value)];
  }
  const mesh = listDraft(
    1,
    groups.map((group) => groupDraft(model, group, options)),
  );
  const leavesUnit = ({ uv }: Vertex): boolean => uv.some((value) => Math.abs(value - 0.5) > 0.5 + 1 / UV_STEPS);
  return {
    bytes: newFileDraft([listDraft(2, [mesh.children]), new RecordDraft(3, Uint8Array.of(1))]).serialise(),
    groups: groups.map(({ material, vertices }) => ({ material, repeats: vertices.some(leavesUnit) })),
    bounds,
  };
}
