// Which stretches of a line of text might be an asset's path. Only the file system can tell where a path with spaces
// begins, so all readings are offered and the longest that exists wins.
import { looksLikeAsset } from '../../catalog/identify';

/** How far a path may reach on either side of the cursor. */
const REACH = 400;
const MAX_STARTS = 16;
const MAX_ENDS = 3;

/** No path holds one of these. */
const WALL = /["`<>|*?\t]/;
/** A path may hold one of these, and may also begin after it or end before it. */
const BEFORE_PATH = /[\s'‘“([{}=,;:]/;
const AFTER_PATH = /^(?:[\s'’”)\]},;:#!&\\]|\.(?!\w)|$)/;

export interface PathCandidate {
  /** Columns. */
  start: number;
  end: number;
  /** What the text may stand for, most literal first. */
  names: string[];
}

function readings(text: string, before: string): string[] {
  const unescaped = text.replace(/\\([ ()'/])/g, '$1');
  const decoded = text.replace(/(?:%[\da-f]{2})+/gi, (run) => Buffer.from(run.replaceAll('%', ''), 'hex').toString());
  // An engine's own scheme (res://) names the project's folder, and so may a leading slash or "${root}/".
  const local = /\b(?:res|assets?|file):$/i.test(before) ? decoded.replace(/^\/\/(?:\/(?=[a-z]:))?/i, '') : decoded;
  return [...new Set([text, unescaped, local, local.replace(/^[\\/](?![\\/])/, '')])];
}

/** Longest first. None unless something named like an asset lies at or after the cursor. */
export function pathCandidates(line: string, column: number): PathCandidate[] {
  if (WALL.test(line.charAt(column))) column--; // VS Code rounds to the nearer side of a character.
  if (column < 0 || WALL.test(line.charAt(column))) return [];
  const starts: number[] = [];
  for (let at = column; at >= Math.max(0, column - REACH) && starts.length < MAX_STARTS; at--) {
    const isWall = at === 0 || WALL.test(line[at - 1]);
    if ((isWall || BEFORE_PATH.test(line[at - 1])) && !/\s/.test(line.charAt(at))) starts.push(at);
    if (isWall) break;
  }

  const leftmost = starts.at(-1);
  if (leftmost === undefined) return [];
  const ends: number[] = [];
  for (let at = column; at <= Math.min(line.length, column + REACH) && ends.length < MAX_ENDS; at++) {
    const isWall = WALL.test(line.charAt(at));
    const isEnd = isWall || AFTER_PATH.test(line.slice(at, at + 2));
    if (isEnd && looksLikeAsset(line.slice(leftmost, at).replace(/\\+/g, '/'))) ends.push(at);
    if (isWall) break;
  }

  return ends
    .flatMap((end) => starts.filter((start) => start < end).map((start) => ({ start, end })))
    .sort((a, b) => b.end - b.start - (a.end - a.start))
    .map(({ start, end }) => ({
      start,
      end,
      names: readings(line.slice(start, end), line.slice(Math.max(0, start - 8), start)),
    }));
}
