import type { Model } from '../../asset/model';
import { dataView } from '../../io/byteSource';
import { isZeroVector } from '../../mesh/vertices';
import {
  alignedForChunk,
  CHUNK_HEADER_BYTES,
  CHUNK_NAMES,
  HEADER_BYTES,
  headerFor,
  MAX_NARROW_VERTICES,
} from './layout';
import { encodePartChunk, type PartChunk } from './partChunk';

function chunksOf(
  { uvs, colors, parts: all, materials }: Model,
  textures: PartChunk['textures'],
): [string, Uint8Array][] {
  const parts = all.filter(({ primitive }) => primitive === 'triangles');
  const chunks: [string, Uint8Array][] = [];
  if (uvs) chunks.push([CHUNK_NAMES.uvs, new Uint8Array(uvs.buffer, uvs.byteOffset, uvs.byteLength)]);
  if (colors) chunks.push([CHUNK_NAMES.colors, colors]);
  if (materials.length > 0 || parts.some(({ object, group, missingMaterial }) => object || group || missingMaterial)) {
    chunks.push([CHUNK_NAMES.parts, encodePartChunk({ parts, materials, textures })]);
  }
  return chunks;
}

function interleave({ positions, normals, origin }: Model, target: Float32Array): void {
  for (let vertex = 0; vertex * 3 < positions.length; vertex++) {
    for (let axis = 0; axis < 3; axis++) {
      target[vertex * 6 + axis] = positions[vertex * 3 + axis] + origin[axis];
      if (normals) target[vertex * 6 + 3 + axis] = normals[vertex * 3 + axis];
    }
    // A vertex of no triangle still gets a unit normal, so that a runtime can normalise them all.
    if (!normals || isZeroVector(normals, vertex)) target[vertex * 6 + 4] = 1;
  }
}

/** The model's triangles as they are. Lines and points have no place in the format. */
export function writeHmesh(model: Model, textures: PartChunk['textures']): Uint8Array {
  const vertexCount = model.positions.length / 3;
  const magic = vertexCount > MAX_NARROW_VERTICES ? 'MEX2' : 'MEX1';
  const { triangleCount, trianglesOffset, trianglesEnd } = headerFor(magic, vertexCount, model.triangles.length / 3);
  const chunks = chunksOf(model, textures);
  const endWith = (end: number, payload: Uint8Array): number =>
    alignedForChunk(end) + CHUNK_HEADER_BYTES + payload.length;
  const bytes = new Uint8Array(chunks.reduce((end, [, payload]) => endWith(end, payload), trianglesEnd));
  const view = dataView(bytes);

  bytes.set(Buffer.from(magic));
  view.setUint32(4, vertexCount, true);
  view.setUint32(8, triangleCount, true);
  interleave(model, new Float32Array(bytes.buffer, HEADER_BYTES, vertexCount * 6));
  new (magic === 'MEX1' ? Uint16Array : Uint32Array)(bytes.buffer, trianglesOffset, triangleCount * 3).set(
    model.triangles,
  );
  let end = trianglesEnd;
  for (const [name, payload] of chunks) {
    const offset = alignedForChunk(end);
    bytes.set(Buffer.from(name), offset);
    view.setUint32(offset + 4, payload.length, true);
    bytes.set(payload, offset + CHUNK_HEADER_BYTES);
    end = endWith(end, payload);
  }
  return bytes;
}
