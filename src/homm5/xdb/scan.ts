// Goes through every document of a folder or an archive, without holding up the thread's other jobs.
import { setImmediate } from 'node:timers/promises';
import type { ArchiveIndex } from '../../archive/archiveIndex';
import { isSafeMemberName } from '../../archive/archiveNames';
import type { ZipMember } from '../../archive/zipDirectory';
import { readMember, readMemberHead } from '../../archive/zipMember';
import type { ByteSource } from '../../io/byteSource';
import { type FileSystem, withSource } from '../../io/fileSystem';
import { decodeText } from '../../io/text';
import { memberPrefix, type Mount } from '../resolver/mounts';
import { readHeadText } from './documentHead';
import { ROOT_SEARCH_LENGTH, rootElementName } from './documentTypes';
import { MAX_XML_BYTES, readXmlText } from './xml';

/** Files and folders under one root. The whole game has about 100,000. */
export const MAX_SCANNED_ENTRIES = 1_000_000;

const SLICE_MS = 6;
const DOCUMENT_NAME = /\.xdb$/i;
/** Up to this size, one read of the whole costs less than a look at the head first. */
const SMALL_DOCUMENT_BYTES = 16_384;

export interface ScannedDocument {
  path: string;
  gamePath: string;
  /** Undefined where the file cannot be read, or where `isWanted` turns down its root element. */
  read(isWanted?: (type: string | undefined) => boolean): Promise<string | undefined>;
}

type Visit = (document: ScannedDocument) => Promise<void>;

function reader(size: number, head: () => Promise<string>, whole: () => Promise<string>): ScannedDocument['read'] {
  return async (isWanted = () => true) => {
    const isSmall = size <= SMALL_DOCUMENT_BYTES;
    const start = await (isSmall ? whole() : head());
    if (size > MAX_XML_BYTES || !isWanted(rootElementName(start.slice(0, ROOT_SEARCH_LENGTH)))) return undefined;
    return isSmall ? start : whole();
  };
}

async function scanArchive(archive: ArchiveIndex, prefix: string, visit: Visit): Promise<void> {
  const isWanted = ({ name }: ZipMember): boolean =>
    DOCUMENT_NAME.test(name) && name.slice(0, prefix.length).toLowerCase() === prefix && isSafeMemberName(name);
  const members = archive.directory.members.filter(isWanted).sort((a, b) => a.headerOffset - b.headerOffset);
  await archive.withBytes(async (bytes) => {
    for (const member of members) {
      const read = reader(
        member.size,
        () => readMemberHead(bytes, member, ROOT_SEARCH_LENGTH).then(decodeText),
        () => readMember(bytes, member).then(decodeText),
      );
      await visit({
        path: `${archive.path}/${member.name}`,
        gamePath: member.name.slice(prefix.length),
        read: (isWanted) => read(isWanted).catch(() => undefined),
      });
    }
  });
}

/** Links are not followed: they may lead in a circle, or out of where references may go. */
async function scanFolder(
  files: FileSystem,
  { root, isLoose }: Mount,
  visit: Visit,
  pause: () => unknown,
): Promise<void> {
  const folders = [''];
  let entryCount = 0;
  for (const folder of folders) {
    await pause();
    for (const { name, type, isLink } of await files
      .list(folder ? `${root}/${folder.slice(0, -1)}` : root)
      .catch(() => [])) {
      if (++entryCount > MAX_SCANNED_ENTRIES) return;
      if (isLink || name.startsWith('.') || name === 'node_modules') continue;
      if (type === 'directory' && !isLoose) folders.push(`${folder}${name}/`);
      if (type !== 'file' || !DOCUMENT_NAME.test(name)) continue;
      const path = `${root}/${folder}${name}`;
      const read: ScannedDocument['read'] = (isWanted) => {
        const use = (source: ByteSource): Promise<string | undefined> =>
          reader(
            source.size,
            () => readHeadText(source),
            () => readXmlText(source),
          )(isWanted);
        return withSource(files, path, use).catch(() => undefined);
      };
      await visit({ path, gamePath: folder + name, read });
    }
  }
}

export function scanDocuments(files: FileSystem, mount: Mount, visit: Visit): Promise<void> {
  let resumedAt = performance.now();
  const pause = (): Promise<unknown> | undefined =>
    performance.now() - resumedAt < SLICE_MS ? undefined : setImmediate().then(() => (resumedAt = performance.now()));
  const visitInSlices: Visit = (document) => pause()?.then(() => visit(document)) ?? visit(document);
  return mount.archive
    ? scanArchive(mount.archive, memberPrefix(mount).toLowerCase(), visitInSlices)
    : scanFolder(files, mount, visitInSlices, pause);
}
