// The one module of the core that touches node:fs. Its calls are synchronous inside: it runs on workers and in the
// command line, where the thread pool behind fs.promises only makes each small call several times slower.
import fs from 'node:fs';
import { basename, dirname, join, normalize } from 'pathe';
import type { ByteSource } from './byteSource';
import type { DirectoryEntry, EntryType, FileStat, FileSystem } from './fileSystem';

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
  return stat && { type: entryType(stat), size: stat.size, modifiedMs: stat.mtimeMs };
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

export const diskNow = {
  stat: statOnDisk,
  list: listOnDisk,
  realPath: (path: string): string => normalize(fs.realpathSync.native(path)),
};

export const disk: FileSystem = {
  stat: (path) => settle(() => statOnDisk(path)),
  list: (path) => settle(() => listOnDisk(path)),
  open: (path) => settle(() => openOnDisk(path)),
  realPath: (path) => settle(() => diskNow.realPath(path)),
};

export type FileContent = Uint8Array | string | Iterable<Uint8Array | string> | AsyncIterable<Uint8Array | string>;

/** A whole file under a hidden temporary name beside its destination. */
export interface StagedFile {
  commit(): void;
  discard(): void;
}

const stagedPrefix = (destinationName: string): string => `.${destinationName.slice(0, 64)}.`;

/** Whether `name` is one that `stageFile` gives to a file on its way to `destinationName`. */
export function isStagedName(name: string, destinationName: string): boolean {
  const prefix = stagedPrefix(destinationName);
  return name.startsWith(prefix) && /^[a-z\d]+\.tmp$/.test(name.slice(prefix.length));
}

/** Lets several files be written in full before any of them replaces its predecessor. Makes missing folders. */
export async function stageFile(path: string, content: FileContent, modifiedMs?: number): Promise<StagedFile> {
  fs.mkdirSync(dirname(path), { recursive: true });
  const temporary = join(dirname(path), `${stagedPrefix(basename(path))}${Math.random().toString(36).slice(2)}.tmp`);
  const discard = (): void => fs.rmSync(temporary, { force: true });
  const descriptor = fs.openSync(temporary, 'wx');
  try {
    try {
      const chunks = typeof content === 'string' || content instanceof Uint8Array ? [content] : content;
      for await (const chunk of chunks) fs.writeFileSync(descriptor, chunk);
      if (modifiedMs !== undefined) fs.futimesSync(descriptor, modifiedMs / 1000, modifiedMs / 1000);
    } finally {
      fs.closeSync(descriptor);
    }
  } catch (error) {
    discard();
    throw error;
  }
  return {
    commit() {
      try {
        fs.renameSync(temporary, path);
      } catch (error) {
        discard();
        throw error;
      }
    },
    discard,
  };
}

/** Replaces the file in one step, so that a kill or a full disk leaves the old content. */
export async function writeFile(path: string, content: FileContent, modifiedMs?: number): Promise<void> {
  (await stageFile(path, content, modifiedMs)).commit();
}

export function removeFile(path: string): void {
  fs.rmSync(path, { force: true });
}
