// The fast path: a kernel reads runs of faultless v, vt, vn and f lines, and this adds them to the contents.
import { grown } from '../../mesh/arrays';
import type { Kernels } from '../kernels/kernels';
import { CORNER_COUNT, FACE_COUNT, NORMAL_COUNT, POSITION_COUNT, UV_COUNT } from '../kernels/layout';
import type { ObjContents } from './contents';

/** `array`, or a larger copy, with its elements from `start` to `end` set to the first of `values`. */
function filled<T extends Float32Array | Float64Array>(
  array: T,
  start: number,
  end: number,
  values: Float32Array | Float64Array,
): T {
  if (end === start) return array;
  const target = end > array.length ? grown(array, end) : array;
  target.set(values.subarray(0, end - start), start);
  return target;
}

function addAttributes(contents: ObjContents, { counts, positions, uvs, normals }: Kernels): void {
  const { positionCount, uvCount, normalCount } = contents;
  contents.positionCount = counts[POSITION_COUNT];
  contents.uvCount = counts[UV_COUNT];
  contents.normalCount = counts[NORMAL_COUNT];
  contents.positions = filled(contents.positions, 3 * positionCount, 3 * contents.positionCount, positions);
  contents.uvs = filled(contents.uvs, 2 * (uvCount + 1), 2 * (contents.uvCount + 1), uvs);
  contents.normals = filled(contents.normals, 3 * (normalCount + 1), 3 * (contents.normalCount + 1), normals);
  contents.vertices.reserve(contents.positionCount);
}

function addFaces(contents: ObjContents, { counts, corners, faceSizes }: Kernels): void {
  const { vertices, triangles } = contents;
  const faceCount = counts[FACE_COUNT];
  const cornerCount = counts[CORNER_COUNT];
  contents.faceCount += faceCount;
  if (cornerCount === 3 * faceCount) {
    const first = triangles.extend(cornerCount);
    return vertices.findAll(corners, cornerCount, triangles.data, first);
  }
  vertices.findAll(corners, cornerCount, corners, 0);
  for (let face = 0, first = 0; face < faceCount; first += faceSizes[face++])
    contents.addFan(corners, first, faceSizes[face]);
}

/** Gives the start of the first line that is left to the general code, which may be `start`. */
export function readPlainLines(contents: ObjContents, kernels: Kernels, start: number, length: number): number {
  const { counts } = kernels;
  counts[POSITION_COUNT] = contents.positionCount;
  counts[UV_COUNT] = contents.uvCount;
  counts[NORMAL_COUNT] = contents.normalCount;
  const end = kernels.readRun(start, length);
  if (end === start) return start;
  addAttributes(contents, kernels);
  addFaces(contents, kernels);
  return end;
}
