import { LRUCache } from 'lru-cache';
import { hasArchiveName } from '../formats/zip/archiveNames';
import { type ByteSource, memorySource } from '../io/byteSource';
import { disk } from '../io/disk';
import type { FileSystem } from '../io/fileSystem';
import type { Caller } from '../io/rpc/peer';
import { cachedByVersion, type Versioned } from '../io/versions';
import { type HostFileCalls, MOUNT_PATTERN } from './calls';

/** The disk, plus the file systems that only VS Code can reach, such as `git:`. */
export function mountedFiles(host: Caller<HostFileCalls>): FileSystem {
  // Those have no ranged reads, so a file is kept for a moment rather than fetched again for each page of it.
  const recent = new LRUCache<string, Versioned<Uint8Array>>({ max: 2, ttl: 2000, ttlAutopurge: true });
  const openMounted = async (path: string): Promise<ByteSource> =>
    memorySource(await cachedByVersion(recent, path, await host('stat', path), () => host('read', path)));
  const archives = new Map<string, boolean>();
  const statOnDisk: FileSystem['stat'] = async (path) => {
    const stat = await disk.stat(path);
    const isArchive = stat?.type === 'file';
    if (stat && hasArchiveName(path) && archives.get(path) !== isArchive) {
      archives.set(path, isArchive);
      void host('noteArchive', { path, isArchive });
    }
    return stat;
  };
  return {
    ...disk,
    stat: (path) => (MOUNT_PATTERN.test(path) ? host('stat', path) : statOnDisk(path)),
    list: (path) => (MOUNT_PATTERN.test(path) ? host('list', path) : disk.list(path)),
    open: (path) => (MOUNT_PATTERN.test(path) ? openMounted(path) : disk.open(path)),
    realPath: (path) => (MOUNT_PATTERN.test(path) ? Promise.resolve(path) : disk.realPath(path)),
  };
}
