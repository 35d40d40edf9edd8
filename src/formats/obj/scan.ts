// Byte-level reading of a statement. The bytes always end with a line break, so no loop checks for their end.
import { CR, HASH, LF, LOWER_CASE_BIT, LOWER_F, LOWER_L, LOWER_N, LOWER_P, LOWER_T, LOWER_V, SPACE } from '../ascii';

export function isLineBreak(byte: number): boolean {
  return byte === LF || byte === CR;
}

/** Control characters count too: the padding and end-of-file marks of old tools. */
export function skipBlanks(bytes: Uint8Array, start: number): number {
  let at = start;
  for (let byte = bytes[at]; byte <= SPACE && !isLineBreak(byte);) byte = bytes[++at];
  return at;
}

export function endsStatement(byte: number): boolean {
  return byte === LF || byte === CR || byte === HASH;
}

export function skipWord(bytes: Uint8Array, start: number): number {
  let at = start;
  while (bytes[at] > SPACE && bytes[at] !== HASH) at++;
  return at;
}

export function lineEnd(bytes: Uint8Array, start: number): number {
  let at = start;
  while (!isLineBreak(bytes[at])) at++;
  return at;
}

export function nextLine(bytes: Uint8Array, start: number): number {
  const at = lineEnd(bytes, start);
  return bytes[at] === CR && at + 1 < bytes.length && bytes[at + 1] === LF ? at + 2 : at + 1;
}

export const enum Statement {
  Position,
  Uv,
  Normal,
  Face,
  Line,
  Point,
  /** Or a blank line. */
  Comment,
  Directive,
}

/** The kind of the statement whose first word starts at `at`. Letter case is ignored. */
export function statementAt(bytes: Uint8Array, at: number): Statement {
  if (endsStatement(bytes[at])) return Statement.Comment;
  const first = bytes[at] | LOWER_CASE_BIT;
  if (bytes[at + 1] <= SPACE) {
    if (first === LOWER_F) return Statement.Face;
    if (first === LOWER_V) return Statement.Position;
    if (first === LOWER_L) return Statement.Line;
    if (first === LOWER_P) return Statement.Point;
  } else if (first === LOWER_V && bytes[at + 2] <= SPACE) {
    const second = bytes[at + 1] | LOWER_CASE_BIT;
    if (second === LOWER_T) return Statement.Uv;
    if (second === LOWER_N) return Statement.Normal;
  }
  return Statement.Directive;
}
