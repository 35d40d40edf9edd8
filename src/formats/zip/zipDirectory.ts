// The central directory of a ZIP file. It is walked to its last byte rather than by its member count, which wraps at
// 65,536 in the game's data.pak. The libraries that cope with that need seconds for it.
import { isUtf8 } from 'node:buffer';
import { crc32 } from 'node:zlib';
import type { ArchiveMember } from '../../asset/archive';
import { countOf, formatBytes, formatCount } from '../../asset/description';
import { AssetError, type Diagnostic } from '../../asset/diagnostics';
import { type ByteSource, dataView, readRange } from '../../io/byteSource';
import { decodeName, DEFAULT_CODE_PAGE, type StoredName } from './storedNames';

/** Room for about two million members. */
const MAX_DIRECTORY_BYTES = 256_000_000;

export const SIGNATURES = { entry: 0x02014b50, end: 0x06054b50, end64: 0x06064b50, end64Locator: 0x07064b50 };
const EXTRA_FIELDS = { zip64: 0x0001, unixTime: 0x5455, unicodeName: 0x7075 };
export const ENTRY_BYTES = 46;
export const END_BYTES = 22;
const END64_BYTES = 56;
const LOCATOR_BYTES = 20;
const MAX_COMMENT_BYTES = 0xffff;
const IN_ZIP64_FIELD = 0xffffffff;
export const FLAGS = { encrypted: 0x1, utf8: 0x800 };
const MADE_ON_UNIX = 3;

export interface ZipMember extends ArchiveMember {
  method: number;
  crc: number;
  headerOffset: number;
  /** Where it is not ASCII. */
  storedName?: StoredName;
}

export interface ZipDirectory {
  /** Files only. */
  members: ZipMember[];
  /** The folders that have entries of their own, without their last slash. */
  folderNames: string[];
  offset: number;
  size: number;
  /** Set when the directory is damaged. The members before the fault are still listed. */
  fault?: Diagnostic;
  /** Set when names were read in a code page that nobody chose. */
  doubt?: Diagnostic;
}

interface DirectoryPlace {
  offset: number;
  size: number;
  count: number;
  /** Bytes that stand in front of the archive, which its own offsets do not count. */
  shift: number;
}

const uint64 = (view: DataView, at: number): number => Number(view.getBigUint64(at, true));

async function findDirectory(source: ByteSource): Promise<DirectoryPlace> {
  const tailOffset = Math.max(0, source.size - (MAX_COMMENT_BYTES + END_BYTES + LOCATOR_BYTES));
  const tail = dataView(await readRange(source, tailOffset, source.size));
  let at = tail.byteLength - END_BYTES;
  const isEnd = (): boolean =>
    tail.getUint32(at, true) === SIGNATURES.end && at + END_BYTES + tail.getUint16(at + 20, true) <= tail.byteLength;
  while (at >= 0 && !isEnd()) at--;
  if (at < 0)
    throw new AssetError(
      'The list of members that ends a ZIP archive is missing: the file was cut short, is still being written, or is not a ZIP archive.',
      { offset: source.size },
    );

  let end = tailOffset + at;
  let count = tail.getUint16(at + 10, true);
  let size = tail.getUint32(at + 12, true);
  let statedOffset = tail.getUint32(at + 16, true);
  let disk = tail.getUint16(at + 4, true);
  if (at >= LOCATOR_BYTES && tail.getUint32(at - LOCATOR_BYTES, true) === SIGNATURES.end64Locator) {
    end = Math.min(uint64(tail, at - LOCATOR_BYTES + 8), source.size);
    const record = dataView(await readRange(source, end, END64_BYTES));
    if (record.byteLength < END64_BYTES || record.getUint32(0, true) !== SIGNATURES.end64)
      throw new AssetError('The archive is damaged: its ZIP64 end record is not where it should be.', { offset: end });
    disk = record.getUint32(16, true);
    [count, size, statedOffset] = [32, 40, 48].map((field) => uint64(record, field));
  }
  if (disk !== 0) throw new AssetError('This is one part of a split archive. Join the parts with a ZIP tool first.');
  if (statedOffset + size > end)
    throw new AssetError('The archive is damaged: its list of members lies outside the file.', { offset: end });
  if (size > MAX_DIRECTORY_BYTES)
    throw new AssetError(
      `The list of members takes ${formatBytes(size)}, above the limit of ${formatBytes(MAX_DIRECTORY_BYTES)}.`,
    );
  return { offset: end - size, size, count, shift: end - size - statedOffset };
}

/** MS-DOS stamps are in local time. Making a Date is slow, so each hour's is made once. */
function dosClock(): (stamp: number) => number {
  const hours = new Map<number, number>();
  return (stamp) => {
    const hour = stamp >>> 11;
    let start = hours.get(hour);
    if (start === undefined) {
      start = new Date(1980 + (hour >> 14), ((hour >> 10) & 15) - 1, (hour >> 5) & 31, hour & 31).getTime();
      hours.set(hour, start);
    }
    return start + ((stamp >> 5) & 63) * 60_000 + (stamp & 31) * 2000;
  };
}

/** Gives whether one of them holds the name in Unicode. */
function applyExtraFields(member: ZipMember, bytes: Buffer, view: DataView, start: number, end: number): boolean {
  let hasName = false;
  for (let at = start; at + 4 <= end;) {
    const id = view.getUint16(at, true);
    const next = Math.min(end, at + 4 + view.getUint16(at + 2, true));
    at += 4;
    if (id === EXTRA_FIELDS.zip64) {
      for (const key of ['size', 'packedSize', 'headerOffset'] as const) {
        if (member[key] !== IN_ZIP64_FIELD || at + 8 > next) continue;
        member[key] = uint64(view, at);
        at += 8;
      }
    } else if (id === EXTRA_FIELDS.unixTime && at + 5 <= next && bytes[at] & 1) {
      member.modifiedMs = view.getUint32(at + 1, true) * 1000;
    } else if (id === EXTRA_FIELDS.unicodeName && at + 5 < next && isUtf8(bytes.subarray(at + 5, next))) {
      // A tool that renames a member may leave this field as it was. Its checksum of the stored name then tells.
      hasName = crc32(Buffer.from(member.storedName?.bytes ?? member.name, 'latin1')) === view.getUint32(at + 1, true);
      if (hasName) member.name = bytes.toString('utf8', at + 5, next);
    }
    at = next;
  }
  return hasName;
}

function parseDirectory(bytes: Buffer, place: DirectoryPlace, codePage?: string): ZipDirectory {
  const { offset, size, count, shift } = place;
  const directory: ZipDirectory = { members: [], folderNames: [], offset, size };
  const view = dataView(bytes);
  const timeOf = dosClock();
  // Nearly all names are ASCII, and slices of one string cost far less than a decode each.
  const text = bytes.toString('latin1');
  const unmarked: ZipMember[] = [];
  let at = 0;
  while (at + ENTRY_BYTES <= bytes.length && view.getUint32(at, true) === SIGNATURES.entry) {
    const nameEnd = at + ENTRY_BYTES + view.getUint16(at + 28, true);
    const extraEnd = nameEnd + view.getUint16(at + 30, true);
    if (extraEnd > bytes.length) break;
    const flags = view.getUint16(at + 8, true);
    const member: ZipMember = {
      name: text.slice(at + ENTRY_BYTES, nameEnd),
      size: view.getUint32(at + 24, true),
      packedSize: view.getUint32(at + 20, true),
      modifiedMs: timeOf(view.getUint32(at + 12, true)),
      isEncrypted: (flags & FLAGS.encrypted) !== 0,
      method: view.getUint16(at + 10, true),
      crc: view.getInt32(at + 16, true),
      headerOffset: view.getUint32(at + 42, true),
    };
    const isPlain = !/[\x80-\xff\\]|^[./]/.test(member.name);
    let isUnicode = true;
    if (!isPlain && /[\x80-\xff]/.test(member.name)) {
      const name = bytes.subarray(at + ENTRY_BYTES, nameEnd);
      // An unmarked name is in its maker's MS-DOS code page, but Unix tools store a name's bytes as they are.
      // Reading other bytes as UTF-8 would give many members one name.
      isUnicode = ((flags & FLAGS.utf8) !== 0 || bytes[at + 5] === MADE_ON_UNIX) && isUtf8(name);
      member.storedName = { bytes: member.name, isMarked: isUnicode };
      member.name = isUnicode ? name.toString('utf8') : decodeName(name, codePage);
    }
    const decoded = member.name;
    if (extraEnd > nameEnd && applyExtraFields(member, bytes, view, nameEnd, extraEnd)) isUnicode = true;
    if (!isUnicode) unmarked.push(member);
    if (!isPlain || member.name !== decoded) member.name = member.name.replaceAll('\\', '/').replace(/^(\.?\/)+/, '');
    member.headerOffset += shift;
    if (member.name === '' ? member.size === 0 : member.name.endsWith('/'))
      directory.folderNames.push(member.name.slice(0, -1));
    else directory.members.push(member);
    at = extraEnd + view.getUint16(at + 32, true);
  }
  const found = directory.members.length + directory.folderNames.length;
  if (at < bytes.length && found % 0x10000 !== count % 0x10000) {
    const message = `The archive’s list of members is damaged after entry ${formatCount(found)}, so the rest cannot be read.`;
    directory.fault = { severity: 'error', message, offset: offset + at };
  }
  if (unmarked.length > 0 && codePage === undefined) {
    const names = `${countOf(unmarked.length, 'name is', 'names are')} not marked as Unicode, such as ${unmarked[0].name}`;
    const message = `${names}. Code page ${DEFAULT_CODE_PAGE} is assumed: name another, such as 437, gbk or utf-8, with --code-page or the setting helio.archives.codePage.`;
    directory.doubt = { severity: 'warning', message };
  }
  return directory;
}

export async function readZipDirectory(source: ByteSource, codePage?: string): Promise<ZipDirectory> {
  const place = await findDirectory(source);
  const bytes = await readRange(source, place.offset, place.size);
  return parseDirectory(Buffer.from(bytes.buffer, 0, bytes.length), place, codePage);
}
