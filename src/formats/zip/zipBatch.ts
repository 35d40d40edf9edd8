// Many small members at once. Setting up an inflater costs several times more than inflating a small document, so a
// batch is framed as one gzip file of many members, which zlib inflates, and checks by their CRCs, in a single call.
import { constants, gunzipSync } from 'node:zlib';
import { type ByteSource, dataView, readRange } from '../../io/byteSource';
import type { ZipMember } from './zipDirectory';
import { isStored, localHeaderSize, readMember } from './zipMember';

const GZIP_HEADER = Uint8Array.of(0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff);
const GZIP_TRAILER_BYTES = 8;
/** More than a member's header takes beside its name. */
const HEADER_ALLOWANCE = 256;
/** Reading over a gap up to this size costs less than another read. */
const MAX_GAP_BYTES = 8192;

const likelyEnd = ({ headerOffset, name, packedSize }: ZipMember): number =>
  headerOffset + HEADER_ALLOWANCE + 3 * name.length + packedSize;

async function readPacked(archive: ByteSource, members: readonly ZipMember[]): Promise<Uint8Array[]> {
  const packed: Uint8Array[] = [];
  while (packed.length < members.length) {
    const start = members[packed.length].headerOffset;
    let last = packed.length;
    while (last + 1 < members.length && members[last + 1].headerOffset < likelyEnd(members[last]) + MAX_GAP_BYTES)
      last++;
    const run = await readRange(archive, start, likelyEnd(members[last]) - start);
    const view = dataView(run);
    for (const { headerOffset, packedSize } of members.slice(packed.length, last + 1)) {
      const at = headerOffset - start + (localHeaderSize(view, headerOffset - start) ?? run.length);
      packed.push(run.subarray(at, at + packedSize));
    }
  }
  return packed;
}

/** Undefined unless every member comes out whole. */
function inflateTogether(members: readonly ZipMember[], packed: Uint8Array[]): Uint8Array[] | undefined {
  const framing = GZIP_HEADER.length + GZIP_TRAILER_BYTES;
  const gzip = Buffer.alloc(packed.reduce((sum, { length }) => sum + length + framing, 0));
  let [at, total] = [0, 0];
  for (const [index, member] of members.entries()) {
    if (member.isEncrypted || (isStored(member) && packed[index].length !== member.size)) return undefined;
    if (isStored(member)) continue;
    gzip.set(GZIP_HEADER, at);
    gzip.set(packed[index], at + GZIP_HEADER.length);
    at = gzip.writeInt32LE(member.crc, at + GZIP_HEADER.length + packed[index].length);
    at = gzip.writeUInt32LE(member.size, at);
    total += member.size;
  }
  let inflated = new Uint8Array();
  try {
    const options = { chunkSize: total + constants.Z_MIN_CHUNK, maxOutputLength: total + 1 };
    if (at > 0) inflated = gunzipSync(gzip.subarray(0, at), options);
  } catch {
    return undefined;
  }
  if (inflated.length !== total) return undefined;
  at = 0;
  return members.map((member, index) =>
    isStored(member) ? packed[index] : inflated.subarray(at, (at += member.size)),
  );
}

/**
 * The contents of small members, which must be in the order of their offsets. One that cannot be read is undefined.
 * Stored members are not checked against their CRC.
 */
export async function readMemberBatch(
  archive: ByteSource,
  members: readonly ZipMember[],
): Promise<(Uint8Array | undefined)[]> {
  return (
    inflateTogether(members, await readPacked(archive, members)) ??
    Promise.all(members.map((member) => readMember(archive, member).catch(() => undefined)))
  );
}
