import { type ByteSource, readAll } from './byteSource';

/** `other` is a device, pipe or socket, which is never opened. */
export type EntryType = 'file' | 'directory' | 'other';

export interface FileStat {
  type: EntryType;
  size: number;
  modifiedMs: number;
}

export interface DirectoryEntry {
  name: string;
  /** For a link, the type of what it leads to. */
  type: EntryType;
  isLink?: boolean;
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
