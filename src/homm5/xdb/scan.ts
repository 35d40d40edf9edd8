// Goes through every document of a folder or an archive, without holding up the thread's other jobs.
import { isSafeMemberName } from '../../formats/zip/archiveNames';
import { readMemberBatch } from '../../formats/zip/zipBatch';
import type { ZipMember } from '../../formats/zip/zipDirectory';
import { readMember, readMemberHead } from '../../formats/zip/zipMember';
import { type ByteSource, readAll } from '../../io/byteSource';
import { type FileSystem, withSource } from '../../io/fileSystem';
import { isSkippedName } from '../../io/paths';
import { paceOf, UNWATCHED_TASK } from '../../io/task';
import { decodeText } from '../../io/text';
import { memberPrefix, type Mount } from '../resolver/mounts';
import type { GameFile } from '../resolver/resolver';
import { readHeadText } from './documentHead';
import { ROOT_SEARCH_LENGTH, rootElementName } from './documentTypes';
import { MAX_XML_BYTES } from './xml';
import { hasDocumentName } from './documentName';

/** Files and folders under one root. The whole game has about 100,000. */
const MAX_SCANNED_ENTRIES = 1_000_000;

const SLICE_MS = 6;
/** Up to this size, reading the whole costs less than a look at the head first. */
const SMALL_DOCUMENT_BYTES = 16_384;
const BATCH_MEMBERS = 256;

/** A document that cannot be read is passed over. */
export interface Scan {
  /** Asked of each file in a folder before it is read. */
  needsReading?(place: GameFile): Promise<boolean>;
  /** By root element. */
  wants?(type: string | undefined, gamePath: string): boolean;
  visit(place: GameFile, text: string): void;
  signal?: AbortSignal;
}

export async function scanDocuments(files: FileSystem, mount: Mount, scan: Scan): Promise<void> {
  const { root, archive, isLoose } = mount;
  const pace = paceOf({ ...UNWATCHED_TASK, signal: scan.signal ?? UNWATCHED_TASK.signal }, SLICE_MS);
  const isWanted = (text: string, gamePath: string): boolean =>
    scan.wants?.(rootElementName(text.slice(0, ROOT_SEARCH_LENGTH)), gamePath) ?? true;
  const offer = (gamePath: string, content: Uint8Array | undefined): void => {
    const text = content && decodeText(content);
    if (text && isWanted(text, gamePath)) scan.visit({ path: `${root}/${gamePath}`, gamePath }, text);
  };

  if (archive) {
    const prefix = memberPrefix(mount).toLowerCase();
    const isDocument = ({ name, size }: ZipMember): boolean =>
      hasDocumentName(name) &&
      size <= MAX_XML_BYTES &&
      name.slice(0, prefix.length).toLowerCase() === prefix &&
      isSafeMemberName(name);
    const isSmall = ({ size, packedSize }: ZipMember): boolean => Math.max(size, packedSize) <= SMALL_DOCUMENT_BYTES;
    const members = archive.directory.members.filter(isDocument).sort((a, b) => a.headerOffset - b.headerOffset);
    if (members.length === 0) return;
    return archive.withBytes(async (bytes) => {
      const small = members.filter(isSmall);
      for (let first = 0; first < small.length; first += BATCH_MEMBERS) {
        const contents = await readMemberBatch(bytes, small.slice(first, first + BATCH_MEMBERS));
        contents.forEach((content, index) => offer(small[first + index].name.slice(prefix.length), content));
        await pace(0);
      }
      const readIfWanted = async (member: ZipMember): Promise<Uint8Array | undefined> =>
        isWanted(decodeText(await readMemberHead(bytes, member, ROOT_SEARCH_LENGTH)), member.name.slice(prefix.length))
          ? readMember(bytes, member)
          : undefined;
      for (const member of members.filter((candidate) => !isSmall(candidate))) {
        offer(member.name.slice(prefix.length), await readIfWanted(member).catch(() => undefined));
        await pace(0);
      }
    });
  }

  const readIfWanted = async (source: ByteSource, gamePath: string): Promise<Uint8Array | undefined> =>
    source.size <= SMALL_DOCUMENT_BYTES ||
    (source.size <= MAX_XML_BYTES && isWanted(await readHeadText(source), gamePath))
      ? readAll(source)
      : undefined;
  const folders = [''];
  let entryCount = 0;
  for (const folder of folders) {
    await pace(0);
    for (const { name, type, isLink } of await files.list(`${root}/${folder}`.slice(0, -1)).catch(() => [])) {
      if (++entryCount > MAX_SCANNED_ENTRIES) return;
      // Links are not followed: they may lead in a circle, or out of where references may go.
      if (isLink || isSkippedName(name)) continue;
      if (type === 'directory' && !isLoose) folders.push(`${folder}${name}/`);
      if (type !== 'file' || !hasDocumentName(name)) continue;
      const place = { path: `${root}/${folder}${name}`, gamePath: folder + name };
      if ((await scan.needsReading?.(place)) ?? true)
        offer(
          place.gamePath,
          await withSource(files, place.path, (source) => readIfWanted(source, place.gamePath)).catch(() => undefined),
        );
      await pace(0);
    }
  }
}
