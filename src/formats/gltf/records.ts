import { countOf } from '../../asset/description';
import { AssetError } from '../../asset/diagnostics';
import { type FormatInput, startsWith } from '../../asset/format';
import { fields, fileRecord, parent, type RecordNode } from '../../asset/records';
import { dataView } from '../../io/byteSource';
import { readWhole } from '../dependencies';
import { CHUNK_HEADER_BYTES, GLB_HEADER_BYTES } from './constants';
import { chunksOf, Gltf } from './document';
import type { GltfJson } from './schema';

const LISTED_USES = 4;

/** What each buffer view holds, in a few words. */
function usesOf({ meshes, accessors, images, skins, animations }: GltfJson): Map<number | undefined, Set<string>> {
  const uses = new Map<number | undefined, Set<string>>();
  const note = (view: number | undefined, use: string): unknown =>
    uses.set(view, (uses.get(view) ?? new Set<string>()).add(use));
  const noteAccessor = (index: number | undefined, use: string): unknown =>
    note(accessors[index ?? -1]?.bufferView, use);
  for (const { attributes, indices, targets = [], extensions } of meshes.flatMap(({ primitives }) => primitives)) {
    for (const [name, index] of Object.entries(attributes)) noteAccessor(index, name);
    for (const index of targets.flatMap((target) => Object.values(target))) noteAccessor(index, 'morph targets');
    noteAccessor(indices, 'indices');
    note(extensions?.KHR_draco_mesh_compression?.bufferView, 'Draco mesh');
  }
  for (const { bufferView, name, mimeType = 'image' } of images) note(bufferView, `${mimeType} ${name}`.trim());
  for (const { inverseBindMatrices } of skins) noteAccessor(inverseBindMatrices, 'inverse bind matrices');
  for (const { input, output } of animations.flatMap(({ samplers }) => samplers)) {
    noteAccessor(input, 'key times');
    noteAccessor(output, 'key values');
  }
  return uses;
}

/** Those in the binary chunk, whose payload starts at `start`. Of two that overlap, the first is listed. */
function viewRecords(json: GltfJson, start: number): RecordNode[] {
  const uses = usesOf(json);
  const views = json.bufferViews.flatMap((view, index): RecordNode[] => {
    const packed = view.extensions?.KHR_meshopt_compression ?? view.extensions?.EXT_meshopt_compression;
    const { buffer, byteOffset, byteLength } = packed ?? view;
    if (buffer !== 0 || json.buffers.at(0)?.uri !== undefined) return [];
    const value = [...(uses.get(index) ?? [])].slice(0, LISTED_USES).join(', ');
    return [
      {
        tag: `view${index}`,
        name: `Buffer view ${index}`,
        type: packed ? 'meshopt data' : 'bytes',
        offset: start + byteOffset,
        size: byteLength,
        value,
      },
    ];
  });
  let end = start;
  return views.sort((a, b) => a.offset - b.offset).filter(({ offset, size }) => offset >= end && (end = offset + size));
}

export async function records({ source }: FormatInput): Promise<RecordNode> {
  const bytes = await readWhole(source);
  let json: GltfJson | undefined;
  let summary: Pick<RecordNode, 'value' | 'mark'>;
  try {
    json = new Gltf(bytes).json;
    const counts = [
      countOf(json.nodes.length, 'node'),
      countOf(json.meshes.length, 'mesh', 'meshes'),
      countOf(json.materials.length, 'material'),
      countOf(json.accessors.length, 'accessor'),
    ];
    summary = { value: counts.join(', ') };
  } catch (error) {
    if (!(error instanceof AssetError)) throw error;
    summary = { value: error.message, mark: 'fault' };
  }
  if (!startsWith(bytes, 'glTF'))
    return fileRecord('glTF', bytes.length, [
      { tag: 'json', name: 'JSON', type: 'text', offset: 0, size: bytes.length, line: 1, ...summary },
    ]);
  const header = parent(
    { tag: 'header', name: 'Header', type: 'header', offset: 0, size: GLB_HEADER_BYTES },
    fields(dataView(bytes), 0, [
      { name: 'Magic', type: 'u8', count: 4, value: 'glTF' },
      { name: 'Version', type: 'u32' },
      { name: 'Length', type: 'u32' },
    ]),
  );
  const chunks = chunksOf(bytes).map(({ type, offset, length }): RecordNode => {
    const chunk = {
      tag: type.toLowerCase() || 'chunk',
      name: `${type} chunk`.trim(),
      type: 'chunk',
      offset,
      size: CHUNK_HEADER_BYTES + length,
      tagSize: 4,
      lengthSize: 4,
    };
    if (type === 'JSON') return { ...chunk, ...summary };
    if (type !== 'BIN') return { ...chunk, mark: 'unknown' };
    return json ? parent(chunk, viewRecords(json, offset + CHUNK_HEADER_BYTES), 'padding') : chunk;
  });
  return fileRecord('Binary glTF', bytes.length, [header, ...chunks]);
}
