// Records are named byte ranges. Build them with the functions here, which keep the one invariant: the children of a
// record cover its payload exactly, in order, with no gap or overlap.
import { type ByteSource, dataView, readRange } from '../io/byteSource';
import { countOf, formatNumber } from './description';
import type { Region } from './links';

export type RecordMark = 'unknown' | 'padding' | 'trailing' | 'guess' | 'fault';

export interface RecordFacts {
  /** Its step in a record path: a tag ("5") or a short name ("header", "mip0"). Siblings may share one. */
  tag: string;
  name: string;
  /** "u32", "f32[3]", "grid of u8", "container". */
  type: string;
  /** Of the whole record, its tag and length bytes included. */
  offset: number;
  size: number;
  /** Bytes in front of the payload. */
  tagSize?: number;
  lengthSize?: number;
  /** Decoded, as plain text. For a fault, what is wrong. */
  value?: string;
  mark?: RecordMark;
  region?: Region;
  /** Where these bytes can be seen decompressed. */
  opens?: { path: string; offset: number };
  /** From 1, in a text format. */
  line?: number;
}

export interface RecordNode extends RecordFacts {
  children?: RecordChildren;
}

/** Made on demand, so that a million rows cost nothing until a page of them is shown. */
export interface RecordChildren {
  readonly count: number;
  /** The children are an array's elements: each one's tag is its index. */
  readonly indexed?: boolean;
  slice(start: number, end: number): Promise<RecordNode[]>;
  /** A child's tag without the cost of making it. A path needs the tags of all siblings, so a long list should have it. */
  tagAt?(index: number): string;
}

export function payloadOffset({ offset, tagSize = 0, lengthSize = 0 }: RecordFacts): number {
  return offset + tagSize + lengthSize;
}

const MARK_NAMES: Record<RecordMark, string> = {
  unknown: 'Unknown bytes',
  padding: 'Padding',
  trailing: 'Trailing bytes',
  guess: 'Guess',
  fault: 'Fault',
};

/** What each mark tells the user. */
export const MARK_NOTES: Record<RecordMark, string> = {
  unknown: 'The meaning of these bytes is not known.',
  padding: 'These bytes only align or separate others.',
  trailing: 'These bytes follow the end of the data.',
  guess: 'This reading is a guess: the file does not say that these bytes are records.',
  fault: 'The file is damaged here.',
};

export function markedBytes(mark: RecordMark, offset: number, size: number, value?: string): RecordNode {
  return { tag: mark, name: MARK_NAMES[mark], type: 'bytes', offset, size, mark, value };
}

/**
 * A record with known children, in file order. Bytes between them become unknown records and bytes after the last
 * become a `rest` record. A child that runs past the parent's end is cut there and marked as the fault.
 */
export function parent(facts: RecordFacts, children: readonly RecordNode[], rest: RecordMark = 'unknown'): RecordNode {
  const end = facts.offset + facts.size;
  const covering: RecordNode[] = [];
  let at = payloadOffset(facts);
  for (const child of children) {
    if (child.offset < at) throw new Error(`Record ${child.name} overlaps the one before it`);
    const start = Math.min(child.offset, end);
    if (start > at) covering.push(markedBytes('unknown', at, start - at));
    at = Math.min(child.offset + child.size, end);
    if (child.offset + child.size <= end) {
      covering.push(child);
      continue;
    }
    const value = `Cut short: ${at - start} of its ${child.size} bytes are there`;
    covering.push({ ...markedBytes('fault', start, at - start, value), tag: child.tag, name: child.name });
    break;
  }
  if (at < end) covering.push(markedBytes(rest, at, end - at));
  return {
    ...facts,
    children: { count: covering.length, slice: (from, to) => Promise.resolve(covering.slice(from, to)) },
  };
}

/** The root of a file's tree. */
export function fileRecord(name: string, size: number, children: readonly RecordNode[]): RecordNode {
  return parent({ tag: '', name, type: 'file', offset: 0, size }, children, 'trailing');
}

export interface ArrayLayout {
  count: number;
  /** Bytes per element. */
  stride: number;
  /** Names and decodes one element. It may give it children, made with `parent` or `array` at `offset`. */
  element(
    index: number,
    bytes: DataView,
    offset: number,
  ): Pick<RecordNode, 'name' | 'type' | 'value' | 'region' | 'children'>;
}

/** A record whose payload is `count` elements of one size, read from `source` a page at a time. */
export function array(facts: Omit<RecordFacts, 'size'>, source: ByteSource, layout: ArrayLayout): RecordNode {
  const { count, stride } = layout;
  const first = payloadOffset({ ...facts, size: 0 });
  const slice = async (start: number, end: number): Promise<RecordNode[]> => {
    const bytes = await readRange(source, first + start * stride, (Math.min(end, count) - start) * stride);
    return Array.from({ length: Math.floor(bytes.length / stride) }, (_, row) => {
      const index = start + row;
      const offset = first + index * stride;
      const element = layout.element(index, dataView(bytes.subarray(row * stride, (row + 1) * stride)), offset);
      return { tag: String(index), offset, size: stride, ...element };
    });
  };
  const children = count > 0 && stride > 0 ? { count, indexed: true, slice } : undefined;
  return { ...facts, size: first - facts.offset + count * stride, children };
}

/** An `array` of a known size. Where that is not the declared one, the whole rows come first and then the fault. */
export function sizedArray(leaf: RecordNode, source: ByteSource, layout: ArrayLayout): RecordNode {
  const { count, stride } = layout;
  const start = payloadOffset(leaf);
  const size = leaf.offset + leaf.size - start;
  if (size === count * stride) return array(leaf, source, layout);
  const whole = stride > 0 ? Math.min(count, Math.floor(size / stride)) : 0;
  const rows = array(leaf, source, { ...layout, count: whole }).children;
  const value = `Expected ${countOf(count * stride, 'byte')}, found ${size}`;
  const fault = markedBytes('fault', start + whole * stride, size - whole * stride, value);
  const slice = async (from: number, to: number): Promise<RecordNode[]> => [
    ...((await rows?.slice(from, to)) ?? []),
    ...(from <= whole && to > whole ? [fault] : []),
  ];
  return { ...leaf, mark: 'fault', value, children: { count: whole + 1, indexed: true, slice } };
}

const SCALARS = {
  u8: { size: 1, read: (view: DataView, at: number): number => view.getUint8(at) },
  u16: { size: 2, read: (view: DataView, at: number): number => view.getUint16(at, true) },
  i16: { size: 2, read: (view: DataView, at: number): number => view.getInt16(at, true) },
  u32: { size: 4, read: (view: DataView, at: number): number => view.getUint32(at, true) },
  i32: { size: 4, read: (view: DataView, at: number): number => view.getInt32(at, true) },
  f32: { size: 4, read: (view: DataView, at: number): number => view.getFloat32(at, true) },
};

export type Scalar = keyof typeof SCALARS;

/** `count` little-endian numbers from `at` on, as "1, 2.5, 3". Those past the view's end are left out. */
export function scalarsText(view: DataView, at: number, type: Scalar, count = 1): string {
  const { size, read } = SCALARS[type];
  const length = Math.max(0, Math.min(count, Math.floor((view.byteLength - at) / size)));
  const values = Array.from({ length }, (_, index) => read(view, at + index * size));
  return (type === 'f32' ? values.map((value) => formatNumber(value, 7)) : values).join(', ');
}

export interface Field {
  name: string;
  type: Scalar;
  count?: number;
  /** Replaces the plain numbers, for a magic number, an enumeration or flags. */
  value?: string;
  mark?: RecordMark;
}

/** Consecutive fields at the start of `view`, which lies at `offset` in the file. */
export function fields(view: DataView, offset: number, layout: readonly Field[]): RecordNode[] {
  let at = 0;
  return layout.map(({ name, type, count = 1, value = scalarsText(view, at, type, count), mark }) => {
    const size = SCALARS[type].size * count;
    const tag = name.toLowerCase().replace(/[^a-z\d]+/g, '-');
    at += size;
    return { tag, name, type: count === 1 ? type : `${type}[${count}]`, offset: offset + at - size, size, value, mark };
  });
}

/** The children of an array's element that consists of these fields. */
export function fieldChildren(view: DataView, offset: number, layout: readonly Field[]): RecordNode['children'] {
  return parent({ tag: '', name: '', type: '', offset, size: view.byteLength }, fields(view, offset, layout)).children;
}

/** Where a record's payload lies. */
export function payloadOf(record: RecordFacts): { offset: number; size: number } {
  const offset = payloadOffset(record);
  return { offset, size: record.offset + record.size - offset };
}

/** "0x1F40". */
export function offsetText(offset: number): string {
  return `0x${offset.toString(16).toUpperCase()}`;
}

/** "50 36 0A". */
export function hexText(bytes: Uint8Array): string {
  return Array.from(bytes, (byte) => byte.toString(16).toUpperCase().padStart(2, '0')).join(' ');
}
