import { formatBytes } from '../../asset/description';
import { AssetError } from '../../asset/diagnostics';
import { type Encoding, pieceDecoder } from '../../io/text';
import { BACKSLASH, CR, HASH, LF, SPACE } from '../ascii';
import { isLineBreak, nextLine, skipBlanks } from './scan';

/** Room for a polygon of ten million corners. */
const MAX_STATEMENT_BYTES = 256_000_000;

/** Whole statements, valid until the next chunk is pushed. */
export interface Block {
  /** UTF-8, ending with a line break. A continued line's backslash and break are blanked, so nothing moves. */
  bytes: Uint8Array;
  /** Where the blanked breaks were, in rising order. */
  joins: number[];
  /** The file ended without a line break, and this is its last statement. */
  isUnterminated: boolean;
}

/** Turns chunks of a file, cut anywhere, into blocks of whole statements. */
export class StatementSplitter {
  private buffer = Buffer.alloc(0);
  private length = 0;
  /** Up to here, continued lines are already joined. */
  private joined = 0;
  private joins: number[] = [];
  private readonly decode?: (piece: Uint8Array) => string;

  constructor(
    encoding: Encoding,
    private readonly onBlock: (block: Block) => void,
  ) {
    if (encoding !== 'utf-8') this.decode = pieceDecoder(encoding);
  }

  push(chunk: Uint8Array): void {
    const searched = Math.max(this.joined, this.length - 1);
    this.append(this.decode ? Buffer.from(this.decode(chunk)) : chunk);
    // A CR at the very end may be half of a CRLF.
    const linesEnd = this.afterLastBreak(searched, this.length - Number(this.buffer[this.length - 1] === CR));
    if (linesEnd === 0) return;
    this.joinLines(linesEnd);
    this.emit(this.afterLastBreak(searched, linesEnd), false);
  }

  finish(): void {
    if (this.length === 0) return;
    const isUnterminated = this.buffer[this.length - 1] !== CR;
    this.append(Uint8Array.of(LF));
    this.joinLines(this.length);
    this.buffer[this.length - 1] = LF; // Even after a backslash.
    this.emit(this.length, isUnterminated);
  }

  private append(bytes: Uint8Array): void {
    if (this.length > MAX_STATEMENT_BYTES) {
      throw new AssetError(
        `A line is longer than the limit of ${formatBytes(MAX_STATEMENT_BYTES)}. Split the polygon.`,
      );
    }
    if (this.length + bytes.length > this.buffer.length) {
      const larger = Buffer.allocUnsafeSlow((this.length + bytes.length) * 2);
      this.buffer.copy(larger, 0, 0, this.length);
      this.buffer = larger;
    }
    this.buffer.set(bytes, this.length);
    this.length += bytes.length;
  }

  /** 0 when there is no break in the range. */
  private afterLastBreak(start: number, end: number): number {
    for (let at = end; at > start; at--) if (isLineBreak(this.buffer[at - 1])) return at;
    return 0;
  }

  private joinLines(end: number): void {
    const lines = this.buffer.subarray(0, end);
    for (let at = lines.indexOf(BACKSLASH, this.joined); at >= 0; at = lines.indexOf(BACKSLASH, at + 1)) {
      if (!isLineBreak(lines[skipBlanks(lines, at + 1)])) continue;
      const next = nextLine(lines, at);
      // A comment may end with the path of a Windows folder.
      const lineStart = Math.max(this.joined, this.afterLastBreak(this.joined, at));
      this.joined = next;
      if (lines.subarray(lineStart, at).includes(HASH)) continue;
      lines.fill(SPACE, at, next);
      this.joins.push(at);
    }
    this.joined = end;
  }

  private emit(end: number, isUnterminated: boolean): void {
    if (end === 0) return;
    const { buffer, joins } = this;
    this.onBlock({ bytes: new Uint8Array(buffer.buffer, buffer.byteOffset, end), joins, isUnterminated });
    this.joins = joins.filter((at) => at >= end).map((at) => at - end);
    buffer.copyWithin(0, end, this.length);
    this.length -= end;
    this.joined -= end;
  }
}
