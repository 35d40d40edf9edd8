// The rasters of P1, P2 and P3, which are text.
import { ZERO } from '../ascii';
import { kernelsOn } from '../kernels/kernels';
import { SAMPLE_COUNT } from '../kernels/layout';
import type { Header } from './header';
import type { Fault, PixelSink } from './pixelSink';
import { endOfWord, skipBlanks, wordAt } from './text';

/** What the kernel is given at once. Each bad sample ends a piece early, so a large one would be copied in vain. */
const TEXT_PIECE_BYTES = 4096;
/** Five digits and a CRLF fit. */
const USUAL_SAMPLE_BYTES = 8;
/** A double printed with %f may be this long. */
const MAX_NUMBER_CHARACTERS = 330;

/** NaN and the infinities as C, C++, Rust, Java and Python print them. Undefined for a word that is no number. */
function parseNumber(word: string): number | undefined {
  if (/^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(word)) return Number(word);
  if (/^[+-]?(nan(\(\w*\))?|1\.#(ind|[qs]nan)\d*)$/i.test(word)) return NaN;
  if (/^[+-]?(inf(inity)?|1\.#inf\d*)$/i.test(word)) return word.startsWith('-') ? -Infinity : Infinity;
  return undefined;
}

function faultOf(value: number, maxval: number): Fault | undefined {
  if (Number.isNaN(value)) return 'not a number';
  if (value < 0) return 'negative';
  if (value > maxval) return 'above maxval';
  return Number.isInteger(value) ? undefined : 'fractional';
}

export class PlainRaster {
  /** The index after the last sample that was read. */
  at: number;
  /** Set when reading stopped at a word that is no number. `at` is then its start. */
  strayWord?: string;
  /** How many of the image's samples were left when reading stopped short. */
  unreadSamples = 0;
  /** Where the latest bad sample starts. */
  faultAt?: number;
  readonly row: Uint16Array;

  constructor(
    private readonly bytes: Uint8Array,
    private readonly header: Header,
    private readonly sink?: PixelSink,
  ) {
    this.at = header.end;
    this.row = new Uint16Array(header.width * header.depth);
  }

  /** Fills `row`, and tells whether the file held all of it. */
  readRow(y: number): boolean {
    const { length } = this.row;
    const isBitmap = this.header.coding === 'digit';
    for (let sample = 0; sample < length; sample++) {
      if (!isBitmap) sample = this.readOrdinarySamples(sample);
      if (sample < length && !this.readSample(y, sample)) {
        this.unreadSamples = (this.header.height - y) * length - sample;
        return false;
      }
    }
    return true;
  }

  /** Reads one sample of any kind into `row`. */
  readSample(y: number, sample: number): boolean {
    const { bytes, header, row } = this;
    const start = skipBlanks(bytes, this.at);
    if (start >= bytes.length) return false;
    if (header.coding === 'digit' && (bytes[start] | 1) === ZERO + 1) {
      row[sample] = bytes[start] === ZERO ? 255 : 0;
      this.at = start + 1;
      return true;
    }
    const end = endOfWord(bytes, start);
    // With nothing after it a word may be half written, so only the image's last sample may end the file.
    if (end === bytes.length && (y < header.height - 1 || sample < row.length - 1)) return false;
    const word = wordAt(bytes, start, end, MAX_NUMBER_CHARACTERS);
    const value = parseNumber(word);
    if (value === undefined) {
      this.at = start;
      this.strayWord = wordAt(bytes, start, end);
      return false;
    }
    const fault = faultOf(value, header.maxval);
    if (fault) this.faultAt = start;
    if (fault) this.sink?.flag(fault, y, sample, start, value, word);
    const clamped = Math.round(Math.min(Math.max(value || 0, 0), header.maxval));
    row[sample] = header.coding === 'digit' ? 255 * (1 - clamped) : clamped;
    this.at = end;
    return true;
  }

  /** The fast path, for whole numbers in range. Gives the index of the first sample that it leaves unread. */
  private readOrdinarySamples(first: number): number {
    const { bytes, row } = this;
    let sample = first;
    for (let count = 1; count > 0 && sample < row.length; sample += count) {
      const wanted = row.length - sample;
      const piece = bytes.subarray(this.at, this.at + Math.min(TEXT_PIECE_BYTES, wanted * USUAL_SAMPLE_BYTES));
      const kernels = kernelsOn(piece);
      this.at += kernels.readSamples(piece.length, wanted, this.header.maxval);
      count = kernels.counts[SAMPLE_COUNT];
      if (count > 0) row.set(kernels.samples.subarray(0, count), sample);
    }
    return sample;
  }
}
