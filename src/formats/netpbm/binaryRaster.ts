// The rasters of P4 to P7 and PFM.
import { dataView } from '../../io/byteSource';
import { CR, LF } from '../ascii';
import { expandRgb } from './convert';
import type { Header } from './header';
import type { PixelSink } from './pixelSink';

export interface BinaryRaster {
  /** From the first sample to the end of the file, with any text-mode damage undone. */
  bytes: Uint8Array;
  rowBytes: number;
  /** How many rows are whole. */
  rowCount: number;
  /** A CR was put before each LF. */
  isTextMode: boolean;
  /** Where `bytes[index]` lies in the bytes that were given. */
  sourceIndex(index: number): number;
}

const SAMPLE_BITS = { digit: 0, number: 0, bit: 1, u8: 8, u16: 16, f32: 32 };

export function pixelBits({ coding, depth }: Header): number {
  return SAMPLE_BITS[coding] * depth;
}

/** PFM stores its bottom row first. The mapping is its own inverse. */
export function pictureRow({ coding, height }: Header, storedRow: number): number {
  return coding === 'f32' ? height - 1 - storedRow : storedRow;
}

/** Undefined where an LF has no CR before it, which text mode never leaves. */
function undoTextMode(stored: Uint8Array): Uint8Array | undefined {
  const first = stored.indexOf(LF);
  if (first >= 0 && stored[first - 1] !== CR) return undefined;
  const repaired = new Uint8Array(stored.length);
  let length = 0;
  for (let at = 0; at < stored.length; at++) {
    if (stored[at] === LF && stored[at - 1] !== CR) return undefined;
    if (stored[at] === LF) length--;
    repaired[length++] = stored[at];
  }
  return repaired.subarray(0, length);
}

/** Finds repaired bytes in the damaged ones. Each LF before `index` took two bytes there. */
function textModeIndex(repaired: Uint8Array, start: number): (index: number) => number {
  // Callers mostly move forward, so the count goes on from the last answer.
  let [at, lineFeeds] = [0, 0];
  return (index) => {
    for (; at < index; at++) if (repaired[at] === LF) lineFeeds++;
    for (; at > index; at--) if (repaired[at - 1] === LF) lineFeeds--;
    return start + index + lineFeeds;
  };
}

export function rowsOf(header: Header, rasterBytes: number): Pick<BinaryRaster, 'rowBytes' | 'rowCount'> {
  const rowBytes = Math.ceil((header.width * pixelBits(header)) / 8);
  return { rowBytes, rowCount: Math.min(header.height, Math.floor(rasterBytes / rowBytes)) };
}

export function findRaster(file: Uint8Array, header: Header): BinaryRaster {
  const size = rowsOf(header, 0).rowBytes * header.height;
  const surplus = file.length - (header.end + 1) - size;
  // One byte ends the header, and the first sample may well be 0x0A. Only the length or other lines show a CRLF.
  const endsInCrLf =
    file[header.end] === CR &&
    file[header.end + 1] === LF &&
    (surplus !== 0 || (file[header.fields[0].end] === CR && file[header.fields[0].end + 1] === LF));
  const start = Math.min(file.length, header.end + (endsInCrLf ? 2 : 1));
  const stored = file.subarray(start);
  const repaired = endsInCrLf || (surplus > 0 && file[header.end] !== LF) ? undoTextMode(stored) : undefined;
  const isTextMode = repaired !== undefined && (repaired.length === size || (endsInCrLf && stored.length !== size));
  // An unfinished file may stop between a CR and its LF.
  const isCutAtCr = isTextMode && repaired.length < size && repaired.at(-1) === CR;
  const bytes = isTextMode ? repaired.subarray(0, isCutAtCr ? -1 : undefined) : stored;
  return {
    bytes,
    ...rowsOf(header, bytes.length),
    isTextMode,
    sourceIndex: isTextMode ? textModeIndex(bytes, start) : (index) => start + index,
  };
}

type RowReader = (view: DataView, start: number, y: number) => void;

function rowReader(header: Header, sink: PixelSink): RowReader {
  const { width, depth, maxval, coding, scale = 0 } = header;
  if (coding === 'f32') {
    const row = new Float32Array(width * depth);
    return (view, start, y) => {
      for (let sample = 0; sample < row.length; sample++) {
        const value = (row[sample] = view.getFloat32(start + sample * 4, scale < 0));
        if (Number.isFinite(value)) continue;
        sink.flag(Number.isNaN(value) ? 'not a number' : 'infinite', y, sample, start + sample * 4, value);
      }
      sink.putRow(y, row);
    };
  }
  const row = new Uint16Array(width * depth);
  if (coding === 'bit') {
    return (view, start, y) => {
      for (let x = 0; x < width; x++) row[x] = view.getUint8(start + (x >> 3)) & (0x80 >> (x & 7)) ? 0 : 255;
      sink.putRow(y, row);
    };
  }
  const size = coding === 'u16' ? 2 : 1;
  return (view, start, y) => {
    for (let sample = 0, at = start; sample < row.length; sample++, at += size) {
      const value = size === 2 ? view.getUint16(at) : view.getUint8(at);
      if (value > maxval) sink.flag('above maxval', y, sample, at, value);
      row[sample] = Math.min(value, maxval);
    }
    sink.putRow(y, row);
  };
}

export function readBinaryRows({ bytes, rowBytes, rowCount }: BinaryRaster, header: Header, sink: PixelSink): void {
  const { coding, depth, maxval } = header;
  if (coding !== 'f32' && depth === 3 && (maxval === 255 || maxval === 65_535))
    return expandRgb(bytes.subarray(0, rowCount * rowBytes), sink.data, maxval > 255);
  const view = dataView(bytes);
  const readRow = rowReader(header, sink);
  for (let row = 0; row < rowCount; row++) readRow(view, row * rowBytes, pictureRow(header, row));
}
