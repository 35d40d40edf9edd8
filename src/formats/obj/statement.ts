import { LOWER_CASE_BIT, LOWER_F, LOWER_L, LOWER_N, LOWER_P, LOWER_T, LOWER_V, SPACE } from '../ascii';
import { endsStatement } from './scan';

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
