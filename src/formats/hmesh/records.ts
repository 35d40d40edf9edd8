import { countOf } from '../../asset/description';
import { AssetError } from '../../asset/diagnostics';
import type { FormatInput } from '../../asset/format';
import {
  array,
  type ArrayLayout,
  type Field,
  fieldChildren,
  fields,
  fileRecord,
  markedBytes,
  parent,
  type RecordFacts,
  type RecordNode,
  type Scalar,
  scalarsText,
  sizedArray,
} from '../../asset/records';
import { type ByteSource, dataView, readRange } from '../../io/byteSource';
import {
  type Chunk,
  CHUNK_HEADER_BYTES,
  CHUNK_NAMES,
  chunksIn,
  type Header,
  HEADER_BYTES,
  headerOf,
  VERTEX_BYTES,
} from './layout';
import { layoutOfPayload, PART_COUNTS, PART_ROWS, stringsOf, TABLE_NAMES, type TableName } from './partChunk';
import { SHADING_COUNTS, SHADING_ROWS } from './shadingChunk';

const VERTEX_FIELDS: Field[] = ['Position', 'Normal'].map((name) => ({ name, type: 'f32', count: 3 }));

const VERTEX_CHUNKS = new Map<string, [label: string, scalar: Scalar, width: number, stride: number]>([
  [CHUNK_NAMES.uvs, ['UV', 'f32', 2, 8]],
  [CHUNK_NAMES.colors, ['Colour', 'u8', 4, 4]],
  [CHUNK_NAMES.tangents, ['Tangent', 'f32', 4, 16]],
]);

const ROW_NAMES: Record<TableName, string> = { parts: 'Part', materials: 'Material', maps: 'Map' };

/** An array that the file may end in, or before. */
function upToEnd(facts: Omit<RecordFacts, 'size'>, source: ByteSource, layout: ArrayLayout): RecordNode[] {
  const size = Math.min(layout.count * layout.stride, source.size - facts.offset);
  return size < 0 ? [] : [sizedArray({ ...facts, size }, source, layout)];
}

function vertexRecords(source: ByteSource, { vertexCount: count }: Header): RecordNode[] {
  const facts = { tag: 'vertices', name: 'Vertices', type: `vertex[${count}]`, offset: HEADER_BYTES };
  return upToEnd({ ...facts, region: { kind: 'vertices', first: 0, count } }, source, {
    count,
    stride: VERTEX_BYTES,
    element: (index, view, offset) => ({
      name: `Vertex ${index}`,
      type: 'vertex',
      value: `(${scalarsText(view, 0, 'f32', 3)}), normal (${scalarsText(view, 12, 'f32', 3)})`,
      region: { kind: 'vertices', first: index, count: 1 },
      children: fieldChildren(view, offset, VERTEX_FIELDS),
    }),
  });
}

function triangleRecords(source: ByteSource, header: Header): RecordNode[] {
  const { trianglesOffset: offset, triangleCount: count, indexBytes } = header;
  const scalar = indexBytes === 2 ? 'u16' : 'u32';
  const facts = { tag: 'triangles', name: 'Triangles', type: `triangle[${count}]`, offset };
  return upToEnd({ ...facts, region: { kind: 'triangles', first: 0, count } }, source, {
    count,
    stride: 3 * indexBytes,
    element(index, view) {
      const value = scalarsText(view, 0, scalar, 3);
      const row = { name: `Triangle ${index}`, type: `${scalar}[3]`, value };
      return value.split(', ').some((vertex) => Number(vertex) >= header.vertexCount)
        ? { ...row, mark: 'fault', value: `${value}: there are only ${header.vertexCount} vertices` }
        : { ...row, region: { kind: 'triangles', first: index, count: 1 } };
    },
  });
}

async function partTables(source: ByteSource, { payloadOffset, length }: Chunk): Promise<RecordNode[]> {
  const payload = await readRange(source, payloadOffset, length);
  const layout = layoutOfPayload(payload);
  if (!layout) return [markedBytes('fault', payloadOffset, length, 'The tables run past the end of the chunk')];
  const { tables, stringsOffset } = layout;
  const strings = stringsOf(payload.subarray(stringsOffset));
  const tableRecord = (table: TableName): RecordNode => {
    const { offset, count, stride } = tables[table];
    const name = ROW_NAMES[table];
    return array(
      { tag: table, name: `${name}s`, type: `${name.toLowerCase()}[${count}]`, offset: payloadOffset + offset },
      source,
      {
        count,
        stride,
        element(index, view, rowOffset) {
          // The strings' fields come before any of more than one value, so their place follows from their index.
          const texts = PART_ROWS[table].map((field, column) =>
            /(name|path)$/i.test(field.name) ? strings.get(view.getUint32(column * 4, true)) : undefined,
          );
          const named = PART_ROWS[table].map((field, column) => ({
            ...field,
            value: texts[column] && `“${texts[column]}”`,
          }));
          const [first, triangles] = [view.getUint32(0, true), view.getUint32(4, true)];
          return {
            name: `${name} ${index}`,
            type: name.toLowerCase(),
            value: texts.filter(Boolean).join(' · '),
            region: table === 'parts' ? { kind: 'triangles', first, count: triangles } : undefined,
            children: fieldChildren(view, rowOffset, named),
          };
        },
      },
    );
  };
  const value = countOf(strings.size, 'string');
  return [
    ...fields(dataView(payload), payloadOffset, PART_COUNTS),
    ...TABLE_NAMES.map(tableRecord),
    {
      tag: 'strings',
      name: 'Strings',
      type: 'UTF-8',
      offset: payloadOffset + stringsOffset,
      size: length - stringsOffset,
      value,
    },
  ];
}

async function shadingTables(source: ByteSource, { payloadOffset, length }: Chunk): Promise<RecordNode[]> {
  const counts = dataView(await readRange(source, payloadOffset, Math.min(length, SHADING_COUNTS.length * 4)));
  const children = fields(counts, payloadOffset, SHADING_COUNTS);
  if (length < SHADING_COUNTS.length * 4) return children;
  for (const [index, table] of (['materials', 'maps'] as const).entries()) {
    const [name, count, { offset, size }] = [
      ROW_NAMES[table],
      counts.getUint32(index * 4, true),
      children[children.length - 1],
    ];
    const element: ArrayLayout['element'] = (row, view, at) => ({
      name: `${name} ${row}`,
      type: name.toLowerCase(),
      children: fieldChildren(view, at, SHADING_ROWS[table]),
    });
    const facts = { tag: table, name: `${name}s`, type: `${name.toLowerCase()}[${count}]`, offset: offset + size };
    children.push(array(facts, source, { count, stride: SHADING_ROWS[table].length * 4, element }));
  }
  return children;
}

async function chunkRecord(source: ByteSource, header: Header, chunk: Chunk): Promise<RecordNode> {
  const { name, offset, length } = chunk;
  const size = CHUNK_HEADER_BYTES + length;
  const facts = {
    tag: name.trim(),
    name: `${name.trim()} chunk`,
    type: 'chunk',
    offset,
    size,
    tagSize: 4,
    lengthSize: 4,
  };
  if (offset + size > source.size) return facts; // The root cuts it and marks the fault.
  if (name === CHUNK_NAMES.parts)
    return parent({ ...facts, name: 'Parts and materials' }, await partTables(source, chunk));
  if (name === CHUNK_NAMES.shading) return parent({ ...facts, name: 'Shading' }, await shadingTables(source, chunk));
  const attribute = VERTEX_CHUNKS.get(name);
  if (!attribute) return { ...facts, mark: 'unknown' };
  const [label, scalar, width, stride] = attribute;
  const count = header.vertexCount;
  if (length !== count * stride) return { ...facts, mark: 'fault', value: `The vertices need ${count * stride} bytes` };
  return array({ ...facts, name: `${label}s`, region: { kind: 'vertices', first: 0, count } }, source, {
    count,
    stride,
    element: (index, view) => ({
      name: `${label} ${index}`,
      type: `${scalar}[${width}]`,
      value: scalarsText(view, 0, scalar, width),
      region: { kind: 'vertices', first: index, count: 1 },
    }),
  });
}

export async function records({ source }: FormatInput): Promise<RecordNode> {
  const root = (children: RecordNode[]): RecordNode => fileRecord('Helio mesh', source.size, children);
  const head = await readRange(source, 0, HEADER_BYTES);
  let header: Header;
  try {
    header = headerOf(head);
  } catch (error) {
    if (!(error instanceof AssetError)) throw error;
    return root([markedBytes('fault', 0, source.size, error.message)]);
  }
  const headerFields = fields(dataView(head), 0, [
    { name: 'Magic', type: 'u8', count: 4, value: `${header.magic}: ${header.indexBytes * 8}-bit indices` },
    { name: 'Vertex count', type: 'u32' },
    { name: 'Triangle count', type: 'u32' },
  ]);
  const children = [
    parent({ tag: 'header', name: 'Header', type: 'header', offset: 0, size: HEADER_BYTES }, headerFields),
    ...vertexRecords(source, header),
    ...triangleRecords(source, header),
  ];
  let end = header.trianglesEnd;
  for (const chunk of chunksIn(await readRange(source, end, source.size), header)) {
    if (chunk.offset > end) children.push(markedBytes('padding', end, chunk.offset - end));
    children.push(await chunkRecord(source, header, chunk));
    end = chunk.payloadOffset + chunk.length;
  }
  return root(children);
}
