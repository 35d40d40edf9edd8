// A record is a tag byte, a length and a payload. The length is one byte, or four if the low bit of its first is set,
// and is stored shifted left by one.
import { startsWith } from '../../asset/format';

export interface RecordHeader {
  tag: number;
  offset: number;
  lengthSize: 1 | 4;
  /** Of the payload. `end` is as declared, so in a damaged file it may lie past the parent's. */
  start: number;
  end: number;
}

/** Making a DataView for each number would be a third of the time that a geometry's records take. */
export function u32At(bytes: Uint8Array, at: number): number {
  return (bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24)) >>> 0;
}

/** Undefined where the tag and length do not fit before `limit`. */
export function headerAt(bytes: Uint8Array, offset: number, limit = bytes.length): RecordHeader | undefined {
  const lengthSize = bytes[offset + 1] & 1 ? 4 : 1;
  const start = offset + 1 + lengthSize;
  if (start > limit) return undefined;
  const stored = lengthSize === 1 ? bytes[offset + 1] : u32At(bytes, offset + 1);
  return { tag: bytes[offset], offset, lengthSize, start, end: start + (stored >>> 1) };
}

/** The whole records from `start` on. They end early where one does not fit. */
export function* headersIn(bytes: Uint8Array, start: number, end: number): Generator<RecordHeader> {
  for (let at = headerAt(bytes, start, end); at && at.end <= end; at = headerAt(bytes, at.end, end)) yield at;
}

/** The version record, 4, and the tag of the body. */
const MAGIC = '\x04\x08\x04\0\0\0\x01';
export const BODY_OFFSET = MAGIC.length - 1;

export type ContainerKind = 'terrain' | 'geometry' | 'ai-geometry' | 'unknown';

/**
 * By the children of /1, or undefined for a file that is not in the container. The first few dozen bytes are enough,
 * as the declared lengths tell what follows the first child.
 */
export function containerKind(head: Uint8Array): ContainerKind | undefined {
  if (!startsWith(head, MAGIC)) return undefined;
  const body = headerAt(head, BODY_OFFSET);
  const first = body && headerAt(head, body.start);
  if (!body || !first) return 'unknown';
  const bytesAfter = body.end - first.end;
  const opensWithCount = startsWith(head, '\x02\x08', first.start);
  if (first.tag === 1 && opensWithCount && bytesAfter === 0) return 'terrain';
  if (first.tag !== 2) return 'unknown';
  if (opensWithCount && bytesAfter === 3) return 'geometry';
  return first.end - first.start === 28 && head[first.end] === 3 && bytesAfter > 3 ? 'ai-geometry' : 'unknown';
}
