import { LRUCache } from 'lru-cache';
import type { OpenContext } from '../../asset/format';
import type { ByteSource } from '../../io/byteSource';
import type { FileSystem } from '../../io/fileSystem';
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

interface Entry {
  stamp: string;
  tree: Promise<RecordTree>;
  building: AbortController;
}

const recent = new LRUCache<string, Entry>({ max: 4, ttl: 120_000, ttlAutopurge: true, updateAgeOnGet: true });

async function build(path: string, size: number, context: OpenContext): Promise<RecordTree> {
  const { root } = await openRecords(path, lingeringSource(context.files, path, size), context);
  return new RecordTree(root);
}

/** The records of the file as it is now. The hex view and the Inspect view share them. */
export async function treeOf(path: string, context: OpenContext): Promise<RecordTree> {
  const stat = await context.files.stat(path);
  const stamp = JSON.stringify(stat ?? null);
  const known = recent.get(path);
  if (known?.stamp === stamp) return known.tree;
  known?.building.abort();
  // The tree outlives the job that first asked for it, so it cannot depend on that job's task.
  const building = new AbortController();
  const task = { signal: building.signal, report() {} };
  const tree = build(path, stat?.size ?? 0, { ...context, task }).catch((error: unknown) => {
    if (building.signal.aborted) return treeOf(path, context);
    forgetTree(path);
    throw error;
  });
  recent.set(path, { stamp, tree, building });
  return tree;
}

/** For a change that a size and a time stamp might miss. */
export function forgetTree(path: string): void {
  recent.delete(path);
}
