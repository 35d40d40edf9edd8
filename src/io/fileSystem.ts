import { type ByteSource, readAll } from './byteSource';

/** `other` is a device, pipe or socket, which is never opened. */
export type EntryType = 'file' | 'directory' | 'other';

export interface FileStat {
  type: EntryType;
  size: number;
  modifiedMs: number;
  /** Of any change, where the system tells it. No program can set it back. */
  changedMs?: number;
}

export interface DirectoryEntry {
  name: string;
  /** For a link, the type of what it leads to. */
  type: EntryType;
  isLink?: boolean;
}

export type FileContent = Uint8Array | string | Iterable<Uint8Array | string> | AsyncIterable<Uint8Array | string>;

export interface FileAttributes {
  modifiedMs?: number;
  /** The file whose owner and permissions the new one takes. Default: the one that it replaces. */
  permissionsFrom?: string;
}

/** A whole file under a hidden temporary name beside its destination. */
export interface StagedFile {
  commit(): Promise<void>;
  discard(): void;
}

/** Paths are absolute and use forward slashes on every platform, as `pathe` writes them. */
export interface FileSystem {
  /** Undefined where there is nothing. */
  stat(path: string): Promise<FileStat | undefined>;
  /** Empty where there is no such folder. */
  list(path: string): Promise<DirectoryEntry[]>;
  open(path: string): Promise<ByteSource>;
  /** The path with its links followed. */
  realPath(path: string): Promise<string>;
  /** Whether both paths lead to one file that exists, be it through a link or in another letter case. */
  isSameFile(path: string, other: string): Promise<boolean>;
  /**
   * Lets several files be written in full before any of them replaces its predecessor, and makes missing folders. A
   * link at `path` is replaced rather than followed, so one in a stranger's folder cannot send a write elsewhere.
   */
  stage(path: string, content: FileContent, attributes?: FileAttributes): Promise<StagedFile>;
  /** Of a file, which need not exist. */
  remove(path: string): Promise<void>;
}

export async function withSource<T>(
  files: FileSystem,
  path: string,
  use: (source: ByteSource) => Promise<T>,
): Promise<T> {
  const source = await files.open(path);
  try {
    return await use(source);
  } finally {
    await source.close();
  }
}

export function readFile(files: FileSystem, path: string): Promise<Uint8Array<ArrayBuffer>> {
  return withSource(files, path, readAll);
}

/** Replaces the file in one step, so that a kill or a full disk leaves the old content. */
export async function writeFile(
  files: FileSystem,
  path: string,
  content: FileContent,
  attributes?: FileAttributes,
): Promise<void> {
  await (await files.stage(path, content, attributes)).commit();
}

/** For an output that the user named: the file that it leads to, so that a link there stays a link. */
export async function throughLink(files: FileSystem, path: string): Promise<string> {
  return (await files.stat(path))?.type === 'file' ? files.realPath(path) : path;
}

/** Whether a regular file with exactly these bytes is there. */
export async function holdsBytes(files: FileSystem, path: string, bytes: Uint8Array): Promise<boolean> {
  const stat = await files.stat(path);
  return (
    stat?.type === 'file' && stat.size === bytes.length && Buffer.compare(await readFile(files, path), bytes) === 0
  );
}

/** All are written in full before the first replaces its predecessor, so a full disk changes none. */
export async function writeTogether(
  files: FileSystem,
  outputs: readonly { path: string; bytes: FileContent }[],
): Promise<void> {
  const staged: StagedFile[] = [];
  try {
    for (const { path, bytes } of outputs) staged.push(await files.stage(path, bytes));
    for (const file of staged) await file.commit();
  } finally {
    for (const file of staged) file.discard();
  }
}
