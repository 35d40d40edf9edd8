// A model as a geometry file: one mesh, with a group for each material.
import { Matrix4 } from 'three/src/math/Matrix4.js';
import { Vector3 } from 'three/src/math/Vector3.js';
import { formatCount } from '../../asset/description';
import { AssetError } from '../../asset/diagnostics';
import type { Bounds, Model, ModelPart } from '../../asset/model';
import { dataView } from '../../io/byteSource';
import { LocalNumbers } from '../../mesh/arrays';
import { boundsOf } from '../../mesh/bounds';
import { primitiveCount, unionOf } from '../../mesh/draw/layout';
import { withNormals } from '../../mesh/normals';
import { withTangents } from '../../mesh/tangents';
import { TripleTable } from '../../mesh/tripleTable';
import { selectVertices } from '../../mesh/vertices';
import { listDraft, newFileDraft, packedDraft, RecordDraft, u32Draft } from '../container/writer';
import { ARRAYS, SKIN_FIELDS, UV_SCALE, VERTEX_FIELDS } from '../geometry/parse';

const MAX_GROUP_VERTICES = 65_535;
/** Twenty times the largest real model. */
const MAX_TRIANGLES = 2_000_000;
const MAX_UV = 32_767 / UV_SCALE;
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

/** One material's triangles, with positions, normals and UVs as the game gets them. */
type Surface = Model & Required<Pick<Model, 'normals' | 'uvs' | 'tangents' | 'positionIndices'>>;

interface Vertex {
  /** In its surface. */
  index: number;
  uv: [number, number];
}

interface Group {
  material: number;
  surface: Surface;
  vertices: Vertex[];
  corners: number[];
}

/** The game has z up, and its creatures face -y, which is +z where y is up. */
const Y_TO_Z = new Matrix4(1, 0, 0, 0, 0, 0, -1, 0, 0, 1, 0, 0, 0, 0, 0, 1);

const vectorAt = (values: Float32Array, index: number, width = 3): Vector3 =>
  new Vector3().fromArray(values, index * width);

/** Its `positionIndices` are the model's vertices. */
function surfaceOf(model: Model, parts: ModelPart[], numbers: LocalNumbers, options: GeometryOptions): Surface {
  const triangles = new Uint32Array(3 * primitiveCount(parts));
  let filled = 0;
  for (const { first, count } of parts) {
    triangles.set(model.triangles.subarray(3 * first, 3 * (first + count)), filled);
    filled += 3 * count;
  }
  const sources = numbers.renumber(triangles, triangles, model.positions.length / 3).slice();
  const own = selectVertices({ ...model, positionIndices: undefined, tangents: undefined }, sources);
  const { positions, normals, uvs = new Float32Array(2 * sources.length) } = own;
  const matrix = options.placement ? new Matrix4().fromArray(options.placement) : new Matrix4();
  if (model.upAxis === 'y') matrix.multiply(Y_TO_Z);
  matrix.multiply(new Matrix4().makeTranslation(...model.origin));
  const [xu, xv, x0, yu, yv, y0] = options.uvMatrixOf(parts[0].material);
  for (let vertex = 0; vertex < sources.length; vertex++) {
    vectorAt(positions, vertex)
      .applyMatrix4(matrix)
      .toArray(positions, 3 * vertex);
    vectorAt(normals!, vertex)
      .transformDirection(matrix)
      .toArray(normals!, 3 * vertex);
    const [u, v] = [uvs[2 * vertex] || 0, uvs[2 * vertex + 1] || 0];
    uvs.set([u * xu + v * xv + x0, u * yu + v * yv + y0], 2 * vertex);
  }
  return withTangents({ ...own, uvs, triangles }) as Surface;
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

function groupsOf(surface: Surface, material: number): Group[] {
  const { triangles, uvs } = surface;
  const groups: Group[] = [];
  let indices = new TripleTable();
  for (let at = 0; at < triangles.length; at += 3) {
    if ((groups.at(-1)?.vertices.length ?? Infinity) + 3 > MAX_GROUP_VERTICES) {
      groups.push({ material, surface, vertices: [], corners: [] });
      indices = new TripleTable();
    }
    const { vertices, corners } = groups[groups.length - 1];
    const triangle = [...triangles.subarray(at, at + 3)];
    const [du, dv] = [0, 1].map((axis) => shiftFor(triangle.map((index) => uvs[2 * index + axis])));
    for (const index of triangle) {
      const corner = indices.intern(index, du | 0, dv | 0, vertices.length + 1) - 1;
      corners.push(corner);
      vertices[corner] ??= { index, uv: [uvs[2 * index] + du, uvs[2 * index + 1] + dv] };
    }
  }
  return groups;
}

function meanAreaOf({ surface, vertices, corners }: Group): number {
  let area = 0;
  for (let at = 0; at < corners.length; at += 3) {
    const [a, b, c] = corners.slice(at, at + 3).map((corner) => vectorAt(surface.positions, vertices[corner].index));
    area += b.sub(a).cross(c.sub(a)).length() / 2;
  }
  return area / (corners.length / 3);
}

function packVertices({ surface: { normals, tangents }, vertices }: Group): Uint8Array {
  const bytes = new Uint8Array(vertices.length * ARRAYS.vertices.stride);
  const view = dataView(bytes);
  for (const [row, { index, uv }] of vertices.entries()) {
    const at = row * ARRAYS.vertices.stride;
    uv.forEach((value, axis) => view.setInt16(at + VERTEX_FIELDS.uv + 2 * axis, Math.round(value * UV_SCALE), true));
    const normal = vectorAt(normals, index);
    // Where the UVs give no direction, the tangent is the x axis, along which the normal may lie too.
    const across = new Vector3().crossVectors(normal, vectorAt(tangents, index, 4));
    if (across.length() < 1e-4) across.crossVectors(normal, new Vector3(0, 1, 0));
    // The game's point against u and against v.
    const tangent = new Vector3().crossVectors(normal, across.normalize());
    const directions = { normal, tangent, binormal: across.multiplyScalar(tangents[4 * index + 3]) };
    for (const name of ['normal', 'tangent', 'binormal'] as const) {
      const { x, y, z } = directions[name];
      bytes.set([...[z, y, x].map((value) => Math.round(127 * value) + 128), 255], at + VERTEX_FIELDS[name]);
    }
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

function groupDraft(group: Group, { influencesOf }: GeometryOptions): RecordDraft[] {
  const { surface, vertices, corners } = group;
  const positionOf = (vertex: number): number[] => vectorAt(surface.positions, vertices[vertex].index).toArray();
  // The skin belongs to a position, so two vertices at one place share it only if they move alike.
  const indexByKey = new Map<string, number>();
  const firstVertices: number[] = [];
  const skins: Influences[] = [];
  const positionIndices = Uint16Array.from(vertices, ({ index }, vertex) => {
    const influences = influencesOf?.(surface.positionIndices[index]);
    const key = `${positionOf(vertex).join()} ${influences?.join()}`;
    if (indexByKey.has(key)) return indexByKey.get(key)!;
    if (influences) skins.push(influences);
    indexByKey.set(key, firstVertices.length);
    return firstVertices.push(vertex) - 1;
  });
  return [
    arrayDraft(ARRAYS.positions.tag, firstVertices.length, Float32Array.from(firstVertices.flatMap(positionOf))),
    arrayDraft(ARRAYS.vertices.tag, vertices.length, packVertices(group)),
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
    new RecordDraft(TAGS.meanArea, Float32Array.of(meanAreaOf(group))),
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
  const drawn = model.parts.filter(
    ({ primitive, count, undrawn }) => primitive === 'triangles' && count > 0 && !undrawn,
  );
  const numbers = new LocalNumbers();
  const groups = [...new Set(drawn.map(({ material }) => material))].flatMap((material) => {
    const parts = drawn.filter((part) => part.material === material);
    return groupsOf(surfaceOf(model, parts, numbers, options), material);
  });
  const bounds = unionOf([...new Set(groups.map(({ surface }) => surface.positions))].map(boundsOf));
  if (!bounds) throw new AssetError('The model has no triangles, and the game draws nothing else.');
  const mesh = listDraft(
    1,
    groups.map((group) => groupDraft(group, options)),
  );
  const leavesUnit = ({ uv }: Vertex): boolean => uv.some((value) => Math.abs(value - 0.5) > 0.5 + 1 / UV_SCALE);
  return {
    bytes: newFileDraft([listDraft(2, [mesh.children]), new RecordDraft(3, Uint8Array.of(1))]).serialise(),
    groups: groups.map(({ material, vertices }) => ({ material, repeats: vertices.some(leavesUnit) })),
    bounds,
  };
}
