import { LRUCache } from 'lru-cache';
import type { DecodeProgress, OpenContext } from '../asset/format';
import { openAsset, type Opened } from '../catalog/open';
import type { Task } from '../io/task';
import { versionOf } from '../io/versions';

const PROGRESS_INTERVAL_MS = 100;

interface Decoded {
  opened: Opened;
  dependencyVersion: string;
}

/** One decode, which any number of jobs may wait for. */
interface Entry {
  version: string;
  decoded: Promise<Decoded>;
  waiting: Set<Task<DecodeProgress>>;
  controller: AbortController;
  isDone?: boolean;
  asset?: Opened['asset'];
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
  /** Keeps an entry for as long as its result is held. */
  private readonly entryOf = new WeakMap<Opened, Entry>();
  private readonly collected = new FinalizationRegistry<string>((key) => {
    if (!this.held.get(key)?.deref()) this.held.delete(key);
  });

  /** @param afresh For a change that no dependency tells of, such as the arrival of a document that refers to the file. */
  async open(path: string, context: OpenContext, afresh = false): Promise<Opened> {
    const { files, task, gameData, confinedTo, wantsPreview } = context;
    const key = JSON.stringify([path, gameData, confinedTo]);
    const version = await versionOf(files, [path]);
    const known = this.recent.get(key) ?? this.held.get(key)?.deref();
    if (!afresh && known?.version === version && !known.controller.signal.aborted) {
      const { opened, dependencyVersion } = await this.wait(known, task);
      const isEnough =
        wantsPreview === true || !(opened.asset && 'isPartial' in opened.asset && opened.asset.isPartial);
      if (isEnough && dependencyVersion === (await versionOf(files, opened.dependencies))) return opened;
    }
    // A render that is being written need not be read from its start each time.
    const previous = known?.asset?.kind === 'texture' && known.asset.finishedRows ? known.asset : undefined;
    return (await this.wait(this.decode(key, path, version, { ...context, previous }), task)).opened;
  }

  private decode(key: string, path: string, version: string, context: OpenContext): Entry {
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
      const startedMs = Date.now();
      const opened = await openAsset(path, { ...context, task: { signal: controller.signal, report } });
      Object.assign(entry, { isDone: true, asset: opened.asset });
      entry.preview = undefined;
      this.entryOf.set(opened, entry);
      if (this.held.get(key)?.deref() === entry) this.recent.set(key, entry, { size: weightOf(opened) });
      return { opened, dependencyVersion: await versionOf(context.files, opened.dependencies, startedMs) };
    };
    const entry: Entry = { version, waiting, controller, decoded: run() };
    this.recent.delete(key);
    this.held.set(key, new WeakRef(entry));
    this.collected.register(entry, key);
    return entry;
  }

  /** The decode is cancelled when the last of those who wait for it is. */
  private async wait(entry: Entry, task: Task<DecodeProgress>): Promise<Decoded> {
    const leave = (): void => {
      entry.waiting.delete(task);
      if (entry.waiting.size === 0 && !entry.isDone) entry.controller.abort();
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
