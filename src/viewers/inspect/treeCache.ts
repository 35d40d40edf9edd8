import { LRUCache } from 'lru-cache';
import type { OpenContext } from '../../asset/format';
import type { ByteSource } from '../../io/byteSource';
import type { FileSystem } from '../../io/fileSystem';
import { cachedByVersion, type Versioned } from '../../io/versions';
import { openRecords } from './openRecords';
import { RecordTree } from './recordTree';

const LINGER_MS = 250;

/** Holds its file only while it is being read, since on Windows an open file cannot be replaced. */
function lingeringSource(files: FileSystem, path: string, size: number): ByteSource {
  let open: Promise<ByteSource> | undefined;
  let readers = 0;
  let timer: NodeJS.Timeout | undefined;
  const close = async (): Promise<void> => {
    const closing = open;
    open = undefined;
    // A failure to open has already reached the reader.
    await closing?.then((source) => source.close()).catch(() => undefined);
  };
  return {
    size,
    close,
    async readInto(target, offset) {
      readers++;
      try {
        return await (await (open ??= files.open(path))).readInto(target, offset);
      } finally {
        readers--;
        timer = timer?.refresh() ?? setTimeout(() => void (readers === 0 && close()), LINGER_MS).unref();
      }
    },
  };
}

/** A tree outlives the job that first asked for it, so its making has a signal of its own. */
const building = new Map<string, AbortController>();
const recent = new LRUCache<string, Versioned<RecordTree>>({
  max: 4,
  ttl: 120_000,
  ttlAutopurge: true,
  updateAgeOnGet: true,
});

/** The records of the file as it is now. The hex view and the Inspect view share them. */
export async function treeOf(path: string, context: OpenContext): Promise<RecordTree> {
  const stat = await context.files.stat(path);
  return cachedByVersion(recent, path, stat, async () => {
    const controller = new AbortController();
    building.get(path)?.abort();
    building.set(path, controller);
    try {
      const source = lingeringSource(context.files, path, stat?.size ?? 0);
      const task = { signal: controller.signal, report() {} };
      return new RecordTree((await openRecords(path, source, { ...context, task })).root);
    } catch (error) {
      if (controller.signal.aborted) return await treeOf(path, context);
      throw error;
    } finally {
      if (building.get(path) === controller) building.delete(path);
    }
  });
}
