// Writing to the disk, for disk.ts: a file is written whole under a temporary name, and then renamed.
import fs from 'node:fs';
import { basename, dirname, join } from 'pathe';
import type { FileAttributes, FileContent, StagedFile } from './fileSystem';

const PERMISSION_BITS = 0o777;

const stagedPrefix = (destinationName: string): string => `.${destinationName.slice(0, 64)}.`;

/** Whether `name` is one that `stageFile` gives to a file on its way to `destinationName`. */
export function isStagedName(name: string, destinationName: string): boolean {
  const prefix = stagedPrefix(destinationName);
  return name.startsWith(prefix) && /^[a-z\d]+\.tmp$/.test(name.slice(prefix.length));
}

function regularFileAt(path: string): fs.Stats | undefined {
  const stat = fs.lstatSync(path, { throwIfNoEntry: false });
  return stat?.isFile() ? stat : undefined;
}

/** Only what differs is set: drives without permissions refuse these calls. */
function copyAccess(descriptor: number, { uid, gid, mode }: fs.Stats): void {
  const own = fs.fstatSync(descriptor);
  try {
    // Only root may give a file away, but anyone may keep it in a group of theirs.
    if (own.uid !== uid || own.gid !== gid) fs.fchownSync(descriptor, own.uid === 0 ? uid : own.uid, gid);
  } catch (error) {
    if (!['EPERM', 'EINVAL'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
  }
  if ((own.mode ^ mode) & PERMISSION_BITS) fs.fchmodSync(descriptor, mode & PERMISSION_BITS);
}

export async function stageFile(
  path: string,
  content: FileContent,
  { modifiedMs, permissionsFrom = path }: FileAttributes = {},
): Promise<StagedFile> {
  fs.mkdirSync(dirname(path), { recursive: true });
  const temporary = join(dirname(path), `${stagedPrefix(basename(path))}${Math.random().toString(36).slice(2)}.tmp`);
  const discard = (): void => fs.rmSync(temporary, { force: true });
  const model = regularFileAt(permissionsFrom);
  const descriptor = fs.openSync(temporary, 'wx', model && model.mode & PERMISSION_BITS);
  try {
    try {
      if (model) copyAccess(descriptor, model);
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
    async commit() {
      try {
        await Promise.resolve();
        fs.renameSync(temporary, path);
      } catch (error) {
        discard();
        throw error;
      }
    },
    discard,
  };
}
