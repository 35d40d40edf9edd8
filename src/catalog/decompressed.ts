import { LRUCache } from 'lru-cache';
import { AssetError } from '../asset/diagnostics';
import { DECOMPRESSED_SUFFIX, HEAD_BYTES } from '../asset/format';
import { memorySource, readRange } from '../io/byteSource';
import { type FileSystem, withSource } from '../io/fileSystem';
import { cachedByVersion, type Versioned } from '../io/versions';
import { identify } from './identify';

/** Lets a file's path, with `DECOMPRESSED_SUFFIX` added, name that file with its compressed parts unpacked. */
export function withDecompressed(target: FileSystem): FileSystem {
  const files = { ...target };
  // A hex view opens its file for each page.
  const recent = new LRUCache<string, Versioned<Uint8Array>>({ max: 2, ttl: 30_000, ttlAutopurge: true });
  const originalOf = async (path: string): Promise<string | undefined> =>
    path.endsWith(DECOMPRESSED_SUFFIX) && !(await files.stat(path))
      ? path.slice(0, -DECOMPRESSED_SUFFIX.length)
      : undefined;
  const unpack = (path: string): Promise<Uint8Array> =>
    withSource(files, path, async (source) => {
      const format = identify(await readRange(source, 0, HEAD_BYTES), path);
      const bytes = await format.reader().decompress?.(source);
      if (bytes) return bytes;
      throw new AssetError(`${format.label} has no decompressed form to show.`);
    });
  // In place, since archive listings are kept by the file system's identity.
  return Object.assign<FileSystem, Partial<FileSystem>>(target, {
    // The original's, since that tells when it changes.
    stat: async (path) => files.stat((await originalOf(path)) ?? path),
    async open(path) {
      const original = await originalOf(path);
      if (original === undefined) return files.open(path);
      return memorySource(await cachedByVersion(recent, original, await files.stat(original), () => unpack(original)));
    },
  });
}
