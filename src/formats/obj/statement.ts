/* eslint-disable @typescript-eslint/no-unsafe-enum-comparison -- Byte names plain numbers. */
import { Byte, endsStatement } from './scan';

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

const enum Letter {
  F = 102,
  L = 108,
  N = 110,
  P = 112,
  T = 116,
  V = 118,
}

/** The kind of the statement whose first word starts at `at`. Letter case is ignored. */
export function statementAt(bytes: Uint8Array, at: number): Statement {
  if (endsStatement(bytes[at])) return Statement.Comment;
  const first: Letter = bytes[at] | 0x20;
  if (bytes[at + 1] <= Byte.Space) {
    if (first === Letter.F) return Statement.Face;
    if (first === Letter.V) return Statement.Position;
    if (first === Letter.L) return Statement.Line;
    if (first === Letter.P) return Statement.Point;
  } else if (first === Letter.V && bytes[at + 2] <= Byte.Space) {
    const second: Letter = bytes[at + 1] | 0x20;
    if (second === Letter.T) return Statement.Uv;
    if (second === Letter.N) return Statement.Normal;
  }
  return Statement.Directive;
}
