import { Uint8ArrayReader, Uint8ArrayWriter, ZipWriter } from '@zip.js/zip.js/lib/zip-core-custom.js';
import { hasArchiveName } from '../../formats/zip/archiveNames';
import { AssetError, type Diagnostic } from '../../asset/diagnostics';
import type { OpenContext } from '../../asset/format';
import { readFile, throughLink, writeFile } from '../../io/fileSystem';
import { checkpoint } from '../../io/task';
import { keepBackup } from '../mod/backup';
import { type Member, planMembers } from './mapMembers';
import type { MapMode } from './modes';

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

export async function packMap(
  { folder, output, mode }: PackRequest,
  { files, task }: OpenContext,
): Promise<PackResult> {
  if (!hasArchiveName(output)) throw new AssetError('A map archive’s name ends in .h5m.', { file: output });
  const { members, mapFolders, diagnostics } = await planMembers(files, folder, output, mode);
  if (members.length > MAX_MEMBERS || members.reduce((sum, { size }) => sum + size, 0) > MAX_PACKED_BYTES) {
    throw new AssetError('The folder is too large for a map archive, which holds 65,535 files and 2 GiB at most.', {
      file: folder,
    });
  }

  const zip = new ZipWriter(new Uint8ArrayWriter(), PLAIN_ZIP);
  for (let first = 0; first < members.length; first += MEMBERS_AT_ONCE) {
    await checkpoint(task, first / members.length, members[first].name);
    const batch = members.slice(first, first + MEMBERS_AT_ONCE);
    const contents = await Promise.all(batch.map(({ path }) => readFile(files, path)));
    const add = ({ name, modifiedMs }: Member, index: number): Promise<unknown> =>
      zip.add(name, new Uint8ArrayReader(contents[index]), { lastModDate: new Date(modifiedMs) });
    await Promise.all(batch.map(add));
  }
  const archive = await zip.close();

  // The game's editor saves into the archive itself, so the one being replaced may hold work found nowhere else.
  const previous = (await files.stat(output)) && (await readFile(files, output));
  const backup =
    previous && Buffer.compare(previous, archive) !== 0 ? await keepBackup(files, output, previous) : undefined;
  await writeFile(files, await throughLink(files, output), archive);
  return { mapFolders, memberCount: members.length, bytes: archive.length, backup, diagnostics };
}
