import type { DrawMesh } from '../../src/mesh/draw/layout';
import type { PackedArray, WireMesh } from '../../src/viewers/model/sceneMessages';
import { viewAs } from '../../src/io/rpc/arrays';

function isPacked(value: unknown): value is PackedArray {
  return typeof value === 'object' && value !== null && 'packedAs' in value;
}

export async function unpackArray<Values>(values: Values | PackedArray): Promise<Values> {
  if (!isPacked(values)) return values;
  const { MeshoptDecoder } = await import('meshoptimizer/decoder');
  await MeshoptDecoder.ready;
  const { packedAs, arrayType, count, stride, bytes } = values;
  const target = new Uint8Array(count * stride);
  MeshoptDecoder.decodeGltfBuffer(target, count, stride, bytes, packedAs);
  return viewAs(arrayType, target.buffer) as Values;
}

export async function unpackMesh(wire: WireMesh): Promise<DrawMesh> {
  const entries = Object.entries(wire).map(async ([key, value]) => [key, await unpackArray<unknown>(value)]);
  return Object.fromEntries(await Promise.all(entries)) as DrawMesh;
}
