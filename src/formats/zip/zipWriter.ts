// The plainest ZIP, for a reader from 2006: sizes in the local headers, no ZIP64 and no extra fields. Libraries spend
// most of their time on streams around each small member.
import { promisify } from 'node:util';
import { constants, crc32, deflateRaw, deflateRawSync } from 'node:zlib';
import { AssetError } from '../../asset/diagnostics';
import type { StoredName } from './storedNames';
import { END_BYTES, ENTRY_BYTES, FLAGS, SIGNATURES } from './zipDirectory';
import { DEFLATED, LOCAL_HEADER_BYTES, LOCAL_SIGNATURE, STORED } from './zipMember';

const MAX_ARCHIVE_BYTES = 2 ** 31;
/** Larger members are deflated on the thread pool, beside the small ones. */
const INLINE_BYTES = 32_768;
/** Enough to keep the pool busy. */
const BYTES_AHEAD = 24 << 20;
const MEMBERS_AHEAD = 2048;
const CHUNK_BYTES = 1 << 20;
const VERSION = 20;
/** The fields that a local header and a directory entry have in common. */
const SHARED_BYTES = 26;
const [FIRST_TIME, LAST_TIME] = [new Date(1980, 0, 1).getTime(), new Date(2107, 11, 31).getTime()];

export interface NewMember {
  storedName: StoredName;
  content: Uint8Array;
  crc: number;
  modifiedMs: number;
}

export const crcOf = (content: Uint8Array): number => crc32(content) | 0;

function dosStamp(timeMs: number): number {
  const time = new Date(Math.min(Math.max(timeMs, FIRST_TIME), LAST_TIME));
  const day = ((time.getFullYear() - 1980) << 9) | ((time.getMonth() + 1) << 5) | time.getDate();
  return day * 0x10000 + ((time.getHours() << 11) | (time.getMinutes() << 5) | (time.getSeconds() >> 1));
}

function deflate(content: Uint8Array): Uint8Array | Promise<Uint8Array> {
  // One output buffer, so that the pool finishes a member without coming back to this thread.
  const chunkSize = content.length + (content.length >> 8) + constants.Z_MIN_CHUNK;
  if (content.length > INLINE_BYTES) return promisify(deflateRaw)(content, { chunkSize });
  // Clearing a window that a small member cannot fill takes longer than deflating it.
  const windowBits = Math.min(15, Math.max(9, 32 - Math.clz32(content.length + 262)));
  return deflateRawSync(content, { chunkSize, windowBits, memLevel: windowBits - 7 });
}

/** The archive in pieces. Past 65,535 members its count wraps, as in the archives of that time. */
export async function* zipChunks(members: AsyncIterable<NewMember>): AsyncGenerator<Uint8Array> {
  const waiting: (NewMember & { deflated: Uint8Array | Promise<Uint8Array> })[] = [];
  const entries: Buffer[] = [];
  let pieces: Uint8Array[] = [];
  let [offset, flushed, waitingBytes] = [0, 0, 0];

  async function* drain(bytesAhead: number, membersAhead: number): AsyncGenerator<Uint8Array> {
    while (waitingBytes > bytesAhead || waiting.length > membersAhead) {
      const { storedName, content, crc, modifiedMs, deflated } = waiting.shift()!;
      waitingBytes -= content.length;
      const smaller = await deflated;
      const packed = smaller.length < content.length ? smaller : content;
      const local = Buffer.allocUnsafe(LOCAL_HEADER_BYTES + storedName.bytes.length);
      let at = local.writeUInt32LE(LOCAL_SIGNATURE);
      for (const value of [VERSION, storedName.isMarked ? FLAGS.utf8 : 0, packed === content ? STORED : DEFLATED])
        at = local.writeUInt16LE(value, at);
      for (const value of [dosStamp(modifiedMs), crc >>> 0, packed.length, content.length, storedName.bytes.length])
        at = local.writeUInt32LE(value, at);
      local.write(storedName.bytes, at, 'latin1');

      const entry = Buffer.allocUnsafe(ENTRY_BYTES + storedName.bytes.length).fill(0);
      local.copy(entry, entry.writeUInt16LE(VERSION, entry.writeUInt32LE(SIGNATURES.entry)), 4, 4 + SHARED_BYTES);
      local.copy(entry, entry.writeUInt32LE(offset, ENTRY_BYTES - 4), LOCAL_HEADER_BYTES);
      entries.push(entry);
      pieces.push(local, packed);
      offset += local.length + packed.length;
      if (offset > MAX_ARCHIVE_BYTES)
        throw new AssetError('The archive would be over 2 GiB. Pack it in several parts.');
      if (offset - flushed < CHUNK_BYTES) continue;
      yield Buffer.concat(pieces);
      [pieces, flushed] = [[], offset];
    }
  }

  for await (const member of members) {
    waiting.push({ ...member, deflated: deflate(member.content) });
    waitingBytes += member.content.length;
    if (waitingBytes > BYTES_AHEAD || waiting.length > MEMBERS_AHEAD) yield* drain(BYTES_AHEAD, MEMBERS_AHEAD / 2);
  }
  yield* drain(0, 0);
  const directory = Buffer.concat(entries);
  const end = Buffer.alloc(END_BYTES);
  end.writeUInt32LE(SIGNATURES.end);
  for (const at of [8, 10]) end.writeUInt16LE(entries.length & 0xffff, at);
  end.writeUInt32LE(offset, end.writeUInt32LE(directory.length, 12));
  yield Buffer.concat([...pieces, directory, end]);
}
