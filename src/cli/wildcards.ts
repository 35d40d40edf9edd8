// Windows shells pass `*.dds` on as it is, and no shell can look inside an archive.
import picomatch from 'picomatch';
import type { FileSystem } from '../io/fileSystem';
import { resolve } from '../io/paths';

async function matchesOf(files: FileSystem, pattern: string): Promise<string[]> {
  const [, folder = '', step, rest] = /^([^*?]*[\\/])?([^\\/]*[*?][^\\/]*)(.*)$/.exec(pattern) ?? [];
  if (step === undefined) return (await files.stat(resolve(pattern))) ? [pattern] : [];
  // Brackets are common in file names, and mean nothing to a Windows shell.
  const isMatch = picomatch(step.replace(/[^\w*?]/g, '\\$&'), { nocase: true });
  const names = (await files.list(resolve(folder))).map(({ name }) => name).filter((name) => isMatch(name));
  return (await Promise.all(names.sort().map((name) => matchesOf(files, folder + name + rest)))).flat();
}

/** A path that exists or matches nothing stays as it is. */
export async function expandWildcards(files: FileSystem, paths: readonly string[]): Promise<string[]> {
  const expand = async (path: string): Promise<string[]> => {
    if (!/[*?]/.test(path) || (await files.stat(resolve(path)).catch(() => undefined))) return [path];
    const matches = await matchesOf(files, path);
    return matches.length > 0 ? matches : [path];
  };
  return (await Promise.all(paths.map(expand))).flat();
}
