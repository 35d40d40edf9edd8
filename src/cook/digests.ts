import { createHash, hash as hashAtOnce } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { type ByteSource, readChunks } from '../io/byteSource';
import type { Digest } from '../io/digest';
import { disk, readStartOnDisk, statOnDisk } from '../io/disk';
import { withSource } from '../io/fileSystem';
import type { Method } from '../io/rpc/peer';
import { cachedByVersion, type Versioned, versionOf } from '../io/versions';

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

export interface DigestCalls {
  digest: Method<string, Digest>;
}

/** Hashes a file on another thread while `work` runs. Undefined if the file changed meanwhile, or that thread failed. */
export async function digestDuring<Result>(
  path: string,
  work: () => Promise<Result>,
): Promise<[Result, Digest] | undefined> {
  const version = await versionOf(disk, [path]);
  const thread = (await import('./thread')).newCookThread<DigestCalls>();
  try {
    const [digest, result] = await Promise.all([thread.call('digest', path).catch(() => undefined), work()]);
    return digest && version === (await versionOf(disk, [path])) ? [result, digest] : undefined;
  } finally {
    void thread.stop();
  }
}

/** Whether a regular file has this content. Throws when it cannot be read. */
export async function hasContent(path: string, { bytes, sha256 }: Digest): Promise<boolean> {
  const small = bytes < smallFile.length ? peekSmallFile(path) : undefined;
  if (small) return hashAtOnce('sha256', small) === sha256;
  return withSource(disk, path, async (file) => file.size === bytes && (await digestOfSource(file)).sha256 === sha256);
}

/** Whether a text would have this content with the other line ends, which git gives it in a clone on another system. */
function hasTextContent(path: string, { bytes, sha256 }: Digest): Promise<boolean> {
  return withSource(disk, path, async (file) => {
    if (file.size === bytes || file.size > 2 * bytes || bytes > 2 * file.size) return false;
    const hash = createHash('sha256');
    let held = '';
    for await (const chunk of readChunks(file)) {
      const text = held + Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length).toString('latin1');
      if (/[^\t-\r -\xff]/.test(text)) return false;
      held = text.endsWith('\r') ? '\r' : '';
      hash.update(
        text.slice(0, text.length - held.length).replace(/\r?\n/g, file.size > bytes ? '\n' : '\r\n'),
        'latin1',
      );
      await setImmediate();
    }
    return hash.update(held).digest('hex') === sha256;
  });
}

/** For a source or a file that is read with one. */
export async function hasSourceContent(path: string, digest: Digest): Promise<boolean> {
  return (await hasContent(path, digest)) || hasTextContent(path, digest);
}

/** Hashes each version of a file once. For badges and watchers, which ask again and again. */
export function byVersion(test: typeof hasContent): typeof hasContent {
  return (path, digest) => {
    remembered ??= new LRUCache({ max: 100_000 });
    return cachedByVersion(remembered, `${digest.sha256} ${path}`, statOnDisk(path), () => test(path, digest));
  };
}
