import { holdsBytes, statOnDisk } from '../../io/disk';
import { throughLink, writeFile } from '../../io/staging';

export const BACKUP_EXTENSION = '.bak';

/** Copies a file to the first free `<name>.<n>.bak`, unless one of those already holds the same bytes. Gives that path. */
export async function keepBackup(path: string, content: Uint8Array): Promise<string> {
  for (let number = 1; ; number++) {
    const backup = `${path}.${number}${BACKUP_EXTENSION}`;
    if (holdsBytes(backup, content)) return backup;
    if (statOnDisk(backup)) continue;
    await writeFile(backup, content, { modifiedMs: statOnDisk(path)?.modifiedMs, permissionsFrom: throughLink(path) });
    return backup;
  }
}
