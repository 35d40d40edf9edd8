import { disk, statOnDisk } from '../../io/disk';
import { holdsBytes, throughLink, writeFile } from '../../io/fileSystem';

export const BACKUP_EXTENSION = '.bak';

/** Copies a file to the first free `<name>.<n>.bak`, unless one of those already holds the same bytes. Gives that path. */
export async function keepBackup(path: string, content: Uint8Array): Promise<string> {
  for (let number = 1; ; number++) {
    const backup = `${path}.${number}${BACKUP_EXTENSION}`;
    if (await holdsBytes(disk, backup, content)) return backup;
    if (statOnDisk(backup)) continue;
    await writeFile(disk, backup, content, {
      modifiedMs: statOnDisk(path)?.modifiedMs,
      permissionsFrom: await throughLink(disk, path),
    });
    return backup;
  }
}
