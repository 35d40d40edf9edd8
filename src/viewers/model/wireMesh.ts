import { deflateRawSync } from 'node:zlib';
import { MeshoptEncoder } from 'meshoptimizer/encoder';
import type { Model } from '../../asset/model';
import { type DrawMesh, layOut } from '../../mesh/draw/layout';
import { withNormals } from '../../mesh/normals';
import type { PackedArray, WireMesh } from './sceneMessages';
import { arrayTypeOf, bytesOf } from '../../io/rpc/arrays';

/** Below this, starting the codec on both sides costs more time than it saves. */
const MIN_PACKED_BYTES = 1 << 20;

/** `stride` is the bytes of one vertex, or of one index. */
export async function packArray<Values extends ArrayBufferView>(
  values: Values,
  stride: number,
  packedAs: PackedArray['packedAs'] = 'ATTRIBUTES',
  minBytes = MIN_PACKED_BYTES,
): Promise<Values | PackedArray> {
  if (values.byteLength < minBytes) return values;
  await MeshoptEncoder.ready;
  const count = values.byteLength / stride;
  const coded = MeshoptEncoder.encodeGltfBuffer(bytesOf(values), count, stride, packedAs, 1);
  const bytes = packedAs === 'TRIANGLES' ? deflateRawSync(coded, { level: 1 }) : coded;
  return { packedAs, arrayType: arrayTypeOf(values), count, stride, bytes };
}

export async function packMesh(mesh: DrawMesh): Promise<WireMesh> {
  const { positions, normals, uvs, colors, tangents, triangles, points } = mesh;
  return {
    ...mesh,
    positions: await packArray(positions, 12),
    normals: normals && (await packArray(normals, 4)),
    uvs: uvs && (await packArray(uvs, 8)),
    colors: colors && (await packArray(colors, 4)),
    tangents: tangents && (await packArray(tangents, 16)),
    triangles: await packArray(triangles, 4, 'TRIANGLES'),
    points: await packArray(points, 4),
  };
}

export function wireMesh(model: Model): Promise<WireMesh> {
  return packMesh(layOut(withNormals(model)).mesh);
}
