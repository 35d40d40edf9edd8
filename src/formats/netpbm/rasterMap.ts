// Where each row and pixel of a raster lies in the file.
import { formatNumber } from '../../asset/description';
import { type ByteSource, dataView, memorySource } from '../../io/byteSource';
import { LF } from '../ascii';
import { readWhole } from '../dependencies';
import { type BinaryRaster, findRaster, pixelBits, rowsOf } from './binaryRaster';
import { type Header, isPlain } from './header';
import { PlainRaster } from './plainRaster';
import { columnAt, countLineEnds, lineAt, type NetpbmText, skipBlanks, textOf, wordAt } from './text';

/** One pixel, or in P4 the eight of one byte. Indices are into the text's bytes. */
export interface Cell {
  start: number;
  end: number;
  value: string;
  line?: number;
  /** In text: the place of its first bad sample, or else of its first. */
  place?(): { line: number; column: number };
}

/** The whole rows of a raster, in the order that they are stored. */
export interface RasterMap {
  rowCount: number;
  pixelsPerCell: number;
  /** `rowStart(rowCount)` is where the last row ends. */
  rowStart(row: number): number;
  rowLine(row: number): number | undefined;
  cells(row: number, first: number, end: number): Cell[] | Promise<Cell[]>;
}

function mapPlain({ bytes }: NetpbmText, header: Header, rowLimit: number): RasterMap {
  const raster = new PlainRaster(bytes, header);
  const starts = [skipBlanks(bytes, header.end)];
  const lines = [lineAt(bytes, starts[0])];
  for (let row = 0; row < rowLimit && raster.readRow(row); row++) {
    starts.push(skipBlanks(bytes, raster.at));
    lines.push(lines[row] + countLineEnds(bytes, starts[row], starts[row + 1]));
  }
  const cells = (row: number, first: number, end: number): Cell[] => {
    let [start, line] = [starts[row], lines[row]];
    raster.at = start;
    return Array.from({ length: end }, (_, x) => {
      let bad: number | undefined;
      const words = Array.from({ length: header.depth }, (_, channel) => {
        const from = skipBlanks(bytes, raster.at);
        raster.readSample(row, x * header.depth + channel);
        if (raster.faultAt === from) bad ??= from;
        return wordAt(bytes, from, raster.at);
      });
      const cell = { start, end: skipBlanks(bytes, raster.at), value: words.join(', '), line };
      const place = (at = bad ?? cell.start): { line: number; column: number } => ({
        line: cell.line + countLineEnds(bytes, cell.start, at),
        column: columnAt(bytes, at),
      });
      line += countLineEnds(bytes, start, cell.end);
      start = cell.end;
      return { ...cell, place };
    }).slice(first);
  };
  const rowCount = starts.length - 1;
  return { rowCount, pixelsPerCell: 1, rowStart: (row) => starts[row], rowLine: (row) => lines[row], cells };
}

function mapBinary(
  header: Header,
  raster: Omit<BinaryRaster, 'bytes' | 'isTextMode' | 'hasSpareBlanks'>,
  source: ByteSource,
  start = 0,
): RasterMap {
  const { rowBytes, rowCount, sourceIndex } = raster;
  const { coding, depth, scale = 0 } = header;
  const cellBytes = Math.ceil(pixelBits(header) / 8);
  const sampleText = (view: DataView, at: number): string => {
    if (coding === 'bit') return view.getUint8(at).toString(2).padStart(8, '0');
    if (coding === 'f32') return formatNumber(view.getFloat32(at, scale < 0), 7);
    return String(coding === 'u16' ? view.getUint16(at) : view.getUint8(at));
  };
  const cells = async (row: number, first: number, end: number): Promise<Cell[]> => {
    const from = row * rowBytes + first * cellBytes;
    // Zeros stand in if the file has shrunk meanwhile.
    const bytes = new Uint8Array((end - first) * cellBytes);
    await source.readInto(bytes, start + from);
    return Array.from({ length: end - first }, (_, index) => {
      const at = index * cellBytes;
      const samples = Array.from({ length: depth }, (_, channel) =>
        sampleText(dataView(bytes), at + (channel * cellBytes) / depth),
      );
      return { start: sourceIndex(from + at), end: sourceIndex(from + at + cellBytes), value: samples.join(', ') };
    });
  };
  const pixelsPerCell = coding === 'bit' ? 8 : 1;
  return { rowCount, pixelsPerCell, rowStart: (row) => sourceIndex(row * rowBytes), rowLine: () => undefined, cells };
}

/** `head` is the start of the file. A plain raster is scanned up to `rowLimit`, and a clean binary one not at all. */
export async function mapRaster(
  source: ByteSource,
  head: NetpbmText,
  header: Header,
  rowLimit = header.height,
): Promise<RasterMap> {
  if (!isPlain(header) && head.bytes[header.end] === LF) {
    const start = header.end + 1;
    const rows = rowsOf(header, source.size - head.fileOffset(start));
    return mapBinary(header, { ...rows, sourceIndex: (index) => start + index }, source, head.fileOffset(start));
  }
  const text = textOf(await readWhole(source));
  if (isPlain(header)) return mapPlain(text, header, rowLimit);
  const raster = findRaster(text.bytes, header);
  return mapBinary(header, raster, memorySource(raster.bytes));
}
