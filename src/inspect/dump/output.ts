import { dataView } from '../../io/byteSource';

const BUFFER_BYTES = 1 << 20;
export const ROW_BYTES = 16;
/** Room for the widest row, whose offset has 14 digits. */
const MAX_ROW_LENGTH = 96;

const DIGITS = Buffer.from('0123456789ABCDEF');
/** Each byte's two digits, as a little-endian word with two spaces after them. */
const CELLS = Int32Array.from({ length: 256 }, (_, byte) => DIGITS[byte >> 4] | (DIGITS[byte & 15] << 8) | 0x20200000);
const GLYPHS = Uint8Array.from({ length: 256 }, (_, byte) => (byte >= 0x20 && byte < 0x7f ? byte : 0x2e));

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

  /**
   * Rows of "offset  digits  characters", each with its line end. `digits` is the offset's width, which is even.
   * This loop is all of a large dump's time, so it writes bytes and makes no strings.
   */
  hexRows(bytes: Uint8Array, offset: number, digits: number): void {
    this.reserve(Math.ceil(bytes.length / ROW_BYTES) * MAX_ROW_LENGTH);
    const { buffer } = this;
    const view = dataView(buffer);
    let at = this.length;
    for (let start = 0; start < bytes.length; start += ROW_BYTES) {
      const count = Math.min(ROW_BYTES, bytes.length - start);
      const low = (offset + start) >>> 0;
      for (let high = digits - 10; high >= 0; high -= 2, at += 2)
        view.setInt32(at, CELLS[Math.floor((offset + start) / 2 ** (32 + 4 * high)) & 255], true);
      for (let shift = 24; shift >= 0; shift -= 8, at += 2) view.setInt32(at, CELLS[(low >>> shift) & 255], true);
      at += 2;
      const glyphs = at + 3 * ROW_BYTES + 1;
      if (count < ROW_BYTES) buffer.fill(0x20, at, glyphs);
      for (let column = 0; column < count; column++) {
        const byte = bytes[start + column];
        view.setInt32(at + 3 * column, CELLS[byte], true);
        buffer[glyphs + column] = GLYPHS[byte];
      }
      at = glyphs + count;
      buffer[at++] = 0x0a;
    }
    this.length = at;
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
