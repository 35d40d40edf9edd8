import { AssetError } from '../../asset/diagnostics';
import type { FileSystem } from '../../io/fileSystem';
import { type ArchiveIndex, openArchive } from './archiveIndex';
import { enclosingArchiveNames } from './archiveNames';
import type { ZipMember } from './zipDirectory';

export interface Selection {
  archive: ArchiveIndex;
  members: readonly ZipMember[];
}

/** The members at or below `path`, which is an archive, or a folder or a file in one. */
export async function selectMembers(files: FileSystem, path: string): Promise<Selection> {
  for (const candidate of enclosingArchiveNames(`${path}/`).reverse()) {
    if ((await files.stat(candidate))?.type !== 'file') continue;
    if (candidate === path) break;
    const archive = await openArchive(files, candidate);
    const name = path.slice(candidate.length + 1);
    if (!archive.stat(name)) throw new AssetError(`The archive holds nothing named ${name}.`, { file: candidate });
    const prefix = `${name.toLowerCase()}/`;
    const members = archive.directory.members.filter((member) => `${member.name.toLowerCase()}/`.startsWith(prefix));
    return { archive, members };
  }
  const archive = await openArchive(files, path);
  return { archive, members: archive.directory.members };
}
