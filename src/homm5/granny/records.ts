// The record tree. Bones, tracks and curves have bytes of their own only in a file that is not compressed.
import { basename } from 'pathe';
import { countOf, formatNumber } from '../../asset/description';
import { AssetError } from '../../asset/diagnostics';
import { DECOMPRESSED_SUFFIX, type FormatInput } from '../../asset/format';
import {
  array,
  type Field,
  fields,
  fileRecord,
  offsetText,
  parent,
  type RecordNode,
  scalarsText,
} from '../../asset/records';
import { type ByteSource, dataView } from '../../io/byteSource';
import {
  checkContainer,
  COMPRESSIONS,
  type Container,
  decompressedOffsets,
  FIXUP_BYTES,
  HEADER_BYTES,
  isCompressed,
  readContainer,
  readGrannyFile,
  SECTION_BYTES,
} from './container';
import { type Layout, readObjects, type Run } from './objects';

const words = (...names: string[]): Field[] => names.map((name) => ({ name, type: 'u32' }));
const hexWord = (view: DataView, at: number): string | undefined =>
  at + 4 <= view.byteLength ? offsetText(view.getUint32(at, true)) : undefined;

const headerFields = (view: DataView): Field[] => [
  { name: 'Magic', type: 'u32', count: 4, value: 'Granny 2, little-endian' },
  { name: 'Unknown fields', type: 'u32', count: 4, mark: 'unknown' },
  ...words('Version', 'File size'),
  { name: 'CRC-32', type: 'u32', value: hexWord(view, 40) },
  ...words(
    'Section table offset',
    'Section count',
    'Root type section',
    'Root type offset',
    'Root section',
    'Root offset',
  ),
  { name: 'Layout', type: 'u32', value: hexWord(view, 68) },
];

const SECTION_FIELDS = words(
  'Offset',
  'Stored size',
  'Size',
  'Alignment',
  'First stop',
  'Second stop',
  'Fix-up offset',
  'Fix-up count',
  'Byte-order offset',
  'Byte-order count',
);

/** "inverseBind" becomes "Inverse bind". */
const titled = (name: string): string =>
  name.charAt(0).toUpperCase() +
  name.slice(1).replace(/^[a-z]+[A-Z]/, (start) => `${start.slice(0, -1)} ${start.slice(-1).toLowerCase()}`);

function valueText(value: unknown, { type }: Layout): string | undefined {
  if (typeof value === 'number') return formatNumber(value, 7);
  if (typeof value === 'string') return value;
  if (type.startsWith('f32[')) return (value as number[]).map((part) => formatNumber(part, 7)).join(', ');
  if (type.startsWith('array')) return countOf((value as unknown[]).length, 'entry', 'entries');
  const { name, text, degree, knots } = value as {
    name?: string;
    text?: string;
    degree?: number;
    knots?: Float32Array;
  };
  return knots ? `degree ${degree}, ${countOf(knots.length, 'knot')}` : (name ?? text);
}

function valueRecord(tag: string, name: string, offset: number, layout: Layout, value: unknown): RecordNode {
  const facts = { tag, name, type: layout.type, offset, size: layout.size, value: valueText(value, layout) };
  const children = Object.entries(layout.fields ?? {}).map(([field, [at, inner]]) =>
    valueRecord(field, titled(field), offset + at, inner, (value as Record<string, unknown>)[field]),
  );
  return layout.fields ? parent(facts, children) : facts;
}

function runRecord({ offset, label, layout, values }: Run, source: ByteSource): RecordNode {
  const { type, size } = layout;
  const tag = type.replaceAll(' ', '-');
  if (values.length === 1) return valueRecord(tag, titled(layout.fields ? type : label), offset, layout, values[0]);
  const facts = { tag: `${tag}s`, name: titled(label), type: `${type}[${values.length}]`, offset };
  return array(facts, source, {
    count: values.length,
    stride: size,
    element: (index, _, at) =>
      valueRecord(String(index), `${layout.fields ? titled(type) : 'Entry'} ${index}`, at, layout, values[index]),
  });
}

/** In file order, less those that are empty, stand outside the range or overlap one before them. */
function apart<Span extends { offset: number; size: number }>(spans: Span[], start: number, end: number): Span[] {
  return spans
    .toSorted((a, b) => a.offset - b.offset)
    .filter(({ offset, size }) => size > 0 && offset >= start && offset + size <= end && (start = offset + size));
}

function sectionRecords(container: Container, runs: Run[], { source, path }: FormatInput): RecordNode[] {
  const offsets = decompressedOffsets(container);
  const hasCompression = container.sections.some(isCompressed);
  const spans = runs.map((run) => ({ ...run, size: run.values.length * run.layout.size }));
  return container.sections.flatMap((section, index): RecordNode[] => {
    const { entry, compression, offset, storedSize, size, fixups, fixupCount } = section;
    const method = COMPRESSIONS.at(compression) ?? `method ${compression}`;
    const view = dataView(container.bytes.subarray(entry));
    const data: RecordNode = {
      tag: `data${index}`,
      name: `Data of section ${index}`,
      type: compression === 0 ? 'objects' : method,
      offset,
      size: size > 0 ? storedSize : 0,
      value: countOf(size, 'byte') + (compression === 0 ? '' : ' decompressed'),
      opens: hasCompression ? { path: path + DECOMPRESSED_SUFFIX, offset: offsets[index] } : undefined,
    };
    const objects = apart(spans, offset, offset + data.size).map((run) => runRecord(run, source));
    return [
      parent(
        {
          tag: `section${index}`,
          name: `Section ${index}`,
          type: 'section entry',
          offset: entry,
          size: SECTION_BYTES,
          value: method,
        },
        fields(view, entry, [{ name: 'Compression', type: 'u32', value: method }, ...SECTION_FIELDS]),
      ),
      objects.length > 0 ? parent(data, objects) : data,
      array(
        { tag: `fixups${index}`, name: `Fix-ups of section ${index}`, type: `fix-up[${fixupCount}]`, offset: fixups },
        source,
        {
          count: fixupCount,
          stride: FIXUP_BYTES,
          element(row, fixup) {
            const [field, target, place] = [0, 4, 8].map((at) => scalarsText(fixup, at, 'u32'));
            return { name: `Fix-up ${row}`, type: 'fix-up', value: `${field} → section ${target}, ${place}` };
          },
        },
      ),
    ];
  });
}

export async function grannyRecords(input: FormatInput): Promise<RecordNode> {
  const bytes = await readGrannyFile(input.source);
  const view = dataView(bytes);
  const header = parent(
    { tag: 'header', name: 'Header', type: 'header', offset: 0, size: HEADER_BYTES },
    fields(view, 0, headerFields(view)),
  );
  const runs: Run[] = [];
  let container: Container | undefined;
  try {
    checkContainer((container = readContainer(bytes)));
    if (!container.sections.some(isCompressed)) readObjects(container, runs);
  } catch (error) {
    if (!(error instanceof AssetError)) throw error;
    Object.assign(header, { mark: 'fault', value: error.message });
  }
  const sections = container ? apart(sectionRecords(container, runs, input), HEADER_BYTES, bytes.length) : [];
  return fileRecord(basename(input.path), bytes.length, [header, ...sections]);
}
