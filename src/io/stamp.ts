import type { FileStat, FileSystem } from './fileSystem';

export function statsOf(files: FileSystem, paths: readonly string[]): Promise<(FileStat | undefined)[]> {
  return Promise.all(paths.map((path) => files.stat(path).catch(() => undefined)));
}

/** Changes when any of the files is written, made or removed. */
export async function stampOf(files: FileSystem, paths: readonly string[]): Promise<string> {
  return JSON.stringify(await statsOf(files, paths));
}
