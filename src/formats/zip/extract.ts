import { basename, dirname, join } from 'pathe';
import { countOf } from '../../asset/description';
import { AssetError, type Diagnostic, toDiagnostic } from '../../asset/diagnostics';
import { disk, diskNow } from '../../io/disk';
import { writeFile } from '../../io/fileSystem';
import { isInside } from '../../io/references';
import { paceOf, type Task } from '../../io/task';
import { isSafeMemberName } from './archiveNames';
import type { Selection } from './selection';
import type { ZipMember } from './zipDirectory';
import { memberChunks } from './zipMember';

const MAX_LISTED_FAILURES = 20;

export interface Extraction {
  written: number;
  /** The names of the members whose files were already there, and were left as they were. */
  kept: string[];
  diagnostics: Diagnostic[];
}

/** The folder that members go into, and what was in it before. */
class Target {
  /** For each folder that exists, the names of its links. Null where it does not exist. */
  private readonly folders = new Map<string, Set<string> | null>();

  constructor(readonly root: string) {
    const type = diskNow.stat(root)?.type;
    if (type && type !== 'directory') throw new AssetError('This is a file. Name a folder instead.', { file: root });
  }

  /** Whether something is at the member's place. Throws where the place is not the target's to write. */
  holds(name: string): boolean {
    if (!isSafeMemberName(name))
      throw new AssetError(`${name} is left out: its name leads out of the target folder, or is no valid path.`);
    const path = join(this.root, name);
    const links = this.linksIn(dirname(path), name);
    const type = diskNow.stat(path)?.type;
    if (type === 'directory') throw new AssetError(`${name} is left out: a folder has that name.`);
    return type !== undefined || (links?.has(basename(path)) ?? false);
  }

  private linksIn(folder: string, name: string): Set<string> | null {
    const known = this.folders.get(folder);
    if (known !== undefined) return known;
    const isRoot = folder === this.root;
    const isLink = !isRoot && this.linksIn(dirname(folder), name)?.has(basename(folder));
    const type = diskNow.stat(folder)?.type;
    if (type && type !== 'directory') throw new AssetError(`${name} is left out: ${folder} is a file, not a folder.`);
    if (type ? !isInside(diskNow.realPath(this.root), diskNow.realPath(folder)) : isLink)
      throw new AssetError(`${name} is left out: ${folder} is a link that leads out of the target folder.`);
    const links = type ? new Set(diskNow.list(folder).flatMap((entry) => (entry.isLink ? [entry.name] : []))) : null;
    // A folder that is missing now is made by the first member in it, and is then looked at again.
    if (links) this.folders.set(folder, links);
    return links;
  }
}

/** The members that `extractMembers` would not write without `force`. */
export function existingMembers({ members }: Selection, folder: string): string[] {
  const target = new Target(folder);
  const isThere = (name: string): boolean => {
    try {
      return target.holds(name);
    } catch {
      return false; // The extraction names the cause.
    }
  };
  return diskNow.stat(folder) ? members.map(({ name }) => name).filter(isThere) : [];
}

/** Writes members under their full names, with their times. One that fails leaves no file, and the rest go on. */
export async function extractMembers(
  { archive, members }: Selection,
  folder: string,
  { force, task }: { force?: boolean; task: Task },
): Promise<Extraction> {
  const target = new Target(folder);
  const { fault } = archive.directory;
  const result: Extraction = { written: 0, kept: [], diagnostics: fault ? [fault] : [] };
  let failures = 0;
  const newerTwinOf = ({ name }: ZipMember): string | undefined => {
    const newest = archive.newestAlike(name)?.name;
    return newest === name ? undefined : newest;
  };
  // Older twins go last, when the disk shows whether their place is the newer one's.
  const ordered = [...members.filter((member) => !newerTwinOf(member)), ...members.filter(newerTwinOf)];
  const displaced: string[] = [];
  await archive.withBytes(async (bytes) => {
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
        const isTaken = target.holds(name);
        const twin = newerTwinOf(member);
        if (isTaken && twin && (await disk.isSameFile(join(folder, name), join(folder, twin)))) {
          displaced.push(`${name} is left out: ${twin} is newer, and the folder ignores letter case.`);
          continue;
        }
        if (isTaken && !force) {
          result.kept.push(name);
          continue;
        }
        await writeFile(disk, join(folder, name), memberChunks(bytes, member), { modifiedMs: member.modifiedMs });
        result.written++;
      } catch (error) {
        const { code } = error as NodeJS.ErrnoException;
        if (code === 'ENOSPC' || code === 'EROFS') throw error;
        const { message } = toDiagnostic(error);
        if (++failures > MAX_LISTED_FAILURES) continue;
        result.diagnostics.push({ severity: 'error', message: code ? `${name} was not written. ${message}` : message });
      }
    }
  });
  if (displaced.length > 0) {
    const total = displaced.length > 1 ? ` ${countOf(displaced.length, 'member')} in all gave way like this.` : '';
    result.diagnostics.push({ severity: 'warning', message: displaced[0] + total });
  }
  if (failures > MAX_LISTED_FAILURES)
    result.diagnostics.push({ severity: 'error', message: `${countOf(failures, 'member')} in all failed.` });
  return result;
}
