// How far a file's references may be followed by a command that copies what they lead to, or writes beside it.
import type { FileSystem } from './fileSystem';
import { childOf, folderOf, upwardsFrom } from './paths';

/** What a project's top folder holds. */
export const PROJECT_MARKS = ['helio.json', '.git'];

/** The nearest folder above the file that is a project's top, else the parent of the file's folder. */
export function projectOf(path: string, isTop: (folder: string) => boolean): string {
  return [...upwardsFrom(folderOf(path))].find(isTop) ?? folderOf(folderOf(path));
}

export async function findProjectOf(
  files: FileSystem,
  path: string,
  workspaceFolders: readonly string[] = [],
): Promise<string> {
  const tops = new Set(workspaceFolders);
  for (const folder of upwardsFrom(folderOf(path)))
    for (const mark of PROJECT_MARKS)
      if (await files.stat(childOf(folder, mark)).catch(() => undefined)) tops.add(folder);
  return projectOf(path, (folder) => tops.has(folder));
}

export function outsideProjectMessage(name: string, project: string): string {
  return `${name} is left out, as it lies outside the project (${project}). Move it in, or put a helio.json in a folder above both.`;
}
