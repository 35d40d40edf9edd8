import { kernelsOn } from '../../../formats/kernels/kernels';
import { OUTPUT_BYTES } from '../../../formats/kernels/layout';

const BUFFER_BYTES = 1 << 18;
export const ROW_BYTES = 16;
/** From the first byte's digits. */
const GLYPHS_COLUMN = 3 * ROW_BYTES + 1;
/** Room for the widest row, whose offset has 14 digits. */
const MAX_ROW_LENGTH = 96;
const PIECE_BYTES = ROW_BYTES * Math.floor(OUTPUT_BYTES / MAX_ROW_LENGTH);

/** Collects a dump's text and hands it on in large pieces. */
export class DumpOutput {
  private buffer = Buffer.alloc(2 * BUFFER_BYTES);
  private length = 0;

  /** @param write Resolves when it has no more use for the bytes. */
  constructor(private readonly write: (bytes: Uint8Array) => Promise<void>) {}

  text(text: string): void {
    this.reserve(3 * text.length);
    this.length += this.buffer.write(text, this.length);
  }

  /** Each row has its line end. */
  hexRows(bytes: Uint8Array, offset: number, digits: number): void {
    this.reserve(Math.ceil(bytes.length / ROW_BYTES) * MAX_ROW_LENGTH);
    for (let at = 0; at < bytes.length; at += PIECE_BYTES) {
      const piece = bytes.subarray(at, at + PIECE_BYTES);
      const kernels = kernelsOn(piece);
      const text = kernels.output.subarray(0, kernels.writeHexRows(piece.length, offset + at, digits));
      this.buffer.set(text, this.length);
      this.length += text.length;
    }
    const rest = bytes.length % ROW_BYTES;
    if (rest === 0) return;
    // A short row is a whole one with its end rubbed out.
    const glyphs = this.length - ROW_BYTES - 1;
    this.buffer.fill(' ', glyphs - GLYPHS_COLUMN + 3 * rest, glyphs);
    this.length = glyphs + rest;
    this.text('\n');
  }

  /** Takes back the last line end, so that text can follow on that line. */
  reopenLine(): void {
    this.length--;
  }

  /** Gives a promise only when there is something to wait for, which spares most rows a turn of the event loop. */
  flushIfFull(): Promise<void> | undefined {
    return this.length >= BUFFER_BYTES ? this.flush() : undefined;
  }

  async flush(): Promise<void> {
    await this.write(this.buffer.subarray(0, this.length));
    this.length = 0;
  }

  private reserve(count: number): void {
    if (this.length + count > this.buffer.length) this.buffer = Buffer.concat([this.buffer], 2 * (this.length + count));
  }
}
