// Where things are in a .hmesh file. docs/hmesh.md has the tables.
import { countOf, formatCount } from '../../asset/description';
import { AssetError } from '../../asset/diagnostics';
import { MAX_MODEL_TRIANGLES, MAX_MODEL_VERTICES } from '../../asset/model';
import { roundUp } from '../../asset/numbers';
import { dataView } from '../../io/byteSource';

export const HEADER_BYTES = 12;
export const VERTEX_BYTES = 24;
export const CHUNK_HEADER_BYTES = 8;
export const MAX_NARROW_VERTICES = 65_535;
export const CHUNK_NAMES = { uvs: 'UV0 ', colors: 'COL0', tangents: 'TAN0', parts: 'PART', shading: 'PBR0' } as const;

/** We write five. What follows this many is trailing bytes. */
const MAX_CHUNKS = 256;

export interface Header {
  magic: 'MEX1' | 'MEX2';
  vertexCount: number;
  triangleCount: number;
  indexBytes: 2 | 4;
  trianglesOffset: number;
  /** Where the reference layout ends, and chunks may begin. */
  trianglesEnd: number;
}

export interface Chunk {
  name: string;
  /** Of its header. */
  offset: number;
  payloadOffset: number;
  /** As declared, which may be more than the file has. */
  length: number;
}

export function alignedForChunk(offset: number): number {
  return roundUp(offset, 4);
}

export function headerFor(magic: Header['magic'], vertexCount: number, triangleCount: number): Header {
  const indexBytes = magic === 'MEX1' ? 2 : 4;
  const trianglesOffset = HEADER_BYTES + vertexCount * VERTEX_BYTES;
  const trianglesEnd = trianglesOffset + triangleCount * 3 * indexBytes;
  return { magic, vertexCount, triangleCount, indexBytes, trianglesOffset, trianglesEnd };
}

export function cutShort(what: string, needed: number, size: number): AssetError {
  const message = `The file is cut short: ${what} up to byte ${formatCount(needed)}, but it has ${countOf(size, 'byte')}. Cook it again.`;
  return new AssetError(message, { offset: size, unfinished: true });
}

export function headerOf(bytes: Uint8Array): Header {
  if (bytes.length < HEADER_BYTES) throw cutShort('its header runs', HEADER_BYTES, bytes.length);
  const magic = String.fromCharCode(...bytes.subarray(0, 4));
  if (magic !== 'MEX1' && magic !== 'MEX2')
    throw new AssetError('A Helio mesh starts with MEX1 or MEX2.', { offset: 0 });
  return headerFor(magic, dataView(bytes).getUint32(4, true), dataView(bytes).getUint32(8, true));
}

/** Refuses counts that the file cannot back up, before anything is allocated for them. */
export function checkHeader({ vertexCount, triangleCount, trianglesEnd }: Header, size: number): void {
  const counts = `${countOf(vertexCount, 'vertex', 'vertices')} and ${countOf(triangleCount, 'triangle')}`;
  if (vertexCount > MAX_MODEL_VERTICES || triangleCount > MAX_MODEL_TRIANGLES) {
    const limits = `${formatCount(MAX_MODEL_VERTICES)} and ${formatCount(MAX_MODEL_TRIANGLES)}`;
    throw new AssetError(`The header declares ${counts}, but the limits are ${limits}. Cook it again.`, { offset: 4 });
  }
  if (trianglesEnd > size) throw cutShort(`its ${counts} run`, trianglesEnd, size);
}

/** The chunks in `tail`, which is all that follows the triangles, up to the first bytes that are not one. */
export function chunksIn(tail: Uint8Array, { trianglesEnd }: Header): Chunk[] {
  const chunks: Chunk[] = [];
  for (let offset = alignedForChunk(trianglesEnd); chunks.length < MAX_CHUNKS;) {
    const bytes = tail.subarray(offset - trianglesEnd);
    const name = String.fromCharCode(...bytes.subarray(0, 4));
    if (bytes.length < CHUNK_HEADER_BYTES || !/^[A-Za-z][\w ]{3}$/.test(name)) break;
    const chunk = {
      name,
      offset,
      payloadOffset: offset + CHUNK_HEADER_BYTES,
      length: dataView(bytes).getUint32(4, true),
    };
    chunks.push(chunk);
    offset = alignedForChunk(chunk.payloadOffset + chunk.length);
  }
  return chunks;
}
