// Netpbm is read as bytes. This makes a file that was saved with a byte-order mark look like any other.
import { decodeText, textLayout } from '../../io/text';
import { CR, DOT, HASH, LF, SPACE } from '../ascii';

const MAX_QUOTED_CHARACTERS = 24;

export interface NetpbmText {
  /** One byte for each character. */
  bytes: Uint8Array;
  isUtf16: boolean;
  /** Where `bytes[index]` lies in the file. */
  fileOffset(index: number): number;
}

export function textOf(file: Uint8Array): NetpbmText {
  const { encoding, start } = textLayout(file);
  const isUtf16 = encoding !== 'utf-8';
  if (!isUtf16) return { bytes: file.subarray(start), isUtf16, fileOffset: (index) => start + index };
  const ascii = decodeText(file.subarray(0, file.length & ~1)).replace(/[\x80-\uffff]/g, '?');
  return { bytes: Buffer.from(ascii, 'latin1'), isUtf16, fileOffset: (index) => start + index * 2 };
}

export function countLineEnds(bytes: Uint8Array, start: number, end: number): number {
  let count = 0;
  for (let at = start; at < end; at++) {
    if (bytes[at] === LF || (bytes[at] === CR && bytes[at + 1] !== LF)) count++;
  }
  return count;
}

export function lineAt(bytes: Uint8Array, index: number): number {
  return 1 + countLineEnds(bytes, 0, index);
}

export function columnAt(bytes: Uint8Array, index: number): number {
  let start = index;
  while (start > 0 && bytes[start - 1] !== LF && bytes[start - 1] !== CR) start--;
  return 1 + index - start;
}

export function endOfLine(bytes: Uint8Array, at: number): number {
  while (at < bytes.length && bytes[at] !== LF && bytes[at] !== CR) at++;
  return at;
}

/** Passes white space and comments. */
export function skipBlanks(bytes: Uint8Array, at: number): number {
  while (at < bytes.length) {
    if (bytes[at] === HASH) at = endOfLine(bytes, at);
    else if (bytes[at] <= SPACE) at++;
    else break;
  }
  return at;
}

export function endOfWord(bytes: Uint8Array, at: number): number {
  // Old Microsoft runtimes print "1.#INF", which starts no comment.
  while (at < bytes.length && bytes[at] > SPACE && (bytes[at] !== HASH || bytes[at - 1] === DOT)) at++;
  return at;
}

/** Long enough for any number, and short enough to quote. */
export function wordAt(bytes: Uint8Array, start: number, end: number, limit = MAX_QUOTED_CHARACTERS): string {
  let word = '';
  for (let at = start; at < Math.min(end, start + limit); at++) {
    word += bytes[at] >= SPACE && bytes[at] < 0x7f ? String.fromCharCode(bytes[at]) : '?';
  }
  return end - start > limit ? `${word}…` : word;
}
