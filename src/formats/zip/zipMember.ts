// The bytes of one member, read by position.
import { promisify } from 'node:util';
import { constants, crc32, inflateRaw, inflateRawSync } from 'node:zlib';
import { formatBytes } from '../../asset/description';
import { AssetError } from '../../asset/diagnostics';
import { type ByteSource, dataView, readChunks, readRange } from '../../io/byteSource';
import type { ZipMember } from './zipDirectory';

/** A deflated member is unpacked in memory. Stored members have no limit. */
export const MAX_INFLATED_BYTES = 1_000_000_000;

/** No deflate stream expands by more. */
const MAX_DEFLATE_RATIO = 1032;
/** Larger members are inflated on the thread pool, so that other jobs go on. */
const INLINE_INFLATE_BYTES = 8 << 20;
/** Enough to yield a head of any length that callers ask for, even when the data did not compress. */
const BLOCK_HEADER_BYTES = 1024;

export const LOCAL_SIGNATURE = 0x04034b50;
export const LOCAL_HEADER_BYTES = 30;
export const STORED = 0;
export const DEFLATED = 8;
const METHOD_NAMES: Partial<Record<number, string>> = {
  9: 'Deflate64',
  12: 'bzip2',
  14: 'LZMA',
  93: 'Zstandard',
  95: 'XZ',
  98: 'PPMd',
};

export const isStored = ({ method }: ZipMember): boolean => method === STORED;

function damaged({ name }: ZipMember, cause: string): AssetError {
  return new AssetError(`The archive’s member ${name} is damaged: ${cause}. Get a fresh copy of the archive.`);
}

function checkCrc(member: ZipMember, crc: number): void {
  if ((crc | 0) !== member.crc) throw damaged(member, 'its CRC does not match');
}

function checkReadable(member: ZipMember): void {
  const { name, method, size, packedSize, isEncrypted } = member;
  if (isEncrypted) throw new AssetError(`${name} is encrypted. Unpack the archive with its password in a ZIP tool.`);
  if (method !== STORED && method !== DEFLATED)
    throw new AssetError(
      `${name} is compressed with ${METHOD_NAMES[method] ?? `method ${method}`}. Pack the archive again with Deflate.`,
    );
  if (method === DEFLATED && size > MAX_INFLATED_BYTES)
    throw new AssetError(
      `${name} unpacks to ${formatBytes(size)}, above the limit of ${formatBytes(MAX_INFLATED_BYTES)}. Unpack it with a ZIP tool.`,
    );
  if (method === STORED ? size !== packedSize : size > packedSize * MAX_DEFLATE_RATIO)
    throw damaged(member, `${formatBytes(packedSize)} cannot unpack to ${formatBytes(size)}`);
}

/** With its name and extra fields. Undefined where there is no member's header at `at`. */
export function localHeaderSize(view: DataView, at: number): number | undefined {
  if (at + LOCAL_HEADER_BYTES > view.byteLength || view.getUint32(at, true) !== LOCAL_SIGNATURE) return undefined;
  return LOCAL_HEADER_BYTES + view.getUint16(at + 26, true) + view.getUint16(at + 28, true);
}

/** The member as it lies in the archive. Closing it leaves the archive open. */
async function packedBytes(archive: ByteSource, member: ZipMember): Promise<ByteSource> {
  checkReadable(member);
  const headerSize = localHeaderSize(dataView(await readRange(archive, member.headerOffset, LOCAL_HEADER_BYTES)), 0);
  if (headerSize === undefined) throw damaged(member, 'its header is not where the list of members says');
  const start = member.headerOffset + headerSize;
  const size = member.packedSize;
  if (start + size > archive.size) throw damaged(member, 'it runs past the end of the archive');
  return {
    size,
    readInto: (target, offset) => archive.readInto(target.subarray(0, Math.max(0, size - offset)), start + offset),
    close: () => Promise.resolve(),
  };
}

/** Ranged reads of a stored member. Its CRC is checked whenever the reads have covered it from the start. */
export async function storedSource(archive: ByteSource, member: ZipMember): Promise<ByteSource> {
  const packed = await packedBytes(archive, member);
  let checked = 0;
  let crc = 0;
  return {
    ...packed,
    async readInto(target, offset) {
      const count = await packed.readInto(target, offset);
      if (offset <= checked && offset + count > checked) {
        crc = crc32(target.subarray(checked - offset, count), crc);
        checked = offset + count;
      }
      if (checked === member.size) checkCrc(member, crc);
      return count;
    },
  };
}

/** The whole member, checked against its size and CRC. */
export async function readMember(archive: ByteSource, member: ZipMember): Promise<Uint8Array> {
  let bytes: Uint8Array = await readRange(await packedBytes(archive, member), 0, member.packedSize);
  if (!isStored(member) && member.size > 0) {
    // One output buffer, with a byte to spare so that zlib does not allocate a second.
    const options = { chunkSize: Math.max(constants.Z_MIN_CHUNK, member.size + 1), maxOutputLength: member.size };
    try {
      bytes =
        member.size > INLINE_INFLATE_BYTES
          ? await promisify(inflateRaw)(bytes, options)
          : inflateRawSync(bytes, options);
    } catch {
      throw damaged(member, `it does not inflate to the ${formatBytes(member.size)} that the archive states`);
    }
    if (bytes.length !== member.size) throw damaged(member, 'it is shorter than the archive states');
  }
  if (member.size === 0) return new Uint8Array();
  checkCrc(member, crc32(bytes));
  return bytes;
}

/** The member in pieces, each valid until the next is asked for. */
export async function* memberChunks(archive: ByteSource, member: ZipMember): AsyncGenerator<Uint8Array> {
  if (isStored(member)) yield* readChunks(await storedSource(archive, member));
  else yield await readMember(archive, member);
}

/** The first `length` bytes, unchecked, without inflating the rest. */
export async function readMemberHead(archive: ByteSource, member: ZipMember, length: number): Promise<Uint8Array> {
  const packed = await readRange(await packedBytes(archive, member), 0, length + BLOCK_HEADER_BYTES);
  try {
    const options = { finishFlush: constants.Z_SYNC_FLUSH, chunkSize: 4000 }; // Small enough for Node's buffer pool.
    return (isStored(member) ? packed : inflateRawSync(packed, options)).subarray(0, length);
  } catch {
    throw damaged(member, 'it does not inflate');
  }
}
