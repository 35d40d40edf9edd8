import type { AssetKind } from '../../asset/description';
import type { Report } from '../../asset/report';
import type { Method } from '../../io/rpc/peer';

export const ROWS_PER_PAGE = 200;

/** A `section` and a `folder` hold other rows. A `refused` member has a name that no path can lead to. */
export type RowKind = 'section' | 'folder' | 'map' | 'model' | 'file' | 'refused';

export interface ArchiveRow {
  /** Unique among the rows, and the same in every version of the archive. */
  key: string;
  kind: RowKind;
  depth: number;
  label: string;
  /** The folder that it lies in, where the rows above do not show that. */
  detail?: string;
  /** What opening the row opens, or a folder's full name. */
  member?: string;
  /** What a file's name suggests. */
  assetKind?: AssetKind;
  isExpanded?: boolean;
  /** The files or rows in it. */
  count?: number;
  size?: number;
  modifiedMs?: number;
  /** The index of the row that holds it. */
  parent?: number;
}

export interface RowQuery {
  search: string;
  /** By key, the rows that the user has opened or closed. */
  expanded: Record<string, boolean>;
}

export interface RowPage {
  total: number;
  rows: ArchiveRow[];
  /** Files that match the search. */
  matchCount: number;
  /** The archive's documents are still being searched for models. */
  isIndexing: boolean;
}

export interface MemberPreview {
  report: Report;
  /** A data URL. */
  picture?: string;
  /** The start of a text file. */
  excerpt?: string;
}

/** Answered on the worker. The page holds only the rows near those in sight. */
export interface ArchiveJobs {
  rows: Method<RowQuery & { page: number }, RowPage>;
  /** Where the row with this key is now, if it is listed. */
  indexOf: Method<RowQuery & { key: string }, number | undefined>;
  untilIndexed: Method;
  preview: Method<string, MemberPreview>;
}

export interface ArchiveHostCalls {
  openMember: Method<{ member: string; kind: RowKind; isBeside: boolean }>;
  /** Runs a command on a member, or on a folder of members. */
  runOnMember: Method<{ member: string; command: 'extract' | 'showHexDump' | 'showCopies' }>;
  runOnArchive: Method<'showGallery' | 'extract'>;
  copyText: Method<string>;
}
