import type { DrawMesh } from '../../src/mesh/draw/layout';
import type { PackedArray, WireMesh } from '../../src/viewers/model/sceneMessages';
import { viewAs } from '../../src/io/rpc/arrays';

function isPacked(value: unknown): value is PackedArray {
  return typeof value === 'object' && value !== null && 'packedAs' in value;
}

async function inflated(bytes: Uint8Array): Promise<Uint8Array> {
  const stream = new Blob([bytes as Uint8Array<ArrayBuffer>])
    .stream()
    .pipeThrough(new DecompressionStream('deflate-raw'));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

export async function unpackArray<Values>(values: Values | PackedArray): Promise<Values> {
  if (!isPacked(values)) return values;
  const { MeshoptDecoder } = await import('meshoptimizer/decoder');
  await MeshoptDecoder.ready;
  const { packedAs, arrayType, count, stride, bytes } = values;
  const target = new Uint8Array(count * stride);
  MeshoptDecoder.decodeGltfBuffer(
    target,
    count,
    stride,
    packedAs === 'TRIANGLES' ? await inflated(bytes) : bytes,
    packedAs,
  );
  return viewAs(arrayType, target.buffer) as Values;
}

export async function unpackMesh(wire: WireMesh): Promise<DrawMesh> {
  const entries = Object.entries(wire).map(async ([key, value]) => [key, await unpackArray<unknown>(value)]);
  return Object.fromEntries(await Promise.all(entries)) as DrawMesh;
}
