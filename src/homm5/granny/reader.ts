// Skeletons and animations. Their sections are mostly in a proprietary compression, so only the header is read.
import { basename } from 'pathe';
import type { RecognisedFile } from '../../asset/asset';
import { countOf, formatCount } from '../../asset/description';
import { AssetError } from '../../asset/diagnostics';
import type { FormatInput, FormatReader } from '../../asset/format';
import { type Field, fields, fileRecord, parent, type RecordNode } from '../../asset/records';
import { type ByteSource, dataView, readRange } from '../../io/byteSource';

/** Real files have at most 8. */
const MAX_SECTIONS = 64;
const SECTION_BYTES = 44;
/** The section table's offset is counted from here. */
const INFO_OFFSET = 32;
const HEADER_BYTES = 52;
const COMPRESSIONS = ['none', 'Oodle0', 'Oodle1'];

const HEADER_FIELDS: Field[] = [
  { name: 'Magic', type: 'u32', count: 4, value: 'Granny 2, little-endian' },
  { name: 'Unknown fields', type: 'u32', count: 4, mark: 'unknown' },
  { name: 'Version', type: 'u32' },
  { name: 'File size', type: 'u32' },
  { name: 'Unknown field', type: 'u32', mark: 'unknown' },
  { name: 'Section table offset', type: 'u32' },
  { name: 'Section count', type: 'u32' },
];

interface Section {
  entryOffset: number;
  entry: DataView;
  compression: number;
}

const compressionName = (compression: number): string => COMPRESSIONS.at(compression) ?? `method ${compression}`;

/** Undefined where the table does not fit in the file. */
async function readSections(source: ByteSource, header: DataView): Promise<Section[] | undefined> {
  if (header.byteLength < HEADER_BYTES) return undefined;
  const offset = INFO_OFFSET + header.getUint32(44, true);
  const count = header.getUint32(48, true);
  if (count > MAX_SECTIONS || offset < HEADER_BYTES || offset + count * SECTION_BYTES > source.size) return undefined;
  const table = await readRange(source, offset, count * SECTION_BYTES);
  return Array.from({ length: count }, (_, index) => {
    const entry = dataView(table.subarray(index * SECTION_BYTES, (index + 1) * SECTION_BYTES));
    return { entryOffset: offset + index * SECTION_BYTES, entry, compression: entry.getUint32(0, true) };
  });
}

/** The header is the same for both, so the folder tells. */
function kindAt(path: string): { kind: RecognisedFile['kind']; noun: string } {
  if (/\/skeletons\/[^/]*$/i.test(path)) return { kind: 'skeleton', noun: 'skeleton' };
  if (/\/animations\/[^/]*$/i.test(path)) return { kind: 'animation', noun: 'animation' };
  return { kind: 'container', noun: 'skeleton or animation' };
}

async function decode({ source, path, diagnostics }: FormatInput): Promise<RecognisedFile> {
  const header = dataView(await readRange(source, 0, HEADER_BYTES));
  const sections = await readSections(source, header);
  if (!sections)
    throw new AssetError('This Granny 2 file is damaged: its table of sections does not fit in it.', {
      offset: Math.min(44, source.size),
    });
  const version = header.getUint32(32, true);
  const declaredSize = header.getUint32(36, true);
  if (declaredSize > source.size) {
    const message = `The file is cut short: it declares ${countOf(declaredSize, 'byte')}, but has ${formatCount(source.size)}.`;
    diagnostics.push({ severity: 'error', message, offset: source.size });
  }
  const { kind, noun } = kindAt(path);
  const sectionCompression = sections.map(({ compression }) => compression);
  const used = [...new Set(sectionCompression.filter(Boolean))].map(compressionName);
  return {
    kind,
    summary: `Granny 2 ${noun} · ${countOf(sections.length, 'section')}`,
    facts: [
      { label: 'Version', value: String(version) },
      { label: 'Sections', value: String(sections.length) },
      { label: 'Compression', value: used.join(', ') || 'none' },
    ],
    data: { version, sectionCompression },
  };
}

async function records({ source, path }: FormatInput): Promise<RecordNode> {
  const header = dataView(await readRange(source, 0, HEADER_BYTES));
  const sections = await readSections(source, header);
  const headerRecord = parent(
    { tag: 'header', name: 'Header', type: 'header', offset: 0, size: HEADER_BYTES },
    fields(header, 0, HEADER_FIELDS),
  );
  if (!sections) Object.assign(headerRecord, { mark: 'fault', value: 'The table of sections does not fit' });
  const entries = (sections ?? []).map(({ entryOffset: offset, entry, compression }, index) => {
    const value = compressionName(compression);
    return parent(
      { tag: `section${index}`, name: `Section ${index}`, type: 'section entry', offset, size: SECTION_BYTES, value },
      fields(entry, offset, [{ name: 'Compression', type: 'u32', value }]),
    );
  });
  const last = entries.at(-1) ?? headerRecord;
  const offset = last.offset + last.size;
  const data: RecordNode = { tag: 'data', name: 'Section data', type: 'bytes', offset, size: source.size - offset };
  return fileRecord(basename(path), source.size, [headerRecord, ...entries, ...(data.size > 0 ? [data] : [])]);
}

export const reader: FormatReader = { decode, peek: decode, records };
