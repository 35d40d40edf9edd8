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
}

export function describeArchive({ members, directoryCount }: Archive): Description {
  const uncompressedBytes = members.reduce((sum, { size }) => sum + size, 0);
  const count = (pattern: RegExp): number => members.reduce((sum, { name }) => sum + Number(pattern.test(name)), 0);
  const terrainCount = count(/groundterrain\.bin$/i);
  const geometryCount = count(/(^|\/)bin\/geometries\//i);
  return {
    kind: 'archive',
    summary: `${countOf(members.length, 'file')} · ${formatBytes(uncompressedBytes)} unpacked`,
    facts: [
      { label: 'Files', value: formatCount(members.length) },
      { label: 'Unpacked size', value: formatBytes(uncompressedBytes) },
      ...(terrainCount > 0 ? [{ label: 'Terrains', value: formatCount(terrainCount) }] : []),
      ...(geometryCount > 0 ? [{ label: 'Geometry files', value: formatCount(geometryCount) }] : []),
    ],
    data: { fileCount: members.length, directoryCount, uncompressedBytes, terrainCount, geometryCount },
  };
}
