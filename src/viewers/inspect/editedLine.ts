import { diffArrays } from 'diff';
import type { OpenContext } from '../../asset/format';
import { readFile } from '../../io/fileSystem';
import { decodeText } from '../../io/text';

/** A text that takes longer to compare has been rewritten rather than edited. */
const PATIENCE_MS = 2000;

export interface EditedLine {
  /** From 1. */
  line: number;
  /** The line itself was changed or removed, so this is only where it was. */
  isChanged: boolean;
}

/** Indenting a document anew moves none of its elements. */
const linesOf = (text: string): string[] => text.split(/\r\n?|\n/).map((line) => line.trim());

/** Where a line of the saved file is in its text with unsaved edits. */
export async function editedLine(
  { path, text, line }: { path: string; text: string; line: number },
  { files }: OpenContext,
): Promise<EditedLine> {
  const changes =
    diffArrays(linesOf(decodeText(await readFile(files, path))), linesOf(text), { timeout: PATIENCE_MS }) ?? [];
  let [saved, edited] = [0, 0];
  for (const [index, { added, removed, count }] of changes.entries()) {
    if (!added && line <= saved + count) {
      const next = changes.at(index + 1);
      const standing = !removed ? count : next?.added ? next.count : 1;
      return { line: edited + Math.min(line - saved, standing), isChanged: removed };
    }
    if (!added) saved += count;
    if (!removed) edited += count;
  }
  return { line, isChanged: true };
}
