// Reading from the disk. The calls are synchronous inside, as in staging.ts: both run on workers and in the
// command line, where the thread pool behind fs.promises only makes each small call several times slower.
import fs from 'node:fs';
import { join, normalize } from 'pathe';
import type { ByteSource } from './byteSource';
import type { DirectoryEntry, EntryType, FileStat, FileSystem } from './fileSystem';
import { onceReleased, stageFile } from './staging';

/** One read or write call takes at most 2 GiB. */
const MAX_TRANSFER_BYTES = 1 << 30;

function entryType(entry: fs.Stats | fs.Dirent): EntryType {
  if (entry.isFile()) return 'file';
  return entry.isDirectory() ? 'directory' : 'other';
}

function unlessMissing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT' || code === 'ENOTDIR' || code === 'ELOOP' || code === 'ENAMETOOLONG') return undefined;
    throw error;
  }
}

export function statOnDisk(path: string): FileStat | undefined {
  const stat = unlessMissing(() => fs.statSync(path, { throwIfNoEntry: false }));
  return stat && { type: entryType(stat), size: stat.size, modifiedMs: stat.mtimeMs, changedMs: stat.ctimeMs };
}

export function listOnDisk(path: string): DirectoryEntry[] {
  return (unlessMissing(() => fs.readdirSync(path, { withFileTypes: true })) ?? []).map((entry) =>
    entry.isSymbolicLink()
      ? { name: entry.name, type: statOnDisk(join(path, entry.name))?.type ?? 'other', isLink: true }
      : { name: entry.name, type: entryType(entry) },
  );
}

/** Non-blocking, so that a named pipe is refused rather than waited on. */
function openRegularFile(path: string): { descriptor: number; size: number } {
  const descriptor = fs.openSync(path, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
  const stat = fs.fstatSync(descriptor);
  if (stat.isFile()) return { descriptor, size: stat.size };
  fs.closeSync(descriptor);
  throw Object.assign(new Error(`${path} is not a regular file`), { code: stat.isDirectory() ? 'EISDIR' : 'ENODEV' });
}

function fill(descriptor: number, target: Uint8Array, offset: number): number {
  let filled = 0;
  while (filled < target.length) {
    const length = Math.min(target.length - filled, MAX_TRANSFER_BYTES);
    const count = fs.readSync(descriptor, target, filled, length, offset + filled);
    if (count === 0) break;
    filled += count;
  }
  return filled;
}

/** For callers that cannot wait, such as an importer's `readDependency`. */
export function readOnDisk(path: string): Uint8Array<ArrayBuffer> {
  const { descriptor, size } = openRegularFile(path);
  try {
    const bytes = new Uint8Array(size);
    return bytes.subarray(0, fill(descriptor, bytes, 0));
  } finally {
    fs.closeSync(descriptor);
  }
}

/** Fills `target` from the start of a file that is known to be a regular one, with the fewest system calls. */
export function readStartOnDisk(path: string, target: Uint8Array): number {
  const descriptor = fs.openSync(path, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
  try {
    return fs.readSync(descriptor, target, 0, target.length, 0);
  } finally {
    fs.closeSync(descriptor);
  }
}

const settle = <T>(run: () => T): Promise<T> => new Promise((resolve) => resolve(run()));

function openOnDisk(path: string): ByteSource {
  const { descriptor, size } = openRegularFile(path);
  return {
    size,
    readInto: (target, offset) => settle(() => fill(descriptor, target, offset)),
    close: () => settle(() => fs.closeSync(descriptor)),
  };
}

/** The system's own call gives the disk's letter case, but Windows RAM disks and some network drives do not have it. */
function realPathOf(path: string): string {
  try {
    return fs.realpathSync.native(path);
  } catch {
    return fs.realpathSync(path);
  }
}

export const diskNow = {
  stat: statOnDisk,
  list: listOnDisk,
  realPath: (path: string): string => normalize(realPathOf(path)),
};

export const disk: FileSystem = {
  stat: (path) => settle(() => statOnDisk(path)),
  list: (path) => settle(() => listOnDisk(path)),
  open: (path) => settle(() => openOnDisk(path)),
  realPath: (path) => settle(() => diskNow.realPath(path)),
  isSameFile: (path, other) => settle(() => isSameFile(path, other)),
  stage: stageFile,
  remove: (path) => onceReleased(path, () => fs.rmSync(path, { force: true })),
};

/** Size and time count too, since some network drives give all their files one number. */
function identityOf(path: string): string | undefined {
  try {
    const { dev, ino, size, mtimeNs } = fs.statSync(path, { bigint: true });
    return `${dev} ${ino} ${size} ${mtimeNs}`;
  } catch {
    return undefined;
  }
}

function isSameFile(path: string, other: string): boolean {
  const identity = identityOf(path);
  return identity !== undefined && identity === identityOf(other);
}
