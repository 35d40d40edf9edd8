// Writing to the disk, for disk.ts: a file is written whole under a temporary name, and then renamed.
import fs from 'node:fs';
import { setImmediate, setTimeout } from 'node:timers/promises';
import { AssetError, toDiagnostic } from '../asset/diagnostics';
import type { FileAttributes, FileContent, StagedFile } from './fileSystem';
import { childOf, folderOf, nameOf } from './paths';

const PERMISSION_BITS = 0o777;
const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const SIGNAL_CHECK_MS = 50;

/** Windows refuses to replace an open file, and virus scanners and indexers open each new one for a moment. */
const HELD_OPEN_CODES = process.platform === 'win32' ? ['EPERM', 'EACCES', 'EBUSY'] : [];
const RETRY_DELAYS_MS = [10, 20, 50, 100, 200, 400, 600, 600];

const temporaries = new Set<string>();
let onStaging: (() => void) | undefined;

const codeOf = (error: unknown): string => (error as NodeJS.ErrnoException).code ?? '';
const stagedPrefix = (destinationName: string): string => `.${destinationName.slice(0, 64)}.`;

/** Whether `name` is one that `stageFile` gives to a file on its way to `destinationName`. */
export function isStagedName(name: string, destinationName: string): boolean {
  const prefix = stagedPrefix(destinationName);
  return name.startsWith(prefix) && /^[a-z\d]+\.tmp$/.test(name.slice(prefix.length));
}

function discard(temporary: string): void {
  if (temporaries.delete(temporary)) fs.rmSync(temporary, { force: true });
}

/** For a command. It listens only from the first write on, because a listener cannot interrupt a long calculation. */
export function discardStagedFilesOnSignal(): void {
  const end = (signal: NodeJS.Signals): void => {
    temporaries.forEach(discard);
    process.kill(process.pid, signal);
  };
  onStaging = () => {
    onStaging = undefined;
    for (const signal of ENDING_SIGNALS) process.once(signal, end);
  };
}

/** The system's errors name the temporary file or none, and would be taken for faults of what is being read. */
function writing<Result>(file: string, write: () => Result): Result {
  try {
    return write();
  } catch (error) {
    throw Object.assign(new AssetError(`It cannot be written. ${toDiagnostic(error).message}`, { file }), {
      code: codeOf(error),
    });
  }
}

/** Node's recursive mkdir reports a read-only disk as a missing file. */
function withFolderOf<Result>(path: string, create: () => Result): Result {
  const folder = folderOf(path);
  try {
    return create();
  } catch (error) {
    if (codeOf(error) !== 'ENOENT' || folder === path) throw error;
  }
  try {
    withFolderOf(folder, () => fs.mkdirSync(folder));
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error;
  }
  return create();
}

/** Only what differs is set: drives without permissions refuse these calls. */
function copyAccess(descriptor: number, { uid, gid, mode }: fs.Stats): void {
  const own = fs.fstatSync(descriptor);
  try {
    // Only root may give a file away, but anyone may keep it in a group of theirs.
    if (own.uid !== uid || own.gid !== gid) fs.fchownSync(descriptor, own.uid === 0 ? uid : own.uid, gid);
  } catch (error) {
    if (!['EPERM', 'EINVAL'].includes(codeOf(error))) throw error;
  }
  if ((own.mode ^ mode) & PERMISSION_BITS) fs.fchmodSync(descriptor, mode & PERMISSION_BITS);
}

/** Runs a rename or a removal of `file`. */
export async function onceReleased(file: string, change: () => void): Promise<void> {
  const isDone = (): boolean => {
    try {
      change();
      return true;
    } catch (error) {
      if (HELD_OPEN_CODES.includes(codeOf(error))) return false;
      throw error;
    }
  };
  for (const delay of RETRY_DELAYS_MS) {
    if (writing(file, isDone)) return;
    await setTimeout(delay);
  }
  throw new AssetError(
    'It cannot be replaced: another program has it open, or it is read-only. Close that program and try again.',
    { file },
  );
}

export async function stageFile(
  path: string,
  content: FileContent,
  { modifiedMs, permissionsFrom = path }: FileAttributes = {},
): Promise<StagedFile> {
  onStaging?.();
  const temporary = childOf(folderOf(path), `${stagedPrefix(nameOf(path))}${Math.random().toString(36).slice(2)}.tmp`);
  const old = writing(path, () => fs.lstatSync(permissionsFrom, { throwIfNoEntry: false }));
  const model = old?.isFile() ? old : undefined;
  const create = (): number => fs.openSync(temporary, 'wx', model && model.mode & PERMISSION_BITS);
  const descriptor = writing(path, () => withFolderOf(temporary, create));
  temporaries.add(temporary);
  try {
    try {
      if (model) writing(path, () => copyAccess(descriptor, model));
      let checkedAt = performance.now();
      for await (const chunk of typeof content === 'string' || content instanceof Uint8Array ? [content] : content) {
        writing(path, () => fs.writeFileSync(descriptor, chunk));
        if (performance.now() - checkedAt > SIGNAL_CHECK_MS) checkedAt = await setImmediate(performance.now());
      }
      if (modifiedMs !== undefined)
        writing(path, () => fs.futimesSync(descriptor, modifiedMs / 1000, modifiedMs / 1000));
    } finally {
      writing(path, () => fs.closeSync(descriptor));
    }
  } catch (error) {
    discard(temporary);
    throw error;
  }
  return {
    async commit() {
      try {
        await onceReleased(path, () => fs.renameSync(temporary, path));
        temporaries.delete(temporary);
      } finally {
        discard(temporary);
      }
    },
    discard: () => discard(temporary),
  };
}
