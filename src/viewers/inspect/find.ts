import type { ByteSource } from '../../io/byteSource';
import { checkpoint, type Task } from '../../io/task';
import type { FindRequest } from './messages';

const CHUNK_BYTES = 1 << 20;
/** A cancellation and the other jobs get their turn after this many chunks. */
const CHUNKS_PER_TURN = 16;

/** Lower-cases A to Z, four bytes at a time. `bytes` starts at a multiple of 4 in its buffer. */
function foldCase(bytes: Uint8Array): void {
  const words = new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length >> 2);
  for (let at = 0; at < words.length; at++) {
    const word = words[at];
    const low = word & 0x7f7f7f7f;
    // The sums carry into a byte's top bit from "A" on, and from past "Z" on.
    const isUpper = (low + 0x3f3f3f3f) & ~(low + 0x25252525) & ~word & 0x80808080;
    words[at] = word | (isUpper >>> 2);
  }
  for (let at = words.length * 4; at < bytes.length; at++) if (bytes[at] >= 65 && bytes[at] <= 90) bytes[at] |= 32;
}

/** The offset of the nearest match, in constant memory. */
export async function findBytes(
  source: ByteSource,
  { pattern, ignoresCase, from, isBackwards }: FindRequest,
  task: Task,
  chunkBytes = CHUNK_BYTES,
): Promise<number | null> {
  const { size } = source;
  if (pattern.length === 0 || pattern.length > size) return null;
  const needle = new Uint8Array(pattern);
  if (ignoresCase) foldCase(needle);
  const buffer = Buffer.alloc(Math.min(chunkBytes, size) + needle.length - 1);

  // `edge` parts the offsets that have been tried from those that have not.
  let edge = Math.max(0, Math.min(size, isBackwards ? from + 1 : from));
  for (let tried = 0, chunks = 1; tried < size; chunks++) {
    if (edge === (isBackwards ? 0 : size)) edge = size - edge;
    const count = Math.min(chunkBytes, size - tried, isBackwards ? edge : size - edge);
    const start = isBackwards ? edge - count : edge;
    const chunk = buffer.subarray(0, await source.readInto(buffer.subarray(0, count + needle.length - 1), start));
    if (ignoresCase) foldCase(chunk);
    const found = isBackwards ? chunk.lastIndexOf(needle) : chunk.indexOf(needle);
    if (found >= 0) return start + found;
    edge += isBackwards ? -count : count;
    tried += count;
    if (chunks % CHUNKS_PER_TURN === 0) await checkpoint(task, tried / size);
  }
  return null;
}
