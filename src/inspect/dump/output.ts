import { dataView } from '../../io/byteSource';

const BUFFER_BYTES = 1 << 18;
export const ROW_BYTES = 16;
/** From the first byte's digits. */
const GLYPHS_COLUMN = 3 * ROW_BYTES + 1;
/** Room for the widest row, whose offset has 14 digits. */
const MAX_ROW_LENGTH = 96;

const DIGITS = Buffer.from('0123456789ABCDEF');
/** Each byte's two digits and a space, and in the top byte its character, as a little-endian word. */
const CELLS = Int32Array.from({ length: 256 }, (_, byte) => {
  const glyph = byte >= 0x20 && byte < 0x7f ? byte : 0x2e;
  return DIGITS[byte >> 4] | (DIGITS[byte & 15] << 8) | (0x20 << 16) | (glyph << 24);
});

/**
 * Writes whole rows of "offset  digits  characters" and gives where they end. This loop is all of a large dump's time,
 * so it makes no strings and moves four bytes at a time. `digits` is the offset's width, which is even.
 */
function writeRows(target: DataView, start: number, rows: DataView, offset: number, digits: number): number {
  const cells = CELLS;
  const length = rows.byteLength;
  let at = start;
  for (let row = 0; row < length; row += ROW_BYTES) {
    for (let high = digits - 10; high >= 0; high -= 2, at += 2)
      target.setInt16(at, cells[Math.floor((offset + row) / 2 ** (32 + 4 * high)) & 255], true);
    const low = (offset + row) | 0;
    target.setInt32(at, (cells[low >>> 24] & 0xffff) | (cells[(low >> 16) & 255] << 16), true);
    target.setInt32(at + 4, (cells[(low >> 8) & 255] & 0xffff) | (cells[low & 255] << 16), true);
    target.setInt16(at + 8, 0x2020);
    at += 10;
    for (let column = 0; column < ROW_BYTES; column += 4) {
      const four = rows.getInt32(row + column, true);
      const a = cells[four & 255];
      const b = cells[(four >> 8) & 255];
      const c = cells[(four >> 16) & 255];
      const d = cells[four >>> 24];
      const cell = at + 3 * column;
      target.setInt32(cell, (a & 0xffffff) | (b << 24), true);
      target.setInt32(cell + 4, ((b >> 8) & 0xffff) | (c << 16), true);
      target.setInt32(cell + 8, 0x20 | (d << 8), true);
      const glyphs = (a >>> 24) | ((b >> 16) & 0xff00) | ((c >> 8) & 0xff0000) | (d & 0xff000000);
      target.setInt32(at + GLYPHS_COLUMN + column, glyphs, true);
    }
    target.setUint8(at + GLYPHS_COLUMN - 1, 0x20);
    at += GLYPHS_COLUMN + ROW_BYTES;
    target.setUint8(at++, 0x0a);
  }
  return at;
}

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
    const target = dataView(this.buffer);
    const rest = bytes.length % ROW_BYTES;
    const whole = bytes.length - rest;
    this.length = writeRows(target, this.length, dataView(bytes.subarray(0, whole)), offset, digits);
    if (rest === 0) return;
    // A short row is a whole one with its end rubbed out.
    const padded = new Uint8Array(ROW_BYTES);
    padded.set(bytes.subarray(whole));
    const glyphs = writeRows(target, this.length, dataView(padded), offset + whole, digits) - ROW_BYTES - 1;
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
