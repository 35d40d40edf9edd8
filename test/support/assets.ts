import { basename, dirname } from 'pathe';
import { withArchives } from '../../src/formats/zip/archiveFileSystem';
import type { OpenContext } from '../../src/asset/format';
import { openAsset } from '../../src/catalog/open';
import { memorySource } from '../../src/io/byteSource';
import { disk } from '../../src/io/disk';
import type { FileSystem } from '../../src/io/fileSystem';
import { UNWATCHED_TASK } from '../../src/io/task';

export function testContext(overrides: Partial<OpenContext> = {}): OpenContext {
  return { files: withArchives(disk), task: UNWATCHED_TASK, gameData: [], ...overrides };
}

/** Files by absolute path. */
export function memoryFiles(files: Record<string, string | Uint8Array>): FileSystem {
  const bytes = new Map(
    Object.entries(files).map(([path, content]) => [
      path,
      typeof content === 'string' ? new TextEncoder().encode(content) : content,
    ]),
  );
  const folders = new Set<string>(['/']);
  for (const path of bytes.keys()) for (let at = dirname(path); !folders.has(at); at = dirname(at)) folders.add(at);
  const typeOf = (path: string) => (bytes.has(path) ? 'file' : 'directory');
  return withArchives({
    stat: async (path) =>
      bytes.has(path) || folders.has(path)
        ? { type: typeOf(path), size: bytes.get(path)?.length ?? 0, modifiedMs: 0 }
        : undefined,
    list: async (folder) =>
      [...folders, ...bytes.keys()]
        .filter((path) => path !== '/' && dirname(path) === folder)
        .map((path) => ({ name: basename(path), type: typeOf(path) })),
    async open(path) {
      const content = bytes.get(path);
      if (!content) throw Object.assign(new Error(path), { code: 'ENOENT' });
      return memorySource(content);
    },
    realPath: async (path) => path,
  });
}

export const openPath = (path: string, overrides?: Partial<OpenContext>) => openAsset(path, testContext(overrides));

/** Opens `content` as the file `name`, with `neighbours` in the same folder. */
export function openBytes(
  name: string,
  content: string | Uint8Array,
  neighbours: Record<string, string | Uint8Array> = {},
) {
  const files = Object.entries({ ...neighbours, [name]: content }).map(([file, bytes]) => [`/memory/${file}`, bytes]);
  return openPath(`/memory/${name}`, { files: memoryFiles(Object.fromEntries(files)) });
}
