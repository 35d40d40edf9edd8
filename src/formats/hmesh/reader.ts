import { dirname } from 'pathe';
import { countOf, type Description, type Fact, formatCount } from '../../asset/description';
import { AssetError, toDiagnostic } from '../../asset/diagnostics';
import type { FormatInput, FormatReader } from '../../asset/format';
import type { Located, PicturePick } from '../../asset/links';
import { describeCounts, describeModel, type Model } from '../../asset/model';
import { type ByteSource, readRange } from '../../io/byteSource';
import { checkpoint } from '../../io/task';
import { sequence } from '../../mesh/arrays';
import { boundsOf, originFor, relativePositions } from '../../mesh/bounds';
import { normalise, pointCloudOf } from '../../mesh/vertices';
import {
  alignedForChunk,
  checkHeader,
  type Chunk,
  CHUNK_NAMES,
  cutShort,
  type Header,
  HEADER_BYTES,
  readChunkTable,
  readHeader,
  VERTEX_BYTES,
} from './layout';
import { decodePartChunk, type PartChunk } from './partChunk';
import { records } from './records';

/** Up to this size, a full decode takes no longer than a hover may. */
const EXACT_PEEK_BYTES = 4_000_000;
const LISTED_MISSING_TEXTURES = 10;

/** In a buffer of its own, so that any typed array can view it. The size has been checked, but a file may shrink. */
async function readBuffer(source: ByteSource, offset: number, length: number): Promise<ArrayBuffer> {
  const bytes = await readRange(source, offset, length);
  if (bytes.length < length) throw cutShort('its data runs', offset + length, offset + bytes.length);
  return bytes.buffer;
}

async function readVertices(source: ByteSource, count: number): Promise<Pick<Model, 'positions' | 'normals'>> {
  const stored = new Float32Array(await readBuffer(source, HEADER_BYTES, count * VERTEX_BYTES));
  const positions = new Float32Array(count * 3);
  const normals = new Float32Array(count * 3);
  for (let vertex = 0; vertex < count; vertex++) {
    for (let axis = 0; axis < 3; axis++) {
      positions[vertex * 3 + axis] = stored[vertex * 6 + axis];
      normals[vertex * 3 + axis] = stored[vertex * 6 + 3 + axis];
      if (Number.isFinite(stored[vertex * 6 + axis])) continue;
      const message = `The position of vertex ${formatCount(vertex)} is not a finite number. Cook the mesh again.`;
      throw new AssetError(message, { offset: HEADER_BYTES + vertex * VERTEX_BYTES + axis * 4 });
    }
  }
  normalise(normals);
  return { positions, normals: normals.some((value) => value !== 0) ? normals : undefined };
}

async function readTriangles(source: ByteSource, header: Header): Promise<Uint32Array> {
  const { trianglesOffset, trianglesEnd, indexBytes, vertexCount } = header;
  const buffer = await readBuffer(source, trianglesOffset, trianglesEnd - trianglesOffset);
  const indices = indexBytes === 2 ? new Uint32Array(new Uint16Array(buffer)) : new Uint32Array(buffer);
  for (let corner = 0; corner < indices.length; corner++) {
    if (indices[corner] < vertexCount) continue;
    const use = `Triangle ${formatCount(Math.floor(corner / 3))} uses vertex ${formatCount(indices[corner])}`;
    const message = `${use}, but the file has ${countOf(vertexCount, 'vertex', 'vertices')}. Cook the mesh again.`;
    throw new AssetError(message, { offset: trianglesOffset + corner * indexBytes });
  }
  return indices;
}

/** The cooked texture where it exists, else the image that it is cooked from. */
async function findTextures(
  { references, path, diagnostics }: FormatInput,
  { textures }: PartChunk,
  offset: number,
): Promise<void> {
  const missing = new Set<string>();
  for (const [map, { cooked, source }] of textures) {
    map.path = (await references.find(dirname(path), cooked)) ?? (await references.find(dirname(path), source)) ?? null;
    if (map.path !== null || missing.has(map.name) || missing.add(map.name).size > LISTED_MISSING_TEXTURES) continue;
    const message = `The texture “${map.name}” was not found. Restore it, or cook the mesh again.`;
    diagnostics.push({ severity: 'warning', message, offset });
  }
  if (missing.size > LISTED_MISSING_TEXTURES) {
    diagnostics.push({
      severity: 'warning',
      message: `In all, ${formatCount(missing.size)} textures are missing.`,
      offset,
    });
  }
}

async function readChunk(input: FormatInput, header: Header, chunk: Chunk): Promise<Partial<Model>> {
  const { name, offset, payloadOffset, length } = chunk;
  const { source } = input;
  if (payloadOffset + length > source.size)
    throw cutShort(`its ${name} chunk runs`, payloadOffset + length, source.size);
  const perVertex = (bytes: number): Promise<ArrayBuffer> => {
    const needed = header.vertexCount * bytes;
    if (length === needed) return readBuffer(source, payloadOffset, length);
    const message = `The ${name} chunk has ${countOf(length, 'byte')}, but the vertices need ${formatCount(needed)}. Cook the mesh again.`;
    throw new AssetError(message, { offset });
  };
  if (name === CHUNK_NAMES.uvs) return { uvs: new Float32Array(await perVertex(8)) };
  if (name === CHUNK_NAMES.colors) return { colors: new Uint8Array(await perVertex(4)) };
  if (name !== CHUNK_NAMES.parts) return {};
  const decoded = decodePartChunk(await readRange(source, payloadOffset, length), payloadOffset, header.triangleCount);
  await findTextures(input, decoded, offset);
  return { parts: decoded.parts, materials: decoded.materials };
}

function layoutFacts({ magic, indexBytes }: Header, chunks: Chunk[]): Fact[] {
  return [
    { label: 'Indices', value: `${indexBytes * 8}-bit (${magic})` },
    { label: 'Chunks', value: chunks.map(({ name }) => name.trim()).join(', ') || 'none' },
  ];
}

async function decode(input: FormatInput): Promise<Model> {
  const { source, diagnostics } = input;
  const header = await readHeader(source);
  checkHeader(header, source.size);
  const { positions, normals } = await readVertices(source, header.vertexCount);
  await checkpoint(input.task, 0.5);
  const bounds = boundsOf(positions);
  if (!bounds) throw new AssetError('The mesh has no vertices. Cook it again from its source.', { offset: 4 });
  const origin = originFor(bounds);
  const chunks = await readChunkTable(source, header);
  const model: Model = {
    kind: 'mesh',
    upAxis: 'y',
    positions: origin.some(Boolean) ? relativePositions(positions, origin, sequence(header.vertexCount)) : positions,
    origin,
    normals,
    triangles: await readTriangles(source, header),
    lines: new Uint32Array(0),
    points: new Uint32Array(0),
    parts: [{ object: '', group: '', material: -1, primitive: 'triangles', first: 0, count: header.triangleCount }],
    materials: [],
    bounds,
    facts: [...layoutFacts(header, chunks), { label: 'Normals', value: normals ? 'stored' : 'zero, so computed' }],
    data: { indexBits: header.indexBytes * 8, chunks: chunks.map(({ name }) => name) },
  };
  let end = header.trianglesEnd;
  for (const chunk of chunks) {
    end = chunk.payloadOffset + chunk.length;
    try {
      Object.assign(model, await readChunk(input, header, chunk));
    } catch (error) {
      diagnostics.push(toDiagnostic(error));
    }
  }
  if (source.size > alignedForChunk(end)) {
    const message = `The file ends with ${countOf(source.size - end, 'byte')} that no chunk accounts for. It may be cut short.`;
    diagnostics.push({ severity: 'warning', message, offset: end });
  }
  return header.triangleCount === 0 ? pointCloudOf(model) : model;
}

async function peek(input: FormatInput): Promise<Description> {
  if (input.source.size <= EXACT_PEEK_BYTES) return describeModel(await decode(input));
  const header = await readHeader(input.source);
  checkHeader(header, input.source.size);
  const { vertexCount, triangleCount } = header;
  const counts = describeCounts(triangleCount, vertexCount);
  return { ...counts, facts: [...counts.facts, ...layoutFacts(header, await readChunkTable(input.source, header))] };
}

async function locate({ source }: FormatInput, pick: PicturePick): Promise<Located | undefined> {
  const { trianglesOffset, triangleCount, indexBytes } = await readHeader(source);
  if (pick.kind !== 'triangle' || pick.index < 0 || pick.index >= triangleCount) return undefined;
  return { offset: trianglesOffset + pick.index * 3 * indexBytes, size: 3 * indexBytes };
}

export const reader: FormatReader = { decode, peek, records, locate };
