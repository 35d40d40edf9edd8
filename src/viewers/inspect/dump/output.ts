const BUFFER_BYTES = 1 << 18;
export const ROW_BYTES = 16;
/** From the first byte's digits. */
const GLYPHS_COLUMN = 3 * ROW_BYTES + 1;
const DIGITS = Buffer.from('0123456789ABCDEF');
const [LF, SPACE, DOT, DELETE] = Buffer.from('\n .\x7f');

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

  /** "offset  digits  characters" for each row. A `note` follows a single row, in a column of its own. */
  hexRows(bytes: Uint8Array, offset: number, digits: number, note?: string): void {
    const room = Math.ceil(bytes.length / ROW_BYTES) * (digits + GLYPHS_COLUMN + ROW_BYTES + 3);
    this.reserve(room);
    const text = this.buffer.fill(SPACE, this.length, this.length + room);
    let at = this.length;
    for (let row = 0; row < bytes.length; row += ROW_BYTES) {
      const [high, low] = [((offset + row) / 2 ** 32) | 0, (offset + row) | 0];
      for (let shift = 4 * digits - 4; shift >= 0; shift -= 4)
        text[at++] = DIGITS[((shift < 32 ? low : high) >> shift) & 15];
      const count = Math.min(ROW_BYTES, bytes.length - row);
      at += 2;
      for (let column = 0; column < count; column++) {
        const byte = bytes[row + column];
        text[at + 3 * column] = DIGITS[byte >> 4];
        text[at + 3 * column + 1] = DIGITS[byte & 15];
        text[at + GLYPHS_COLUMN + column] = byte >= SPACE && byte < DELETE ? byte : DOT;
      }
      at += GLYPHS_COLUMN + (note ? ROW_BYTES : count);
      if (!note) text[at++] = LF;
    }
    this.length = at;
    if (note) this.text(note);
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
