// The rasters of P4 to P7 and PFM.
import type { Surface } from '../../asset/texture';
import { dataView } from '../../io/byteSource';
import { OPAQUE } from '../../texture/rgba';
import { CR, LF } from '../ascii';
import { surfaceOfRows, unpackIndices, unpackSamples } from '../unpack';
import { copyKeptRows, type Progress } from './growth';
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
  /** Blanks came between the header's last word and its line end. */
  hasSpareBlanks: boolean;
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
  const spare =
    surplus === 0
      ? 0
      : (/^[ \t]+(?=\n)/.exec(String.fromCharCode(...file.subarray(header.end, header.end + 8)))?.[0].length ?? 0);
  const start = Math.min(file.length, header.end + spare + (endsInCrLf ? 2 : 1));
  const stored = file.subarray(start);
  const repaired = endsInCrLf || (surplus > 0 && file[header.end + spare] !== LF) ? undoTextMode(stored) : undefined;
  const isTextMode = repaired !== undefined && (repaired.length === size || (endsInCrLf && stored.length !== size));
  // An unfinished file may stop between a CR and its LF.
  const isCutAtCr = isTextMode && repaired.length < size && repaired.at(-1) === CR;
  const bytes = isTextMode ? repaired.subarray(0, isCutAtCr ? -1 : undefined) : stored;
  return {
    bytes,
    ...rowsOf(header, bytes.length),
    isTextMode,
    hasSpareBlanks: spare > 0,
    sourceIndex: isTextMode ? textModeIndex(bytes, start) : (index) => start + index,
  };
}

/** Sample by sample, for a raster that may hold bad ones. */
function readChecked(
  { bytes, rowBytes, rowCount }: BinaryRaster,
  header: Header,
  sink: PixelSink,
  kept?: Progress,
): Surface {
  const { width, depth, maxval, coding, scale = 0 } = header;
  const view = dataView(bytes);
  const size = SAMPLE_BITS[coding] / 8;
  const row = new (size === 4 ? Float32Array : Uint16Array)(width * depth);
  if (kept) copyKeptRows(kept, sink.surface);
  for (let stored = kept?.rowCount ?? 0; stored < rowCount; stored++) {
    const y = pictureRow(header, stored);
    for (let sample = 0, at = stored * rowBytes; sample < row.length; sample++, at += size) {
      const value = size === 4 ? view.getFloat32(at, scale < 0) : size === 2 ? view.getUint16(at) : bytes[at];
      row[sample] = size === 4 ? value : Math.min(value, maxval);
      if (size === 4 ? Number.isFinite(value) : value <= maxval) continue;
      sink.flag(size < 4 ? 'above maxval' : Number.isNaN(value) ? 'not a number' : 'infinite', y, sample, at, value);
    }
    sink.putRow(y, row);
  }
  return sink.surface;
}

export function readBinaryRows(raster: BinaryRaster, header: Header, sink: PixelSink, kept?: Progress): Surface {
  const { bytes, rowBytes, rowCount } = raster;
  const { width, height, coding, depth, maxval } = header;
  if (maxval !== 2 ** SAMPLE_BITS[coding] - 1) return readChecked(raster, header, sink, kept);
  const isWide = coding === 'u16';
  const unpack = coding === 'bit' ? unpackIndices(1, Int32Array.of(-1, OPAQUE)) : unpackSamples(depth, isWide);
  return surfaceOfRows({ width, height, pixelFormat: isWide ? 'rgba16' : 'rgba8' }, (y, target) =>
    y < rowCount ? unpack(bytes.subarray(y * rowBytes), target, width) : target.fill(0, 0, isWide ? 2 * width : width),
  );
}
