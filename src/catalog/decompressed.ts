import { AssetError } from '../asset/diagnostics';
import { DECOMPRESSED_SUFFIX, HEAD_BYTES } from '../asset/format';
import { type ByteSource, memorySource, readRange } from '../io/byteSource';
import { type FileSystem, withSource } from '../io/fileSystem';
import { identify } from './identify';

/** Lets a file's path, with `DECOMPRESSED_SUFFIX` added, name that file with its compressed parts unpacked. */
export function withDecompressed(files: FileSystem): FileSystem {
  const originalOf = async (path: string): Promise<string | undefined> =>
    path.endsWith(DECOMPRESSED_SUFFIX) && !(await files.stat(path))
      ? path.slice(0, -DECOMPRESSED_SUFFIX.length)
      : undefined;
  const unpack = (path: string): Promise<ByteSource> =>
    withSource(files, path, async (source) => {
      const format = identify(await readRange(source, 0, HEAD_BYTES), path);
      const bytes = await format.reader().decompress?.(source);
      if (bytes) return memorySource(bytes);
      throw new AssetError(`${format.label} has no decompressed form to show.`);
    });
  return {
    ...files,
    // The original's, since that tells when it changes.
    stat: async (path) => files.stat((await originalOf(path)) ?? path),
    async open(path) {
      const original = await originalOf(path);
      return original === undefined ? files.open(path) : unpack(original);
    },
  };
}
