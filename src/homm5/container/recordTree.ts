import { basename } from 'pathe';
import { countOf } from '../../asset/description';
import { toDiagnostic } from '../../asset/diagnostics';
import type { FormatInput } from '../../asset/format';
import {
  fileRecord,
  hexText,
  markedBytes,
  type RecordChildren,
  type RecordNode,
  scalarsText,
  sizedArray,
} from '../../asset/records';
import { dataView, memorySource } from '../../io/byteSource';
import { decodeText } from '../../io/text';
import { gridLayout } from './gridLayout';
import { headerAt, headersIn, type RecordHeader } from './header';
import { overrunText, readContainerFile } from './read';
import { CONTENT_TAGS, type Items, type RecordRule, type RecordTable, SIZE_FIELDS, TOP_LEVEL_RULES } from './rules';

/** Known files nest 7 deep. */
export const MAX_RECORD_DEPTH = 32;
/** Children of one record. The game's largest terrain has 11,664. */
const MAX_RECORD_CHILDREN = 1_000_000;

const PREVIEWED_BYTES = 16;
const MAX_TEXT_BYTES = 1024;

interface Place {
  path: string;
  depth: number;
  items: Items;
  /** The record's payload, cut to what is there. */
  start: number;
  end: number;
  rule?: RecordRule;
}

class TreeBuilder {
  constructor(
    private readonly bytes: Uint8Array,
    private readonly table: RecordTable,
  ) {}

  /** The records of a payload. The last one is the fault if they do not fill it exactly. */
  children(parent: Place): RecordChildren | undefined {
    const { bytes } = this;
    const contentTag = parent.rule && CONTENT_TAGS[parent.rule.shape];
    const offsets: number[] = [];
    const itemsBefore: number[] = [];
    let [at, items] = [parent.start, 0];
    while (at < parent.end && offsets.length <= MAX_RECORD_CHILDREN) {
      offsets.push(at);
      itemsBefore.push(bytes[at] === contentTag ? items++ : items);
      at = headerAt(bytes, at, parent.end)?.end ?? parent.end;
    }
    if (offsets.length === 0) return undefined;
    const build = (index: number): RecordNode => {
      const offset = offsets[index];
      if (index < MAX_RECORD_CHILDREN) return this.record(parent, offset, itemsBefore[index]);
      return markedBytes('fault', offset, parent.end - offset, `More than ${countOf(index, 'record')}`);
    };
    return {
      count: offsets.length,
      // Only the last can be a fault or trailing bytes.
      tagAt: (index) => (index < offsets.length - 1 ? String(bytes[offsets[index]]) : build(index).tag),
      slice: (from, to) => Promise.resolve(offsets.slice(from, to).map((_, index) => build(from + index))),
    };
  }

  private record(parent: Place, offset: number, itemIndex: number): RecordNode {
    const header = headerAt(this.bytes, offset, parent.end);
    const fault = (): string => `The record ${overrunText(this.bytes, offset, parent.end)}`;
    if (header && header.end <= parent.end) return this.whatIsThere(parent, header, itemIndex);
    const isBeyondBody = parent.depth === 0 && !this.table[`/${this.bytes[offset]}`];
    if (isBeyondBody) return markedBytes('trailing', offset, parent.end - offset);
    if (!header) return markedBytes('fault', offset, parent.end - offset, fault());
    return { ...this.whatIsThere(parent, { ...header, end: parent.end }, itemIndex), mark: 'fault', value: fault() };
  }

  private whatIsThere(parent: Place, header: RecordHeader, itemIndex: number): RecordNode {
    const { tag, offset, lengthSize, start, end } = header;
    const leaf = { tag: String(tag), name: '', type: 'bytes', offset, size: end - offset, tagSize: 1, lengthSize };
    const outer = parent.rule;
    const isContent = outer !== undefined && CONTENT_TAGS[outer.shape] === tag;
    if (isContent && (outer.shape === 'array' || outer.shape === 'grid')) return this.packed(leaf, parent, outer);

    const path = `${parent.path}/${tag}`;
    const sizeField = outer && SIZE_FIELDS[outer.shape]?.[tag];
    const rule: RecordRule | undefined = sizeField ? { name: sizeField, shape: 'u32' } : this.table[path];
    const items = isContent ? [...parent.items, itemIndex] : parent.items;
    const place = { path, depth: parent.depth + 1, items, start, end, rule };
    if (!rule) return { ...leaf, name: `Unknown record ${tag}`, ...this.guess(place) };
    const content = this.content(place, rule);
    return {
      ...leaf,
      ...content,
      name: typeof rule.name === 'string' ? rule.name : rule.name(items),
      value: rule.value?.(items) ?? content.value,
      region: rule.region?.(items),
      mark: rule.unknown ? 'unknown' : undefined,
    };
  }

  private content(place: Place, rule: RecordRule): Pick<RecordNode, 'type' | 'value' | 'children'> {
    const payload = this.bytes.subarray(place.start, place.end);
    const nested = (type: string, value?: string): ReturnType<TreeBuilder['content']> => ({
      type,
      value,
      children: this.children(place),
    });
    switch (rule.shape) {
      case 'container':
        return nested('container');
      case 'list':
        return nested('list', countOf(this.sizes(place)[0], 'item'));
      case 'array':
        return nested('array', countOf(this.sizes(place)[0], 'element'));
      case 'grid':
        return nested(`grid of ${rule.cell}`, this.sizes(place).join(' × '));
      case 'cellGrid':
        return nested('grid of records', this.sizes(place).join(' × '));
      case 'text':
        return { type: 'text', value: decodeText(payload.subarray(0, MAX_TEXT_BYTES)) };
      case 'bytes':
        return { type: 'bytes', value: hexPreview(payload) };
      default:
        return { type: rule.shape, value: scalarsText(dataView(payload), 0, rule.shape) };
    }
  }

  /** A shape's count, or its width and height. What is missing reads as 0. */
  private sizes({ rule, start, end }: Place): number[] {
    return Object.keys((rule && SIZE_FIELDS[rule.shape]) ?? {}).map((tag) => {
      for (const field of headersIn(this.bytes, start, end)) {
        if (field.tag !== Number(tag)) continue;
        return field.end - field.start === 4 ? dataView(this.bytes).getUint32(field.start, true) : 0;
      }
      return 0;
    });
  }

  private packed(leaf: RecordNode, parent: Place, rule: Extract<RecordRule, { shape: 'array' | 'grid' }>): RecordNode {
    const source = memorySource(this.bytes);
    const { items } = parent;
    const sizes = this.sizes(parent);
    const region = rule.region?.(items);
    if (rule.shape === 'grid') {
      const rows = gridLayout(sizes, rule.cell, source, (rect) => rule.region?.(items, rect));
      return sizedArray(
        { ...leaf, region, name: 'Cells', type: `${rule.cell}[${sizes[1]}][${sizes[0]}]` },
        source,
        rows,
      );
    }
    const facts = { ...leaf, region, name: 'Elements', type: `${sizes[0]} × ${countOf(rule.stride, 'byte')}` };
    return sizedArray(facts, source, { count: sizes[0], stride: rule.stride, element: rule.element(items) });
  }

  /** Many leaves happen to parse as records, so this is only ever offered as a guess. */
  private guess(place: Place): Pick<RecordNode, 'type' | 'value' | 'mark' | 'children'> {
    const { start, end, depth } = place;
    const payload = this.bytes.subarray(start, end);
    let at = start;
    for (const child of headersIn(this.bytes, start, end)) {
      if (child.tag === 0) break;
      at = child.end;
    }
    // Four bytes are far more often a number than two empty records.
    if (payload.length === 4) {
      const [integer, float] = (['u32', 'f32'] as const).map((type) => scalarsText(dataView(payload), 0, type));
      return { type: 'bytes', mark: 'unknown', value: `${hexPreview(payload)} (u32 ${integer}, f32 ${float})` };
    }
    if (at < end || start === end) return { type: 'bytes', mark: 'unknown', value: hexPreview(payload) };
    if (depth < MAX_RECORD_DEPTH) return { type: 'container?', mark: 'guess', children: this.children(place) };
    return { type: 'bytes', mark: 'unknown', value: `Nesting is not followed beyond ${MAX_RECORD_DEPTH} levels` };
  }
}

function hexPreview(payload: Uint8Array): string | undefined {
  return hexText(payload.subarray(0, PREVIEWED_BYTES)) + (payload.length > PREVIEWED_BYTES ? ' …' : '') || undefined;
}

/**
 * A format's `records`. It never throws for a damaged file, and neither may `tableOf`, which gets the file's bytes so
 * that its rules can name regions.
 */
export async function containerRecords(
  { path, source }: Pick<FormatInput, 'path' | 'source'>,
  tableOf: (bytes: Uint8Array) => RecordTable,
): Promise<RecordNode> {
  const name = basename(path);
  const bytes = await readContainerFile(source).catch(toDiagnostic);
  if (!(bytes instanceof Uint8Array)) {
    return fileRecord(name, source.size, [markedBytes('fault', 0, source.size, bytes.message)]);
  }
  const builder = new TreeBuilder(bytes, { ...TOP_LEVEL_RULES, ...tableOf(bytes) });
  const children = builder.children({ path: '', depth: 0, items: [], start: 0, end: bytes.length });
  return { ...fileRecord(name, bytes.length, []), children };
}
