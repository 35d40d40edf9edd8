// The Granny 2 container: a header, then sections that may be compressed, each with a table of its pointers.
import { crc32 } from 'node:zlib';
import { countOf, formatBytes, formatCount } from '../../asset/description';
import { AssetError, type Diagnostic } from '../../asset/diagnostics';
import { offsetText } from '../../asset/records';
import { type ByteSource, dataView, readAll } from '../../io/byteSource';
import { decompress } from './oodle';

/** As stored, and once decompressed. The largest real file has 3.1 MB. */
const MAX_FILE_BYTES = 64_000_000;
/** Real files have at most 8. */
const MAX_SECTIONS = 64;

export const HEADER_BYTES = 72;
export const SECTION_BYTES = 44;
export const FIXUP_BYTES = 12;
export const COMPRESSIONS = ['none', 'Oodle0', 'Oodle1'];
export const OLD_LAYOUT = 0x80000010;
const LAYOUTS = [OLD_LAYOUT, 0x80000011, 0x80000013];
const VERSION = 6;
const AT = { version: 32, size: 36, crc: 40, table: 44, sectionCount: 48, root: 60, layout: 68 };
const CURE = 'The file is damaged: export or extract it again.';

export interface Section {
  /** Of its entry in the table. */
  entry: number;
  compression: number;
  offset: number;
  storedSize: number;
  size: number;
  stops: [number, number];
  fixups: number;
  fixupCount: number;
}

export interface Container {
  bytes: Uint8Array;
  version: number;
  layout: number;
  table: number;
  sections: Section[];
}

export const damaged = (problem: string, offset: number): AssetError =>
  new AssetError(`${problem}. ${CURE}`, { offset });

export function readGrannyFile(source: ByteSource): Promise<Uint8Array> {
  if (source.size <= MAX_FILE_BYTES) return readAll(source);
  const message = `The file has ${formatBytes(source.size)}, and the limit is ${formatBytes(MAX_FILE_BYTES)}.`;
  return Promise.reject(new AssetError(message));
}

/** The header and the table of sections, whose entries are not yet checked. */
export function readContainer(bytes: Uint8Array): Container {
  if (bytes.length < HEADER_BYTES) throw damaged('The file ends inside its header', bytes.length);
  const word = (at: number): number => dataView(bytes).getUint32(at, true);
  const version = word(AT.version);
  if (version !== VERSION)
    throw new AssetError(`This is Granny version ${version}. Only version 6, which Heroes V uses, is read.`, {
      offset: AT.version,
    });
  const [table, count] = [AT.version + word(AT.table), word(AT.sectionCount)];
  if (count > MAX_SECTIONS || table < HEADER_BYTES || table + count * SECTION_BYTES > bytes.length)
    throw damaged(`The table of ${countOf(count, 'section')} does not fit in the file`, AT.table);
  const sections = Array.from({ length: count }, (_, index): Section => {
    const entry = table + index * SECTION_BYTES;
    const [compression, offset, storedSize, size, , stop0, stop1, fixups, fixupCount] = Array.from(
      { length: 9 },
      (_, at) => word(entry + at * 4),
    );
    return { entry, compression, offset, storedSize, size, stops: [stop0, stop1], fixups, fixupCount };
  });
  return { bytes, version, layout: word(AT.layout), table, sections };
}

const unpackedSize = ({ size, fixupCount }: Section): number => size + fixupCount * FIXUP_BYTES;

/** Throws unless the file is of a known layout and every section lies inside it. A wrong checksum is a warning. */
export function checkContainer({ bytes, layout, table, sections }: Container, diagnostics: Diagnostic[] = []): void {
  if (!LAYOUTS.includes(layout))
    throw new AssetError(
      `The Granny layout ${offsetText(layout)} is not one that Heroes V's models use, and is not read.`,
      { offset: AT.layout },
    );
  const declared = dataView(bytes).getUint32(AT.size, true);
  if (declared > bytes.length)
    throw damaged(
      `The header declares ${countOf(declared, 'byte')}, but the file has ${formatCount(bytes.length)}`,
      bytes.length,
    );
  sections.forEach(({ entry, compression, offset, storedSize, size, fixups, fixupCount }, index) => {
    if (size > 0 && compression >= COMPRESSIONS.length)
      throw new AssetError(`Section ${index} uses compression ${compression}. Only Oodle0 and Oodle1 are read.`, {
        offset: entry,
      });
    if (size > 0 && (offset + storedSize > bytes.length || (compression === 0 && storedSize !== size)))
      throw damaged(`The data of section ${index} does not fit in the file`, entry + 4);
    if (fixupCount > 0 && fixups + fixupCount * FIXUP_BYTES > bytes.length)
      throw damaged(`The fix-ups of section ${index} do not fit in the file`, entry + 28);
  });
  const total = sections.reduce((sum, section) => sum + unpackedSize(section), 0);
  if (total > MAX_FILE_BYTES)
    throw new AssetError(
      `The sections declare ${formatBytes(total)}, and the limit is ${formatBytes(MAX_FILE_BYTES)}.`,
      { offset: table },
    );
  if (crc32(bytes.subarray(table, declared)) !== dataView(bytes).getUint32(AT.crc, true))
    diagnostics.push({
      severity: 'warning',
      message: 'The checksum does not match, so the file was changed or damaged after its export.',
      offset: AT.crc,
    });
}

export const isCompressed = ({ compression, size }: Section): boolean => compression !== 0 && size > 0;

/** Where each section starts once the file is decompressed, and last where that file ends. Its fix-ups follow it. */
export function decompressedOffsets({ table, sections }: Container): number[] {
  const offsets = [table + sections.length * SECTION_BYTES];
  for (const section of sections) offsets.push(offsets[offsets.length - 1] + unpackedSize(section));
  return offsets;
}

/** The same Granny file with no section compressed. The container must have passed its checks. */
export function decompressed(container: Container): Container {
  const { bytes, table, sections } = container;
  if (!sections.some(isCompressed)) return container;
  const offsets = decompressedOffsets(container);
  const copy = new Uint8Array(offsets[sections.length]);
  const view = dataView(copy);
  copy.set(bytes.subarray(0, offsets[0]));
  sections.forEach((section, index) => {
    const { entry, compression, offset, storedSize, size, fixups, fixupCount } = section;
    const start = offsets[index];
    const stored = bytes.subarray(offset, offset + storedSize);
    const target = copy.subarray(start, start + size);
    const reached = isCompressed(section) ? decompress(compression === 1, stored, section.stops, target) : size;
    if (reached < size)
      throw damaged(
        `The ${COMPRESSIONS[compression]} data of section ${index} gives ${formatCount(reached)} of its ${countOf(size, 'byte')}`,
        offset,
      );
    if (!isCompressed(section)) target.set(stored.subarray(0, size));
    copy.set(bytes.subarray(fixups, fixups + fixupCount * FIXUP_BYTES), start + size);
    [0, start, size].forEach((value, word) => view.setUint32(entry + word * 4, value, true));
    view.setUint32(entry + 28, start + size, true);
  });
  view.setUint32(AT.size, copy.length, true);
  view.setUint32(AT.crc, crc32(copy.subarray(table)), true);
  return readContainer(copy);
}

/** Of a file with no section compressed: where its root object is, and where the pointer at each offset leads. */
export function readPointers({ bytes, sections }: Container): { root: number; pointers: Map<number, number> } {
  const view = dataView(bytes);
  /** Of a section's number and an offset in it. An empty array may point just past the end. */
  const placeAt = (at: number): number => {
    const [index, offset] = [view.getUint32(at, true), view.getUint32(at + 4, true)];
    if (index < sections.length && offset <= sections[index].size) return sections[index].offset + offset;
    throw damaged(`A pointer leads to byte ${formatCount(offset)} of section ${index}, which is not there`, at);
  };
  const pointers = new Map<number, number>();
  for (const { offset, size, fixups, fixupCount } of sections) {
    for (let at = fixups; at < fixups + fixupCount * FIXUP_BYTES; at += FIXUP_BYTES) {
      const field = view.getUint32(at, true);
      if (field + 4 > size)
        throw damaged(`A fix-up names byte ${formatCount(field)} of a section of ${formatCount(size)}`, at);
      pointers.set(offset + field, placeAt(at + 4));
    }
  }
  return { root: placeAt(AT.root), pointers };
}
