// A model as a geometry file: one mesh, with a group for each material.
import { Matrix4 } from 'three/src/math/Matrix4.js';
import { Vector3 } from 'three/src/math/Vector3.js';
import { formatCount } from '../../asset/description';
import { AssetError } from '../../asset/diagnostics';
import type { Bounds, Model, ModelPart } from '../../asset/model';
import { dataView } from '../../io/byteSource';
import { LocalNumbers } from '../../mesh/arrays';
import { boundsOf } from '../../mesh/bounds';
import { joinedIndices, unionOf } from '../../mesh/draw/layout';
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
  surface: Surface;
  vertices: Vertex[];
  corners: number[];
}

interface SharedPositions {
  positions: Float32Array;
  /** These two have an entry for each position. */
  skins: Influences[];
  firstVertices: number[];
  /** For each vertex. */
  positionIndices: Uint16Array;
}

/** The game has z up, and its creatures face -y, which is +z where y is up. */
const Y_TO_Z = new Matrix4(1, 0, 0, 0, 0, 0, -1, 0, 0, 1, 0, 0, 0, 0, 0, 1);

/** Its `positionIndices` are the model's vertices. */
function surfaceOf(model: Model, parts: ModelPart[], numbers: LocalNumbers, options: GeometryOptions): Surface {
  const triangles = joinedIndices(model, parts);
  const sources = numbers.renumber(triangles, triangles, model.positions.length / 3).slice();
  const own = selectVertices({ ...model, positionIndices: undefined, tangents: undefined }, sources);
  const { positions, normals, uvs = new Float32Array(2 * sources.length) } = own;
  const matrix = options.placement ? new Matrix4().fromArray(options.placement) : new Matrix4();
  if (model.upAxis === 'y') matrix.multiply(Y_TO_Z);
  matrix.multiply(new Matrix4().makeTranslation(...model.origin));
  const [xu, xv, x0, yu, yv, y0] = options.uvMatrixOf(parts[0].material);
  const vector = new Vector3();
  for (let vertex = 0; vertex < sources.length; vertex++) {
    vector
      .fromArray(positions, 3 * vertex)
      .applyMatrix4(matrix)
      .toArray(positions, 3 * vertex);
    vector
      .fromArray(normals!, 3 * vertex)
      .transformDirection(matrix)
      .toArray(normals!, 3 * vertex);
    const u = uvs[2 * vertex] || 0;
    const v = uvs[2 * vertex + 1] || 0;
    uvs[2 * vertex] = u * xu + v * xv + x0;
    uvs[2 * vertex + 1] = u * yu + v * yv + y0;
  }
  return withTangents({ ...own, uvs, triangles }) as Surface;
}

/** The whole repeats by which one triangle's coordinates must move to fit. */
function shiftFor(a: number, b: number, c: number): number {
  const low = Math.min(a, b, c);
  const high = Math.max(a, b, c);
  const shift = low >= -16 && high <= MAX_UV ? 0 : -Math.round((low + high) / 2);
  if (low + shift >= -16 && high + shift <= MAX_UV) return shift;
  throw new AssetError(
    'A triangle repeats its texture more than 31 times, which the game’s format cannot hold. Subdivide it.',
  );
}

/** One at a time, since a vertex takes several times the memory here that it does once it is packed. */
function* groupsOf(surface: Surface): Generator<Group> {
  const { triangles, uvs } = surface;
  for (let at = 0; at < triangles.length;) {
    const vertices: Vertex[] = [];
    const corners: number[] = [];
    const indices = new TripleTable();
    for (; at < triangles.length && vertices.length + 3 <= MAX_GROUP_VERTICES; at += 3) {
      const du = shiftFor(uvs[2 * triangles[at]], uvs[2 * triangles[at + 1]], uvs[2 * triangles[at + 2]]);
      const dv = shiftFor(uvs[2 * triangles[at] + 1], uvs[2 * triangles[at + 1] + 1], uvs[2 * triangles[at + 2] + 1]);
      for (let slot = 0; slot < 3; slot++) {
        const index = triangles[at + slot];
        const corner = indices.intern(index, du | 0, dv | 0, vertices.length + 1) - 1;
        corners.push(corner);
        vertices[corner] ??= { index, uv: [uvs[2 * index] + du, uvs[2 * index + 1] + dv] };
      }
    }
    yield { surface, vertices, corners };
  }
}

function meanAreaOf({ surface, vertices, corners }: Group): number {
  const [a, b, c] = [new Vector3(), new Vector3(), new Vector3()];
  const place = (corner: number): number => 3 * vertices[corners[corner]].index;
  let area = 0;
  for (let at = 0; at < corners.length; at += 3) {
    a.fromArray(surface.positions, place(at));
    b.fromArray(surface.positions, place(at + 1));
    c.fromArray(surface.positions, place(at + 2));
    area += b.sub(a).cross(c.sub(a)).length() / 2;
  }
  return area / (corners.length / 3);
}

function packDirection(bytes: Uint8Array, at: number, direction: Vector3): void {
  for (let axis = 0; axis < 3; axis++) bytes[at + 2 - axis] = Math.round(127 * direction.getComponent(axis)) + 128;
  bytes[at + 3] = 255;
}

function packVertices({ surface: { normals, tangents }, vertices }: Group): Uint8Array {
  const bytes = new Uint8Array(vertices.length * ARRAYS.vertices.stride);
  const view = dataView(bytes);
  const [normal, tangent, across] = [new Vector3(), new Vector3(), new Vector3()];
  vertices.forEach(({ index, uv }, row) => {
    const at = row * ARRAYS.vertices.stride;
    uv.forEach((value, axis) => view.setInt16(at + VERTEX_FIELDS.uv + 2 * axis, Math.round(value * UV_SCALE), true));
    packDirection(bytes, at + VERTEX_FIELDS.normal, normal.fromArray(normals, 3 * index));
    // Where the UVs give no direction, the tangent is the x axis, along which the normal may lie too.
    across.crossVectors(normal, tangent.fromArray(tangents, 4 * index));
    if (across.length() < 1e-4) across.crossVectors(normal, tangent.set(0, 1, 0));
    // The game's point against u and against v.
    packDirection(bytes, at + VERTEX_FIELDS.tangent, tangent.crossVectors(normal, across.normalize()));
    packDirection(bytes, at + VERTEX_FIELDS.binormal, across.multiplyScalar(tangents[4 * index + 3]));
  });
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

/** The skin belongs to a position, so two vertices at one place share it only if they move alike. */
function sharePositions({ surface, vertices }: Group, { influencesOf }: GeometryOptions): SharedPositions {
  const positions = new Float32Array(vertices.length * 3);
  const bits = new Int32Array(positions.buffer);
  const [places, shared] = [new TripleTable(vertices.length), new TripleTable(vertices.length)];
  const skinNumbers = new Map<string | undefined, number>();
  const firstVertices: number[] = [];
  const skins: Influences[] = [];
  const positionIndices = new Uint16Array(vertices.length).map((_, vertex) => {
    const source = vertices[vertex].index;
    const at = firstVertices.length * 3;
    // Adding 0 gives -0 the bits of 0.
    for (let axis = 0; axis < 3; axis++) positions[at + axis] = surface.positions[3 * source + axis] + 0;
    const place = places.intern(bits[at], bits[at + 1], bits[at + 2], vertex + 1);
    const influences = influencesOf?.(surface.positionIndices[source]);
    const skin = influences?.join();
    if (!skinNumbers.has(skin)) skinNumbers.set(skin, vertex);
    const index = shared.intern(place, skinNumbers.get(skin)!, 0, firstVertices.length + 1) - 1;
    if (index < firstVertices.length) return index;
    if (influences) skins.push(influences);
    return firstVertices.push(vertex) - 1;
  });
  return { positions: positions.slice(0, firstVertices.length * 3), skins, firstVertices, positionIndices };
}

function groupDraft(
  group: Group,
  { positions, skins, firstVertices, positionIndices }: SharedPositions,
): RecordDraft[] {
  const { vertices, corners } = group;
  return [
    arrayDraft(ARRAYS.positions.tag, firstVertices.length, positions),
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
  const byMaterial = new Map<number, ModelPart[]>();
  for (const part of model.parts.filter(
    ({ primitive, count, undrawn }) => primitive === 'triangles' && count > 0 && !undrawn,
  ))
    if (!byMaterial.get(part.material)?.push(part)) byMaterial.set(part.material, [part]);
  const numbers = new LocalNumbers();
  const leavesUnit = ({ uv }: Vertex): boolean => uv.some((value) => Math.abs(value - 0.5) > 0.5 + 1 / UV_SCALE);
  const groups = [...byMaterial].flatMap(([material, parts]) =>
    Array.from(groupsOf(surfaceOf(model, parts, numbers, options)), (group) => {
      const shared = sharePositions(group, options);
      const repeats = group.vertices.some(leavesUnit);
      return { material, repeats, bounds: boundsOf(shared.positions), records: groupDraft(group, shared) };
    }),
  );
  const bounds = unionOf(groups.map((group) => group.bounds));
  if (!bounds) throw new AssetError('The model has no triangles, and the game draws nothing else.');
  const mesh = listDraft(
    1,
    groups.map(({ records }) => records),
  );
  return {
    bytes: newFileDraft([listDraft(2, [mesh.children]), new RecordDraft(3, Uint8Array.of(1))]).serialise(),
    groups: groups.map(({ material, repeats }) => ({ material, repeats })),
    bounds,
  };
}
