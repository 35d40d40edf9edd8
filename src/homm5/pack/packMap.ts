import { Uint8ArrayReader, Uint8ArrayWriter, ZipWriter } from '@zip.js/zip.js/lib/zip-core-custom.js';
import { hasArchiveName } from '../../formats/zip/archiveNames';
import { AssetError, type Diagnostic } from '../../asset/diagnostics';
import { disk, readOnDisk, statOnDisk } from '../../io/disk';
import { throughLink, writeFile } from '../../io/fileSystem';
import { checkpoint, type Task } from '../../io/task';
import { keepBackup } from '../planes/backup';
import { planMembers } from './mapMembers';
import type { MapMode } from '../planes/names';

export interface PackRequest {
  folder: string;
  output: string;
  /** Where a map folder goes in the archive. By default its place does, else it is a single mission. */
  mode?: MapMode;
}

export interface PackResult {
  /** Such as `Maps/Multiplayer/Duel`. */
  mapFolders: string[];
  memberCount: number;
  bytes: number;
  backup?: string;
  diagnostics: Diagnostic[];
}

/** The plainest ZIP, for a reader from 2006: sizes in the local headers, no ZIP64 and no extra fields. */
const PLAIN_ZIP = {
  dataDescriptor: false,
  zip64: false,
  extendedTimestamp: false,
  msDosCompatible: true,
  useWebWorkers: false,
};
const MAX_MEMBERS = 65_535;
const MAX_PACKED_BYTES = 2 ** 31;

/** Enough to keep the thread pool behind the compressor busy. */
const MEMBERS_AT_ONCE = 16;

export async function packMap({ folder, output, mode }: PackRequest, task: Task): Promise<PackResult> {
  if (!hasArchiveName(output)) throw new AssetError('A map archive’s name ends in .h5m.', { file: output });
  const { members, mapFolders, diagnostics } = planMembers(folder, output, mode);
  if (members.length > MAX_MEMBERS || members.reduce((sum, { size }) => sum + size, 0) > MAX_PACKED_BYTES) {
    throw new AssetError('The folder is too large for a map archive, which holds 65,535 files and 2 GiB at most.', {
      file: folder,
    });
  }

  const zip = new ZipWriter(new Uint8ArrayWriter(), PLAIN_ZIP);
  for (let first = 0; first < members.length; first += MEMBERS_AT_ONCE) {
    await checkpoint(task, first / members.length, members[first].name);
    await Promise.all(
      members
        .slice(first, first + MEMBERS_AT_ONCE)
        .map(({ name, path, modifiedMs }) =>
          zip.add(name, new Uint8ArrayReader(readOnDisk(path)), { lastModDate: new Date(modifiedMs) }),
        ),
    );
  }
  const archive = await zip.close();

  // The game's editor saves into the archive itself, so the one being replaced may hold work found nowhere else.
  const previous = statOnDisk(output) && readOnDisk(output);
  const backup = previous && Buffer.compare(previous, archive) !== 0 ? await keepBackup(output, previous) : undefined;
  await writeFile(disk, await throughLink(disk, output), archive);
  return { mapFolders, memberCount: members.length, bytes: archive.length, backup, diagnostics };
}
