import { readOnDisk, statOnDisk, writeFile } from '../io/disk';

export const BACKUP_EXTENSION = '.bak';

/** Copies a file to the first free `<name>.<n>.bak`, unless one of those already holds the same bytes. Gives that path. */
export async function keepBackup(path: string, content: Uint8Array): Promise<string> {
  for (let number = 1; ; number++) {
    const backup = `${path}.${number}${BACKUP_EXTENSION}`;
    const taken = statOnDisk(backup);
    if (!taken) {
      await writeFile(backup, content, statOnDisk(path)?.modifiedMs);
      return backup;
    }
    if (taken.type === 'file' && taken.size === content.length && Buffer.compare(readOnDisk(backup), content) === 0)
      return backup;
  }
}
