import { createHash, hash as hashAtOnce } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { type ByteSource, readChunks } from '../io/byteSource';
import type { Digest } from '../io/digest';
import { disk, readStartOnDisk, statOnDisk } from '../io/disk';
import { withSource } from '../io/fileSystem';
import { cachedByVersion, type Versioned } from '../io/versions';

const CHUNKS_BETWEEN_PAUSES = 8;

const smallFile = new Uint8Array(1 << 20);
let remembered: LRUCache<string, Versioned<boolean>> | undefined;

/**
 * A regular file's bytes in a shared buffer, valid until the next call. Undefined for a larger file. A check reads
 * three files for each asset, and sizing and allocating for each would cost more than hashing them.
 */
export function peekSmallFile(path: string): Uint8Array | undefined {
  const length = readStartOnDisk(path, smallFile);
  return length < smallFile.length ? smallFile.subarray(0, length) : undefined;
}

export async function digestOfSource(source: ByteSource): Promise<Digest> {
  const hash = createHash('sha256');
  let chunks = 0;
  for await (const chunk of readChunks(source)) {
    hash.update(chunk);
    if (++chunks % CHUNKS_BETWEEN_PAUSES === 0) await setImmediate();
  }
  return { bytes: source.size, sha256: hash.digest('hex') };
}

/** Whether a regular file has this content. Throws when it cannot be read. */
export async function hasContent(path: string, { bytes, sha256 }: Digest): Promise<boolean> {
  const small = bytes < smallFile.length ? peekSmallFile(path) : undefined;
  if (small) return hashAtOnce('sha256', small) === sha256;
  return withSource(disk, path, async (file) => file.size === bytes && (await digestOfSource(file)).sha256 === sha256);
}

/** Hashes each version of a file once. For badges and watchers, which ask again and again. */
export async function hasContentByVersion(path: string, digest: Digest): Promise<boolean> {
  const stat = statOnDisk(path);
  if (stat?.size !== digest.bytes) return false;
  remembered ??= new LRUCache({ max: 100_000 });
  return cachedByVersion(remembered, `${digest.sha256} ${path}`, stat, () => hasContent(path, digest));
}
