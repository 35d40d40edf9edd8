import { countOf, type Description } from './description';

export interface ArchiveMember {
  name: string;
  size: number;
  modifiedMs: number;
}

export interface Archive {
  kind: 'archive';
  members: readonly ArchiveMember[];
}

export function describeArchive({ members }: Archive): Description {
  return { kind: 'archive', summary: countOf(members.length, 'file'), facts: [], data: { fileCount: members.length } };
}
