// What a corner such as `7/-2/3` refers to.
import { argumentAt, keywordOf, type Lines, type TextIndex, type Span, statementStart } from './textIndex';

const PART_LABELS = ['Position', 'UV', 'Normal'];
/** No corner is longer, and a line may be megabytes long. */
const MAX_CORNER_LENGTH = 64;

interface Corner extends Span {
  /** Position, UV and normal as written, or undefined where left out. */
  indices: (number | undefined)[];
  statementLine: number;
}

export interface CornerPart {
  label: string;
  written: number;
  /** From 1, with a negative index resolved. */
  index: number;
  /** How many elements the index could have named. */
  count: number;
  /** Absent when the index leads nowhere. */
  element?: { line: number; values: string };
}

export function cornerAt(lines: Lines, line: number, column: number): Corner | undefined {
  const { text } = lines.lineAt(line);
  const statementLine = statementStart(lines, line);
  if (!/^[flp]$/.test(keywordOf(lines.lineAt(statementLine).text)) || text.lastIndexOf('#', column - 1) >= 0)
    return undefined;
  const start = column - (/\S*$/.exec(text.slice(Math.max(0, column - MAX_CORNER_LENGTH), column))?.[0].length ?? 0);
  const match = /^([-+]?\d+)(?:\/([-+]?\d+)?(?:\/([-+]?\d+)?)?)?(?=[\s#\\]|$)/.exec(
    text.slice(start, start + MAX_CORNER_LENGTH),
  );
  if (!match) return undefined;
  const indices = match
    .slice(1)
    .map((digits: string | undefined) => (digits === undefined ? undefined : Number(digits)));
  return { line, start, end: start + match[0].length, indices, statementLine };
}

export function partsOf(lines: Lines, { elements }: TextIndex, { indices, statementLine }: Corner): CornerPart[] {
  return indices.flatMap((written, part) => {
    if (written === undefined) return [];
    const defined = elements[part];
    // A negative index counts back from the last element before its own line.
    const count = written < 0 ? defined.findLastIndex((line) => line < statementLine) + 1 : defined.length;
    const index = written < 0 ? count + written + 1 : written;
    const line = index >= 1 && index <= count ? defined[index - 1] : undefined;
    const element = line === undefined ? undefined : { line, values: argumentAt(lines, line).replace(/\s+/g, ' ') };
    return [{ label: PART_LABELS[part], written, index, count, element }];
  });
}
