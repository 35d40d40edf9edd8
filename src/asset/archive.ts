import { countOf, type Description, formatBytes, formatCount } from './description';

export interface ArchiveMember {
  /** With forward slashes and no leading one. It may still hold `..`: see `isSafeMemberName`. */
  name: string;
  size: number;
  packedSize: number;
  modifiedMs: number;
  isEncrypted: boolean;
}

export interface Archive {
  kind: 'archive';
  /** The files, in the order of the archive's directory. */
  members: readonly ArchiveMember[];
  directoryCount: number;
  /** The members of each format that asks to be counted. */
  counts: { key: string; label: string; count: number }[];
}

export function describeArchive({ members, directoryCount, counts }: Archive): Description {
  const uncompressedBytes = members.reduce((sum, { size }) => sum + size, 0);
  const byKey = Object.fromEntries(counts.map(({ key, count }) => [key, count]));
  return {
    kind: 'archive',
    summary: `${countOf(members.length, 'file')} · ${formatBytes(uncompressedBytes)} unpacked`,
    facts: [
      { label: 'Files', value: formatCount(members.length) },
      { label: 'Unpacked size', value: formatBytes(uncompressedBytes) },
      ...counts.flatMap(({ label, count }) => (count > 0 ? { label, value: formatCount(count) } : [])),
    ],
    data: { fileCount: members.length, directoryCount, uncompressedBytes, ...byKey },
  };
}
