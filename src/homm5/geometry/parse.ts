import { formatCount } from '../../asset/description';
import { AssetError, type Diagnostic } from '../../asset/diagnostics';
import type { Vec3 } from '../../asset/model';
import { dataView } from '../../io/byteSource';
import { type ContainerRecord, readBody } from '../container/read';

/** Per file, and groups per mesh. Real files have up to a few dozen. */
const MAX_MESHES = 65_536;

/** A group's arrays: the tag of each, and the bytes in one element. */
export const ARRAYS = {
  positions: { tag: 2, stride: 12 },
  vertices: { tag: 3, stride: 20 },
  skin: { tag: 4, stride: 24 },
  positionIndices: { tag: 5, stride: 2 },
  triangles: { tag: 7, stride: 6 },
} as const;

/** Where the fields of a render vertex and of a skin entry start. */
export const VERTEX_FIELDS = { uv: 0, secondUv: 4, normal: 8, tangent: 12, binormal: 16 };
export const SKIN_FIELDS = { weights: 0, byteWeights: 16, bones: 20 };

export interface PackedArray {
  count: number;
  view: DataView;
  /** In the file. */
  offset: number;
}

/** The part of a mesh that has one material. Triangles index render vertices, and those index positions and skin. */
export interface GeometryGroup extends Record<keyof typeof ARRAYS, PackedArray> {
  /** Counted over the whole file. */
  firstVertex: number;
  firstTriangle: number;
  /** What a group without skin is fixed to, or -1. */
  bone: number;
}

export type GeometryMesh = GeometryGroup[];

export const UV_SCALE = 2048;

export const uvAt = (view: DataView, at: number): number => view.getInt16(at, true) / UV_SCALE;

/** Stored in the order z, y, x. */
export function directionAt(view: DataView, at: number): Vec3 {
  return [(view.getUint8(at + 2) - 128) / 127, (view.getUint8(at + 1) - 128) / 127, (view.getUint8(at) - 128) / 127];
}

function checkIndices({ view, offset }: PackedArray, limit: number, what: string): void {
  for (let at = 0, end = view.byteLength; at < end; at += 2) {
    const index = view.getUint16(at, true);
    if (index < limit) continue;
    throw new AssetError(
      `An index names ${what} ${formatCount(index)}, but its group has only ${formatCount(limit)}. Export the model again.`,
      { offset: offset + at },
    );
  }
}

function parseGroup(record: ContainerRecord, firstVertex: number, firstTriangle: number): GeometryGroup {
  const bone = (record.find(12)?.u32() ?? -1) | 0;
  const read = (name: keyof typeof ARRAYS, what: string): PackedArray => {
    const { count, bytes, offset } = record.child(ARRAYS[name].tag, what).array(ARRAYS[name].stride);
    return { count, view: dataView(bytes), offset };
  };
  const positions = read('positions', 'positions');
  const vertices = read('vertices', 'render vertices');
  const skin = read('skin', 'skin');
  const positionIndices = read('positionIndices', 'position indices');
  const triangles = read('triangles', 'triangles');
  if (positionIndices.count !== vertices.count)
    throw record.fault(`has ${vertices.count} render vertices, but ${positionIndices.count} position indices`);
  if (skin.count !== 0 && skin.count !== positions.count)
    throw record.fault(`has ${positions.count} positions, but skin for ${skin.count}`);
  // One literal: a spread gives each group a shape of its own, which slows every loop that reads one.
  return { positions, vertices, skin, positionIndices, triangles, bone, firstVertex, firstTriangle };
}

/** The meshes as views of `bytes`, with their indices unchecked. */
export function readMeshLayout(bytes: Uint8Array, diagnostics?: Diagnostic[]): GeometryMesh[] {
  let [vertexCount, triangleCount] = [0, 0];
  const meshes = readBody(bytes, diagnostics).child(2, 'list of meshes').list(MAX_MESHES);
  return meshes.map((mesh) =>
    mesh.list(MAX_MESHES).map((record) => {
      const group = parseGroup(record, vertexCount, triangleCount);
      vertexCount += group.vertices.count;
      triangleCount += group.triangles.count;
      return group;
    }),
  );
}

export function parseGeometry(bytes: Uint8Array, diagnostics?: Diagnostic[]): GeometryMesh[] {
  const meshes = readMeshLayout(bytes, diagnostics);
  for (const { positions, vertices, positionIndices, triangles } of meshes.flat()) {
    checkIndices(positionIndices, positions.count, 'position');
    checkIndices(triangles, vertices.count, 'render vertex');
  }
  return meshes;
}
