import { createHash, hash as hashAtOnce } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { type ByteSource, readChunks } from '../io/byteSource';
import type { Digest } from '../io/digest';
import { disk, statOnDisk } from '../io/disk';
import { withSource } from '../io/fileSystem';
import { peekSmallFile, SMALL_FILE_BYTES } from './smallFile';

const CHUNKS_BETWEEN_PAUSES = 8;
/** Some file systems keep times to two seconds, so a younger file can change again under the same time stamp. */
const SETTLED_MS = 2000;

let remembered: LRUCache<string, { stamp: string; sha256: Promise<string | undefined> }> | undefined;

/** Undefined when the file has another size, which settles the matter without reading it. */
async function hashLargeFile(source: ByteSource, expectedBytes: number): Promise<string | undefined> {
  if (source.size !== expectedBytes) return undefined;
  const hash = createHash('sha256');
  let chunks = 0;
  for await (const chunk of readChunks(source)) {
    hash.update(chunk);
    if (++chunks % CHUNKS_BETWEEN_PAUSES === 0) await setImmediate();
  }
  return hash.digest('hex');
}

function hashFile(path: string, expectedBytes: number): string | Promise<string | undefined> {
  const small = expectedBytes < SMALL_FILE_BYTES ? peekSmallFile(path) : undefined;
  if (small) return hashAtOnce('sha256', small);
  return withSource(disk, path, (source) => hashLargeFile(source, expectedBytes));
}

/** Whether a regular file has this content. Throws when it cannot be read. */
export type ContentTest = (path: string, digest: Digest) => Promise<boolean>;

export const hasContent: ContentTest = async (path, { bytes, sha256 }) => (await hashFile(path, bytes)) === sha256;

/** Hashes a file once for each size and time stamp. For badges and watchers, which ask again and again. */
export const seemsToHaveContent: ContentTest = async (path, digest) => {
  const stat = statOnDisk(path);
  if (stat?.size !== digest.bytes) return false;
  if (Math.abs(Date.now() - stat.modifiedMs) < SETTLED_MS) return hasContent(path, digest);
  remembered ??= new LRUCache({ max: 100_000 });
  const stamp = `${stat.size} ${stat.modifiedMs}`;
  let known = remembered.get(path);
  if (known?.stamp !== stamp) {
    remembered.set(path, (known = { stamp, sha256: Promise.resolve(hashFile(path, stat.size)) }));
    known.sha256.catch(() => forgetDigests([path]));
  }
  return (await known.sha256) === digest.sha256;
};

/** A watcher saw these change, perhaps with size and time stamp kept. */
export function forgetDigests(paths: readonly string[]): void {
  for (const path of paths) remembered?.delete(path);
}
