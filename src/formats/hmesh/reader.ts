import { dirname } from 'pathe';
import { countOf, type Description, type Fact, formatCount } from '../../asset/description';
import { AssetError, type Diagnostic, toDiagnostic } from '../../asset/diagnostics';
import type { DecodeContext, FormatInput, FormatReader } from '../../asset/format';
import type { Located, PicturePick } from '../../asset/links';
import { describeCounts, describeModel, type Model } from '../../asset/model';
import { readRange } from '../../io/byteSource';
import { boundsOf, originFor, relativePositions } from '../../mesh/bounds';
import { normalise, normaliseTangents, pointCloudOf } from '../../mesh/vertices';
import { readWhole, withDependencies } from '../dependencies';
import {
  alignedForChunk,
  checkHeader,
  type Chunk,
  CHUNK_NAMES,
  chunksIn,
  cutShort,
  type Header,
  HEADER_BYTES,
  headerOf,
  VERTEX_BYTES,
} from './layout';
import { decodePartChunk, type PartChunk } from './partChunk';
import { records } from './records';
import { applyShadingChunk } from './shadingChunk';

/** Up to this size, a full decode takes no longer than a hover may. */
const EXACT_PEEK_BYTES = 4_000_000;
const LISTED_MISSING_TEXTURES = 10;

/** A copy, since a typed array cannot view bytes that lie at any offset. */
const bufferOf = (bytes: Uint8Array, start: number, end: number): ArrayBuffer =>
  new Uint8Array(bytes.subarray(start, end)).buffer;

function readVertices(
  bytes: Uint8Array,
  { vertexCount: count, trianglesOffset }: Header,
): Pick<Model, 'positions' | 'normals'> {
  const stored = new Float32Array(bufferOf(bytes, HEADER_BYTES, trianglesOffset));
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

function readTriangles(bytes: Uint8Array, header: Header): Uint32Array {
  const { trianglesOffset, trianglesEnd, indexBytes, vertexCount } = header;
  const buffer = bufferOf(bytes, trianglesOffset, trianglesEnd);
  const indices = indexBytes === 2 ? new Uint32Array(new Uint16Array(buffer)) : new Uint32Array(buffer);
  for (let corner = 0; corner < indices.length; corner++) {
    if (indices[corner] < vertexCount) continue;
    const use = `Triangle ${formatCount(Math.floor(corner / 3))} uses vertex ${formatCount(indices[corner])}`;
    const message = `${use}, but the file has ${countOf(vertexCount, 'vertex', 'vertices')}. Cook the mesh again.`;
    throw new AssetError(message, { offset: trianglesOffset + corner * indexBytes });
  }
  return indices;
}

/** A model whose maps have no paths yet. */
interface Unlinked {
  model: Model;
  textures?: PartChunk['textures'];
  /** Of the PART chunk. */
  offset?: number;
}

/** Each map gets the cooked texture where it exists, else the image that it is cooked from. */
function linked({ model, textures, offset }: Unlinked, { dependencies, path, diagnostics }: DecodeContext): Model {
  const warn = (message: string): number => diagnostics.push({ severity: 'warning', message, offset });
  const missing = new Set<string>();
  for (const [map, { cooked, source }] of textures ?? []) {
    map.path = dependencies.find(dirname(path), cooked) ?? dependencies.find(dirname(path), source) ?? null;
    if (map.path !== null || missing.has(map.name) || missing.add(map.name).size > LISTED_MISSING_TEXTURES) continue;
    warn(`The texture “${map.name}” was not found. Restore it, or cook the mesh again.`);
  }
  if (missing.size > LISTED_MISSING_TEXTURES) warn(`In all, ${formatCount(missing.size)} textures are missing.`);
  return model;
}

function readChunk(
  bytes: Uint8Array,
  header: Header,
  { name, offset, payloadOffset, length }: Chunk,
  into: Unlinked,
): void {
  const end = payloadOffset + length;
  if (end > bytes.length) throw cutShort(`its ${name} chunk runs`, end, bytes.length);
  const perVertex = (stride: number): ArrayBuffer => {
    const needed = header.vertexCount * stride;
    if (length === needed) return bufferOf(bytes, payloadOffset, end);
    const message = `The ${name} chunk has ${countOf(length, 'byte')}, but the vertices need ${formatCount(needed)}. Cook the mesh again.`;
    throw new AssetError(message, { offset });
  };
  if (name === CHUNK_NAMES.uvs) into.model.uvs = new Float32Array(perVertex(8));
  if (name === CHUNK_NAMES.colors) into.model.colors = new Uint8Array(perVertex(4));
  if (name === CHUNK_NAMES.tangents) normaliseTangents((into.model.tangents = new Float32Array(perVertex(16))));
  if (name === CHUNK_NAMES.shading) applyShadingChunk(bytes.subarray(payloadOffset, end), offset, into.model.materials);
  if (name !== CHUNK_NAMES.parts) return;
  const { textures, ...tables } = decodePartChunk(
    bytes.subarray(payloadOffset, end),
    payloadOffset,
    header.triangleCount,
  );
  Object.assign(into, { model: { ...into.model, ...tables }, textures, offset });
}

const indicesFact = ({ magic, indexBytes }: Header): Fact => ({
  label: 'Indices',
  value: `${indexBytes * 8}-bit (${magic})`,
});

function parse(bytes: Uint8Array, diagnostics: Diagnostic[]): Unlinked {
  const header = headerOf(bytes);
  checkHeader(header, bytes.length);
  const { positions, normals } = readVertices(bytes, header);
  const bounds = boundsOf(positions);
  if (!bounds) throw new AssetError('The mesh has no vertices. Cook it again from its source.', { offset: 4 });
  const origin = originFor(bounds);
  const chunks = chunksIn(bytes.subarray(header.trianglesEnd), header);
  const model: Model = {
    kind: 'mesh',
    upAxis: 'y',
    positions: origin.some(Boolean) ? relativePositions(positions, origin) : positions,
    origin,
    normals,
    triangles: readTriangles(bytes, header),
    lines: new Uint32Array(0),
    points: new Uint32Array(0),
    parts: [{ object: '', group: '', material: -1, primitive: 'triangles', first: 0, count: header.triangleCount }],
    materials: [],
    bounds,
    facts: [
      indicesFact(header),
      { label: 'Chunks', value: chunks.map(({ name }) => name.trim()).join(', ') || 'none' },
      { label: 'Normals', value: normals ? 'stored' : 'zero, so computed' },
    ],
    data: { indexBits: header.indexBytes * 8, chunks: chunks.map(({ name }) => name) },
  };
  const read: Unlinked = { model };
  let end = header.trianglesEnd;
  for (const chunk of chunks) {
    end = chunk.payloadOffset + chunk.length;
    try {
      readChunk(bytes, header, chunk, read);
    } catch (error) {
      diagnostics.push(toDiagnostic(error));
    }
  }
  if (bytes.length > alignedForChunk(end)) {
    const message = `The file ends with ${countOf(bytes.length - end, 'byte')} that no chunk accounts for. It may be cut short.`;
    diagnostics.push({ severity: 'warning', message, offset: end });
  }
  return header.triangleCount === 0 ? { ...read, model: pointCloudOf(read.model) } : read;
}

async function decode(input: FormatInput): Promise<Model> {
  const read = parse(await readWhole(input.source), input.diagnostics);
  return withDependencies(input, (context) => linked(read, context));
}

async function peek(input: FormatInput): Promise<Description> {
  if (input.source.size <= EXACT_PEEK_BYTES) return describeModel(await decode(input));
  const header = headerOf(await readRange(input.source, 0, HEADER_BYTES));
  checkHeader(header, input.source.size);
  const counts = describeCounts(header.triangleCount, header.vertexCount);
  return { ...counts, facts: [...counts.facts, indicesFact(header)] };
}

async function locate({ source }: FormatInput, pick: PicturePick): Promise<Located | undefined> {
  const { trianglesOffset, triangleCount, indexBytes } = headerOf(await readRange(source, 0, HEADER_BYTES));
  if (pick.kind !== 'triangle' || pick.index < 0 || pick.index >= triangleCount) return undefined;
  return { offset: trianglesOffset + pick.index * 3 * indexBytes, size: 3 * indexBytes };
}

export const reader: FormatReader = {
  decodeBytes: (bytes, context) => linked(parse(bytes, context.diagnostics), context),
  decode,
  peek,
  records,
  locate,
};
