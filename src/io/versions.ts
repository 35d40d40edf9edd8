// Whether a file has changed. Every cache, editor and view compares the versions that are made here.
import { setTimeout as sleep } from 'node:timers/promises';
import type { FileStat, FileSystem } from './fileSystem';

/** Two writes within one tick of a file system's clock leave the same times. */
const TICK_MS = 20;
/** The tick of a file system that keeps whole seconds, such as FAT. */
const COARSE_TICK_MS = 2000;

const changedAt = (stat: FileStat): number => stat.changedMs ?? stat.modifiedMs;
const unknownVersion = (): string => `? ${Math.random()}`;
const textOf = (stat?: FileStat): string => (stat ? `${stat.size} ${stat.modifiedMs} ${stat.changedMs}` : '');

/** For how much longer the file could be written again without a change in its times. */
function unsettledMs(stat?: FileStat): number {
  if (!stat) return 0;
  const age = Date.now() - changedAt(stat);
  const tick = changedAt(stat) % 1000 === 0 ? COARSE_TICK_MS : TICK_MS;
  return Math.abs(age) < tick ? tick - age : 0;
}

/** Equal only while the file is unchanged. A file that was written a moment ago has a version that equals no other. */
export function versionIn(stat: FileStat | undefined): string {
  return unsettledMs(stat) > 0 ? unknownVersion() : textOf(stat);
}

/** Waits out a short tick, so that what is read next has this version or a later one. */
async function settledVersionIn(stat: FileStat | undefined): Promise<string> {
  const waitMs = unsettledMs(stat);
  if (waitMs > 2 * TICK_MS) return unknownVersion();
  if (waitMs > 0) await sleep(waitMs);
  return textOf(stat);
}

/** @param readAtMs When the reading began, for files that have been read. One that was written since counts as changed. */
export function versionsOf(files: FileSystem, paths: readonly string[], readAtMs = Infinity): Promise<string[]> {
  return Promise.all(
    paths.map(async (path) => {
      const stat = await files.stat(path).catch(() => undefined);
      // File times have fractions of a millisecond.
      const isRaced = stat && changedAt(stat) >= readAtMs + 1 && changedAt(stat) <= Date.now() + 1;
      return isRaced ? unknownVersion() : settledVersionIn(stat);
    }),
  );
}

/** Changes when any of the files is written, made or removed. */
export async function versionOf(files: FileSystem, paths: readonly string[], readAtMs?: number): Promise<string> {
  return (await versionsOf(files, paths, readAtMs)).join();
}

export interface Versioned<Value> {
  version: string;
  value: Promise<Value>;
}

interface Store<Entry> {
  get(path: string): Entry | undefined;
  set(path: string, entry: Entry): unknown;
  delete(path: string): unknown;
}

/** Makes a value once for each version of a file. A failure is not kept: the file may only have been locked. */
export async function cachedByVersion<Value>(
  store: Store<Versioned<Value>>,
  path: string,
  stat: FileStat | undefined,
  make: () => Promise<Value>,
): Promise<Value> {
  const version = await settledVersionIn(stat);
  const known = store.get(path);
  if (known?.version === version) return known.value;
  const value = make();
  store.set(path, { version, value });
  value.catch(() => store.get(path)?.value === value && store.delete(path));
  return value;
}
