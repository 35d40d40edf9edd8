import { type FileSystem, holdsBytes, throughLink, writeFile } from '../../io/fileSystem';

/** Copies a file to the first free `<name>.<n>.bak`, unless one of those already holds the same bytes. Gives that path. */
export async function keepBackup(files: FileSystem, path: string, content: Uint8Array): Promise<string> {
  for (let number = 1; ; number++) {
    const backup = `${path}.${number}.bak`;
    if (await holdsBytes(files, backup, content)) return backup;
    if (await files.stat(backup)) continue;
    const modifiedMs = (await files.stat(path))?.modifiedMs;
    await writeFile(files, backup, content, { modifiedMs, permissionsFrom: await throughLink(files, path) });
    return backup;
  }
}
