// Reads a text a line at a time, as numbers, with the OBJ reader's kernel. It makes no string unless asked.
import { AssetError } from '../asset/diagnostics';
import { decodeText, textLayout } from '../io/text';
import { grown } from '../mesh/arrays';
import { LF } from './ascii';
import { quoted } from './faults';
import { type Kernels, kernelsOn } from './kernels/kernels';
import { LINE_NUMBERS, NUMBER_COUNT } from './kernels/layout';
import { isLineBreak, lineEnd, nextLine, skipBlanks } from './obj/scan';

const PIECE_BYTES = 1 << 18;
const MAX_SHOWN_BYTES = 400;

export class NumberLines {
  /** The words of the line in hand, up to any "#". NaN stands for one that is no number. */
  numbers: Float64Array = new Float64Array(0);
  count = 0;
  /** From 1. */
  line = 0;
  /** One byte for each character, and a line break at the end. */
  private readonly bytes: Uint8Array;
  private readonly mark: number;
  private readonly bytesPerCharacter: number;
  private longLine = new Float64Array(64);
  private start = 0;
  private end = 0;
  private piece = { start: 0, end: 0 };
  private kernels?: Kernels;

  constructor(private readonly file: Uint8Array) {
    const { encoding, start } = textLayout(file);
    const text = encoding === 'utf-8' ? file.subarray(start) : Buffer.from(decodeText(file).replace(/[^\0-~]/g, '?'));
    this.bytes = isLineBreak(text[text.length - 1]) ? text : Buffer.concat([text, Uint8Array.of(LF)]);
    [this.mark, this.bytesPerCharacter] = [start, encoding === 'utf-8' ? 1 : 2];
  }

  /** Where the line after this one starts in the file. */
  get nextOffset(): number {
    return Math.min(this.mark + this.end * this.bytesPerCharacter, this.file.length);
  }

  /** The most numbers that the rest of the text can hold. */
  get room(): number {
    return (this.bytes.length - this.end) / 2;
  }

  /** The first character of the line's first word. */
  get initial(): number {
    return this.bytes[skipBlanks(this.bytes, this.start)];
  }

  get text(): string {
    return decodeText(
      this.bytes.subarray(this.start, Math.min(lineEnd(this.bytes, this.start), this.start + MAX_SHOWN_BYTES)),
    ).trim();
  }

  /** Moves to the next line that has a word. False at the end. */
  next(): boolean {
    const { bytes } = this;
    for (this.count = 0; this.count === 0; this.line++) {
      if (this.end === bytes.length) return false;
      const kernels = this.end < this.piece.end && this.kernels ? this.kernels : this.loadPiece();
      this.start = this.end;
      let at = kernels.scanNumbers(this.start - this.piece.start);
      this.numbers = kernels.numbers;
      if ((this.count = kernels.counts[NUMBER_COUNT]) === LINE_NUMBERS) at = this.readLongLine(kernels, at);
      this.end = nextLine(bytes, this.piece.start + at);
    }
    return true;
  }

  /** Call before waiting, since other work may then use the kernels. */
  release(): void {
    this.numbers = this.numbers.slice(0, this.count);
    this.kernels = undefined;
  }

  /** For a line that is not what `rule` says. */
  fault(rule: string): AssetError {
    const { text, line } = this;
    const cure = /\d,\s*[-\d]/.test(text)
      ? ' Numbers take a decimal point and no commas: export it again that way.'
      : '';
    return new AssetError(`${rule}, but the line is ${quoted(text)}.${cure}`, { line });
  }

  cutShort(where: string): AssetError {
    return new AssetError(`The file ends ${where}, so it is cut short. Export or copy it again.`, {
      line: this.line,
      unfinished: true,
    });
  }

  /** The kernel reads a few numbers at a time. Gives where it stopped. */
  private readLongLine(kernels: Kernels, start: number): number {
    let at = start;
    for (let first = 0; ; first += LINE_NUMBERS) {
      if (first + LINE_NUMBERS > this.longLine.length) this.longLine = grown(this.longLine, first + LINE_NUMBERS);
      for (let slot = 0; slot < LINE_NUMBERS; slot++) this.longLine[first + slot] = kernels.numbers[slot];
      this.count = first + kernels.counts[NUMBER_COUNT];
      if (this.count < first + LINE_NUMBERS) break;
      at = kernels.scanNumbers(at);
    }
    this.numbers = this.longLine;
    return at;
  }

  private loadPiece(): Kernels {
    const { bytes, end: start } = this;
    this.piece = { start, end: nextLine(bytes, Math.min(start + PIECE_BYTES, bytes.length - 1)) };
    return (this.kernels = kernelsOn(bytes.subarray(start, this.piece.end)));
  }
}
