import type { ArchiveRow } from '../../src/viewers/archive/messages';
import { call } from './calls';

export function isOpenable({ kind }: ArchiveRow): boolean {
  return kind === 'map' || kind === 'model' || kind === 'file';
}

export function openRow(row: ArchiveRow | undefined, isBeside = false): void {
  if (row?.member && isOpenable(row)) void call('openMember', { member: row.member, kind: row.kind, isBeside });
}
