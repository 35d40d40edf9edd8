import { countOf, formatBytes, formatCount } from '../../asset/description';
import { AssetError, type Diagnostic } from '../../asset/diagnostics';
import type { Grid } from '../terrain/terrain';
import { type ByteSource, readAll } from '../../io/byteSource';
import { BODY_OFFSET, containerKind, headerAt, headersIn, type RecordHeader, u32At } from './header';

/** The game's largest terrain, with every layer, is about 8 MB. */
const MAX_CONTAINER_BYTES = 256_000_000;

const DAMAGED = 'The file is damaged or only partly written: save or extract it again.';

/** What is wrong with the record at `offset`, which does not fit before `limit`. */
export function overrunText(bytes: Uint8Array, offset: number, limit: number): string {
  const header = headerAt(bytes, offset, limit);
  if (!header) return 'is cut off inside its tag and length';
  return `declares ${countOf(header.end - header.start, 'byte')}, but has room for ${formatCount(limit - header.start)}`;
}

/** One record of a file in memory. Only its tag path says whether it holds records, so the caller picks the reading. */
export class ContainerRecord {
  constructor(
    private readonly file: Uint8Array,
    readonly header: RecordHeader,
    /** Such as /1/1/5. */
    readonly path: string,
  ) {}

  /** A view of the file, at any alignment. It starts at `header.start`. */
  get payload(): Uint8Array {
    return this.file.subarray(this.header.start, this.header.end);
  }

  /** An error to throw: "Record /1/1/5 <problem>. <cure>", at this record. */
  fault(problem: string): AssetError {
    return new AssetError(`Record ${this.path} ${problem}. ${DAMAGED}`, { offset: this.header.offset });
  }

  /** The children with this tag. Throws on reaching one, of any tag, that does not fit. */
  *all(tag: number): Generator<ContainerRecord> {
    for (let child = this.find(tag); child; child = this.find(tag, child.header.end)) yield child;
  }

  /** The first of them from this offset on. */
  find(tag: number, from = this.header.start): ContainerRecord | undefined {
    const { file, header, path } = this;
    for (let at = from; at < header.end;) {
      const child = headerAt(file, at, header.end);
      if (!child || child.end > header.end)
        throw new AssetError(`Record ${path}/${file[at]} ${overrunText(file, at, header.end)}. ${DAMAGED}`, {
          offset: at,
        });
      if (child.tag === tag) return new ContainerRecord(file, child, `${path}/${tag}`);
      at = child.end;
    }
    return undefined;
  }

  /** @param what Names the child in the error when it is missing. */
  child(tag: number, what: string): ContainerRecord {
    const child = this.find(tag);
    if (!child) throw this.fault(`lacks its ${what} (tag ${tag})`);
    return child;
  }

  u32(): number {
    const { start, end } = this.header;
    if (end - start !== 4) throw this.fault(`has ${countOf(end - start, 'byte')} where a 4-byte number belongs`);
    return u32At(this.file, start);
  }

  /** An Array: a count, then the packed elements, which start at `offset` in the file. */
  array(stride: number): { count: number; bytes: Uint8Array; offset: number } {
    const count = this.child(1, 'element count').u32();
    return { count, ...this.packed(2, count * stride, () => countOf(count, 'element')) };
  }

  /** A List: a count, then one container per item. */
  list(maxItems = Infinity): ContainerRecord[] {
    const count = this.child(2, 'item count').u32();
    if (count > maxItems)
      throw this.fault(`declares ${countOf(count, 'item')}, and the limit is ${formatCount(maxItems)}`);
    const items: ContainerRecord[] = [];
    for (const item of this.all(1)) if (items.push(item) > count) break;
    if (items.length === count) return items;
    throw this.fault(`declares ${countOf(count, 'item')}, but holds ${items.length > count ? 'more' : items.length}`);
  }

  /** A Grid: a width and a height, then the packed cells, which start at `offset` in the file. */
  grid(cellBytes: number): Grid<Uint8Array> & { offset: number } {
    const width = this.child(1, 'width').u32();
    const height = this.child(2, 'height').u32();
    const { bytes, offset } = this.packed(3, width * height * cellBytes, () => `${width} × ${height} cells`);
    return { width, height, cells: bytes, offset };
  }

  private packed(tag: number, size: number, declared: () => string): { bytes: Uint8Array; offset: number } {
    const data = this.find(tag);
    const bytes = data?.payload ?? new Uint8Array();
    if (bytes.length !== size) throw this.fault(`declares ${declared()}, but holds ${countOf(bytes.length, 'byte')}`);
    return { bytes, offset: data?.header.start ?? this.header.end };
  }
}

/** The whole file, unless it is past the limit. */
export function readContainerFile(source: ByteSource): Promise<Uint8Array> {
  if (source.size <= MAX_CONTAINER_BYTES) return readAll(source);
  const limit = formatBytes(MAX_CONTAINER_BYTES);
  return Promise.reject(
    new AssetError(`The file has ${formatBytes(source.size)}, and the limit is ${limit}. The hex view can show it.`),
  );
}

/** Record /1. A fault after it costs nothing that we read, so it is only a warning. */
export function readBody(bytes: Uint8Array, diagnostics: Diagnostic[] = []): ContainerRecord {
  if (!containerKind(bytes)) {
    throw new AssetError('This is not a Heroes V record file, which starts with 04 08 04 00 00 00 01.', { offset: 0 });
  }
  const file = new ContainerRecord(bytes, { tag: 0, offset: 0, lengthSize: 1, start: 0, end: bytes.length }, '');
  const body = file.child(bytes[BODY_OFFSET], 'body');
  let end = body.header.end;
  for (const header of headersIn(bytes, end, bytes.length)) end = header.end;
  if (end < bytes.length) {
    const message = `The file ends with ${countOf(bytes.length - end, 'byte')} outside any record.`;
    diagnostics.push({ severity: 'warning', message, offset: end });
  }
  return body;
}
