import type { ArchiveHostCalls, ArchiveJobs, ArchiveRow } from '../../src/viewers/archive/messages';
import { viewerCaller } from '../shell/host';

export const call = viewerCaller<ArchiveJobs & ArchiveHostCalls>();

export function isOpenable({ kind }: ArchiveRow): boolean {
  return kind === 'map' || kind === 'model' || kind === 'file';
}

export function openRow(row: ArchiveRow | undefined, isBeside = false): void {
  if (row?.member && isOpenable(row)) void call('openMember', { member: row.member, kind: row.kind, isBeside });
}
