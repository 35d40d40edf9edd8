import { LRUCache } from 'lru-cache';
import type { DecodeProgress, OpenContext } from '../asset/format';
import { openAsset, type Opened } from '../catalog/open';
import type { FileSystem } from '../io/fileSystem';
import { stampOf, statsOf } from '../io/stamp';
import type { Task } from '../io/task';

const PROGRESS_INTERVAL_MS = 100;

/** A map has thousands of dependencies, which are left to the watchers. */
export const MAX_POLLED_PATHS = 256;

interface Decoded {
  opened: Opened;
  dependencyStamp: string;
}

/** One decode, which any number of jobs may wait for. */
interface Entry {
  path: string;
  stamp: string;
  decoded: Promise<Decoded>;
  waiting: Set<Task<DecodeProgress>>;
  controller: AbortController;
  /** Set once it is done. */
  opened?: Opened;
  preview?: DecodeProgress;
}

/** A compressed file may decode to hundreds of times its size. */
export function weightOf({ size, asset }: Opened): number {
  if (asset?.kind !== 'texture') return 1 + size;
  const arrays = [...asset.surfaces.flat().map(({ data }) => data), ...(asset.badSamples?.written.values() ?? [])];
  const decodedBytes = arrays.reduce((sum, { byteLength }) => sum + byteLength, 0);
  return 1 + Math.max(size, decodedBytes);
}

/** Shares a decode between the viewer, the hover and the tree. */
export class AssetCache {
  private readonly recent = new LRUCache<string, Entry>({
    max: 256,
    maxSize: 512 << 20,
    ttl: 30_000,
    ttlAutopurge: true,
    updateAgeOnGet: true,
  });
  /** Reaches the results that an editor still holds after `recent` has let them go. */
  private readonly held = new Map<string, WeakRef<Entry>>();
  private readonly entryOf = new WeakMap<Opened, Entry>();
  private readonly collected = new FinalizationRegistry<string>((key) => {
    if (!this.held.get(key)?.deref()) this.held.delete(key);
  });

  async open(path: string, context: OpenContext): Promise<Opened> {
    const { files, task, gameData, confinedTo } = context;
    const key = JSON.stringify([path, gameData, confinedTo]);
    const stamp = await stampOf(files, [path]);
    const known = this.recent.get(key) ?? this.held.get(key)?.deref();
    if (known?.stamp === stamp && !known.controller.signal.aborted) {
      const { opened, dependencyStamp } = await this.wait(known, task);
      if (dependencyStamp === (await stampOf(files, opened.dependencies))) return opened;
    }
    return (await this.wait(this.decode(key, path, stamp, context), task)).opened;
  }

  /** Whether the file or a dependency has changed since `opened` was decoded. */
  async isOutdated(opened: Opened, files: FileSystem): Promise<boolean> {
    const entry = this.entryOf.get(opened);
    if (!entry) return false;
    if (entry.stamp !== (await stampOf(files, [entry.path]))) return true;
    if (opened.dependencies.length > MAX_POLLED_PATHS) return false;
    return (await entry.decoded).dependencyStamp !== (await stampOf(files, opened.dependencies));
  }

  /** Drops what was decoded from this file, or with its help. */
  forget(path: string): void {
    for (const [key, reference] of this.held) {
      const entry = reference.deref();
      if (entry?.path !== path && !entry?.opened?.dependencies.includes(path)) continue;
      this.held.delete(key);
      this.recent.delete(key);
    }
  }

  private decode(key: string, path: string, stamp: string, context: OpenContext): Entry {
    const waiting = new Set<Task<DecodeProgress>>();
    const controller = new AbortController();
    let reportedAt = performance.now();
    const report = (progress: DecodeProgress): void => {
      if (progress.preview) entry.preview = progress;
      else if (performance.now() - reportedAt < PROGRESS_INTERVAL_MS) return;
      reportedAt = performance.now();
      for (const task of waiting) task.report(progress);
    };
    const run = async (): Promise<Decoded> => {
      const startedMs = Date.now() + 1; // File times have fractions of a millisecond.
      const opened = await openAsset(path, { ...context, task: { signal: controller.signal, report } });
      entry.opened = opened;
      entry.preview = undefined;
      this.entryOf.set(opened, entry);
      if (this.held.get(key)?.deref() === entry) this.recent.set(key, entry, { size: weightOf(opened) });
      // A dependency that was saved meanwhile may have been read before or after, so it must not count as current.
      const stats = await statsOf(context.files, opened.dependencies);
      const isRaced = stats.some((stat) => stat && stat.modifiedMs >= startedMs && stat.modifiedMs <= Date.now() + 1);
      return { opened, dependencyStamp: isRaced ? '' : JSON.stringify(stats) };
    };
    const entry: Entry = { path, stamp, waiting, controller, decoded: run() };
    this.recent.delete(key);
    this.held.set(key, new WeakRef(entry));
    this.collected.register(entry, key);
    return entry;
  }

  /** The decode is cancelled when the last of those who wait for it is. */
  private async wait(entry: Entry, task: Task<DecodeProgress>): Promise<Decoded> {
    const leave = (): void => {
      entry.waiting.delete(task);
      if (entry.waiting.size === 0 && !entry.opened) entry.controller.abort();
    };
    entry.waiting.add(task);
    task.signal.addEventListener('abort', leave);
    if (entry.preview) task.report(entry.preview);
    try {
      return await entry.decoded;
    } finally {
      task.signal.removeEventListener('abort', leave);
      entry.waiting.delete(task);
    }
  }
}
