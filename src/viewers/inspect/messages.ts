import type { Region } from '../../asset/links';
import type { RecordFacts } from '../../asset/records';
import type { Progress } from '../../io/task';
import type { Method } from '../../io/rpc/peer';

export interface ByteRange {
  offset: number;
  size: number;
}

/** A record as it crosses to another thread. */
export interface RecordRow extends RecordFacts {
  /** Its index among its siblings, after that of each ancestor. The root's is empty. */
  trail: number[];
  /** Names it and no other record: "/1/1/4/1[2]/2". */
  path: string;
  childCount: number;
  /** Its own, or else that of its nearest ancestor with one. */
  region?: Region;
}

/** What a byte is to its record. */
const BYTE_ROLES = ['payload', 'tag', 'length', 'guess', 'unknown', 'padding', 'fault'] as const;

export type ByteRole = (typeof BYTE_ROLES)[number];

/** Neighbouring records differ in tone, and the elements of one array in shade. */
export const TONES = 3;

export interface ByteStyle {
  role: ByteRole;
  tone: number;
  isShaded: boolean;
}

export function packStyle({ role, tone, isShaded }: ByteStyle): number {
  return (BYTE_ROLES.indexOf(role) << 3) | (tone << 1) | Number(isShaded);
}

export function unpackStyle(style: number): ByteStyle {
  return { role: BYTE_ROLES[style >> 3], tone: (style >> 1) & 3, isShaded: (style & 1) === 1 };
}

export interface FindRequest {
  pattern: Uint8Array;
  /** Of the letters A to Z. */
  ignoresCase: boolean;
  /** The first offset at which a match may start. The search goes round the file's end and back to it. */
  from: number;
  isBackwards: boolean;
}

/** Answered on the worker. */
export interface HexJobs {
  size: Method<void, number>;
  bytes: Method<ByteRange, Uint8Array>;
  /** One packed ByteStyle for each byte. Apart from `bytes`, as a large file's records may be slower to come. */
  styles: Method<ByteRange, Uint8Array>;
  /** The records that hold a byte, outermost first. */
  chainAt: Method<number, RecordRow[]>;
  /** The first record with this path, after its ancestors. */
  chainNamed: Method<string, RecordRow[]>;
  find: Method<FindRequest, number | null, Progress>;
}

export interface HexSelection extends ByteRange {
  /** The record that is meant, where several start at `offset`. */
  path?: string;
}

/** Answered by the extension host. */
export interface HexHostCalls {
  /** The user chose the last record of this chain. `opensTree` brings the Inspect view forward. */
  didSelect: Method<{ chain: RecordRow[]; opensTree?: boolean }>;
  copyHex: Method<ByteRange>;
  save: Method<ByteRange & { name: string }>;
}

/** A long list of children is shown as ranges, and a very long one as ranges of ranges. */
const PAGE_ROWS = 100;
const MAX_LEVEL_ROWS = 2 * PAGE_ROWS;

/** Children from `start` up to, and not including, `end`. */
export interface Page {
  start: number;
  end: number;
}

/** The pages into which this one divides. None where its children are few enough to show. */
export function subpages({ start, end }: Page): Page[] {
  let step = 1;
  while (end - start > step * MAX_LEVEL_ROWS) step *= PAGE_ROWS;
  return Array.from({ length: step === 1 ? 0 : Math.ceil((end - start) / step) }, (_, index) => ({
    start: start + index * step,
    end: Math.min(end, start + (index + 1) * step),
  }));
}

/** The pages that lead from this one to a child, outermost first. */
export function pagesTo(index: number, page: Page): Page[] {
  const inner = subpages(page).find(({ end }) => index < end);
  return inner ? [inner, ...pagesTo(index, inner)] : [];
}
