import { basename, dirname, join } from 'pathe';
import { countOf } from '../../asset/description';
import { AssetError, type Diagnostic, toDiagnostic } from '../../asset/diagnostics';
import { type FileSystem, writeFile } from '../../io/fileSystem';
import { isInside } from '../../io/paths';
import { paceOf, type Task } from '../../io/task';
import type { Selection } from './archiveIndex';
import { isSafeMemberName, isWindowsName } from './archiveNames';
import { encodeName, leftoverKind, NOTED_NAMES, noteNames, type StoredName } from './storedNames';
import type { ZipMember } from './zipDirectory';
import { memberChunks } from './zipMember';

const MAX_LISTED_FAILURES = 20;

export interface Extraction {
  written: number;
  /** The names of the members whose files were already there, and were left as they were. */
  kept: string[];
  diagnostics: Diagnostic[];
}

interface ExtractOptions {
  files: FileSystem;
  task: Task;
  force?: boolean;
  /** Whether packing would move this member unless its name is noted. */
  isPinned?(name: string): boolean;
}

/** Gives a test of whether something is at a member's place, which throws where that is not the folder's to write. */
async function placesIn(files: FileSystem, root: string): Promise<(name: string) => Promise<boolean>> {
  if (((await files.stat(root))?.type ?? 'directory') !== 'directory')
    throw new AssetError('This is a file. Name a folder instead.', { file: root });
  const linksByFolder = new Map<string, Set<string>>();
  const linksIn = async (folder: string, name: string): Promise<Set<string> | undefined> => {
    if (linksByFolder.has(folder)) return linksByFolder.get(folder);
    const isLink = folder !== root && (await linksIn(dirname(folder), name))?.has(basename(folder));
    const type = (await files.stat(folder))?.type;
    if (type && type !== 'directory') throw new AssetError(`${name} is left out: ${folder} is a file, not a folder.`);
    if (type ? !isInside(await files.realPath(root), await files.realPath(folder)) : isLink)
      throw new AssetError(`${name} is left out: ${folder} is a link that leads out of the target folder.`);
    // A folder that is missing now is made by the first member in it, and is then looked at again.
    if (type)
      linksByFolder.set(
        folder,
        new Set((await files.list(folder)).flatMap((entry) => (entry.isLink ? entry.name : []))),
      );
    return linksByFolder.get(folder);
  };
  return async (name) => {
    if (!isSafeMemberName(name))
      throw new AssetError(`${name} is left out: its name leads out of the target folder, or is no valid path.`);
    if (process.platform === 'win32' && !isWindowsName(name))
      throw new AssetError(
        `${name} is left out: Windows allows no such name. Open the member in the archive to read it.`,
      );
    const path = join(root, name);
    const links = await linksIn(dirname(path), name);
    const type = (await files.stat(path))?.type;
    if (type === 'directory') throw new AssetError(`${name} is left out: a folder has that name.`);
    return type !== undefined || (links?.has(basename(path)) ?? false);
  };
}

/** The members that `extractMembers` would not write without `force`. It names the cause for those that fail here. */
export async function existingMembers({ members }: Selection, folder: string, files: FileSystem): Promise<string[]> {
  const isTaken = await placesIn(files, folder);
  const names: string[] = [];
  if (await files.stat(folder))
    for (const { name } of members) if (await isTaken(name).catch(() => false)) names.push(name);
  return names;
}

/** Writes members under their full names, with their times. One that fails leaves no file, and the rest go on. */
export async function extractMembers(
  { archive, members }: Selection,
  folder: string,
  { files, force, task, isPinned }: ExtractOptions,
): Promise<Extraction> {
  const isTakenIn = await placesIn(files, folder);
  const { fault, doubt } = archive.directory;
  const result: Extraction = { written: 0, kept: [], diagnostics: [fault, doubt].flatMap((found) => found ?? []) };
  const noted = new Map<string, StoredName>();
  let failures = 0;
  const newerTwinOf = ({ name }: ZipMember): string | undefined => {
    const newest = archive.newestAlike(name)?.name;
    return newest === name ? undefined : newest;
  };
  // Older twins go last, when the disk shows whether their place is the newer one's.
  const ordered = [...members.filter((member) => !newerTwinOf(member)), ...members.filter(newerTwinOf)];
  const displaced: string[] = [];
  const writing = archive.withBytes(async (bytes) => {
    if (members.reduce((sum, { packedSize }) => sum + packedSize, 0) > bytes.size)
      throw new AssetError('The archive is damaged or is a ZIP bomb: its members claim more bytes than it has.');
    const pace = paceOf(task);
    for (const [index, member] of ordered.entries()) {
      const { name } = member;
      await pace(index / members.length, name);
      if ((archive.member(name) ?? member) !== member) {
        displaced.push(`${name} is in the archive more than once, and only the newest is written.`);
        continue;
      }
      try {
        const isTaken = await isTakenIn(name);
        const twin = newerTwinOf(member);
        if (isTaken && twin && (await files.isSameFile(join(folder, name), join(folder, twin)))) {
          displaced.push(`${name} is left out: ${twin} is newer, and the folder ignores letter case.`);
          continue;
        }
        const usual = encodeName(name);
        const { storedName = usual } = member;
        const isUsual = storedName.bytes === usual.bytes && storedName.isMarked === usual.isMarked;
        if (!isUsual || name.split('/').some(leftoverKind) || isPinned?.(name)) noted.set(name, storedName);
        if (isTaken && !force) {
          result.kept.push(name);
          continue;
        }
        await writeFile(files, join(folder, name), memberChunks(bytes, member), { modifiedMs: member.modifiedMs });
        result.written++;
      } catch (error) {
        const { code } = error as NodeJS.ErrnoException;
        if (code === 'ENOSPC' || code === 'EROFS') throw error;
        const cause = toDiagnostic(error);
        if (++failures > MAX_LISTED_FAILURES) continue;
        result.diagnostics.push(
          code || cause.file ? { severity: 'error', message: `${name}: ${cause.message}` } : cause,
        );
      }
    }
  });
  // Also after a cancellation, for the files that are there by then.
  await writing.finally(() =>
    noted.size > 0 && !archive.member(NOTED_NAMES) ? noteNames(files, folder, noted) : undefined,
  );
  if (displaced.length > 0) {
    const total = displaced.length > 1 ? ` ${countOf(displaced.length, 'member')} in all gave way like this.` : '';
    result.diagnostics.push({ severity: 'warning', message: displaced[0] + total });
  }
  if (failures > MAX_LISTED_FAILURES)
    result.diagnostics.push({ severity: 'error', message: `${countOf(failures, 'member')} in all failed.` });
  return result;
}
