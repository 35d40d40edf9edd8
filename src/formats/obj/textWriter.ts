// Writes numbers straight into bytes. Making a string of each would be several times slower.

const CHUNK_BYTES = 1 << 20;
/** Room for the longest line of numbers. */
const SPARE_BYTES = 1024;
const POWERS = Array.from({ length: 23 }, (_, exponent) => Number(`1e${exponent}`));
const [MINUS, POINT, ZERO] = [...'-.0'].map((character) => character.charCodeAt(0));
const MAX_INT32 = 2 ** 31 - 1;

export class TextWriter {
  private readonly buffer = new Uint8Array(CHUNK_BYTES + SPARE_BYTES);
  private length = 0;

  get isFull(): boolean {
    return this.length >= CHUNK_BYTES;
  }

  /** What was written since the last call. It is valid until the next write. */
  take(): Uint8Array {
    const chunk = this.buffer.subarray(0, this.length);
    this.length = 0;
    return chunk;
  }

  byte(code: number): void {
    this.buffer[this.length++] = code;
  }

  /** A few ASCII characters. */
  word(text: string): void {
    for (let at = 0; at < text.length; at++) this.buffer[this.length++] = text.charCodeAt(at);
  }

  /** From 0 to 2³¹ - 1, with zeros in front up to `width` digits. */
  integer(value: number, width = 1): void {
    const { buffer, length } = this;
    let digits = width;
    while (value >= POWERS[digits]) digits++;
    for (let at = length + digits - 1, rest = value | 0; at >= length; at--) {
      const next = (rest / 10) | 0;
      buffer[at] = ZERO + rest - next * 10;
      rest = next;
    }
    this.length += digits;
  }

  /** Rounded to `decimals` places, with no zeros at the end. */
  fixed(value: number, decimals: number): void {
    const scaled = Math.round(Math.abs(value) * POWERS[decimals]);
    if (!(scaled <= MAX_INT32))
      return this.word(Number.isFinite(value) ? String(Number(value.toFixed(decimals))) : '0');
    if (value < 0 && scaled > 0) this.byte(MINUS);
    const whole = Math.floor(scaled / POWERS[decimals]);
    const fraction = scaled - whole * POWERS[decimals];
    this.integer(whole);
    if (fraction === 0) return;
    this.byte(POINT);
    this.integer(fraction, decimals);
    while (this.buffer[this.length - 1] === ZERO) this.length--;
  }

  /** With the fewest significant digits, from 6 to 9, that read back as the same float32. */
  float32(value: number): void {
    const size = Math.abs(value);
    if (size === 0) return this.byte(ZERO);
    if (!(size >= 1e-9 && size < 1e6))
      return this.word(Number.isFinite(value) ? String(Number(value.toPrecision(9))) : '0');
    let decimals = 0;
    while (size * POWERS[decimals] < 1e5) decimals++;
    const most = decimals + 3;
    while (decimals < most && Math.fround(Math.round(size * POWERS[decimals]) / POWERS[decimals]) !== size) decimals++;
    this.fixed(value, decimals);
  }
}
