// Where each row and pixel of a netpbm file lies: its record tree, and the place of a picked pixel.
import { formatNumber } from '../../asset/description';
import { AssetError } from '../../asset/diagnostics';
import type { Located, Rect, Region } from '../../asset/links';
import { fileRecord, markedBytes, parent, type RecordChildren, type RecordNode } from '../../asset/records';
import { dataView } from '../../io/byteSource';
import { findRaster, pictureRow, pixelBits } from './binaryRaster';
import { CHANNELS, type Header, type HeaderField, isPlain, readHeader } from './header';
import { PlainRaster } from './plainRaster';
import { countLineEnds, HASH, lineAt, type NetpbmText, skipBlanks, textOf, wordAt } from './text';

/** One pixel, or in P4 the eight of one byte. Indices are into the text's bytes. */
interface Cell {
  start: number;
  end: number;
  value: string;
  line?: number;
}

/** The whole rows of a raster, in the order that they are stored. */
interface RasterMap {
  rowCount: number;
  pixelsPerCell: number;
  /** `rowStart(rowCount)` is where the last row ends. */
  rowStart(row: number): number;
  rowLine(row: number): number | undefined;
  cells(row: number, first: number, end: number): Cell[];
}

const MAX_VALUE_CHARACTERS = 120;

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
      const words = Array.from({ length: header.depth }, (_, channel) => {
        const from = skipBlanks(bytes, raster.at);
        raster.readSample(row, x * header.depth + channel);
        return wordAt(bytes, from, raster.at);
      });
      const cell = { start, end: skipBlanks(bytes, raster.at), value: words.join(', '), line };
      line += countLineEnds(bytes, start, cell.end);
      start = cell.end;
      return cell;
    }).slice(first);
  };
  const rowCount = starts.length - 1;
  return { rowCount, pixelsPerCell: 1, rowStart: (row) => starts[row], rowLine: (row) => lines[row], cells };
}

function mapBinary(text: NetpbmText, header: Header): RasterMap {
  const { bytes, rowBytes, rowCount, sourceIndex } = findRaster(text.bytes, header);
  const { coding, depth, scale = 0 } = header;
  const view = dataView(bytes);
  const cellBytes = Math.ceil(pixelBits(header) / 8);
  const sampleText = (at: number): string => {
    if (coding === 'bit') return bytes[at].toString(2).padStart(8, '0');
    if (coding === 'f32') return formatNumber(view.getFloat32(at, scale < 0), 7);
    return String(coding === 'u16' ? view.getUint16(at) : bytes[at]);
  };
  const cell = (at: number): Cell => ({
    start: sourceIndex(at),
    end: sourceIndex(at + cellBytes),
    value: Array.from({ length: depth }, (_, channel) => sampleText(at + (channel * cellBytes) / depth)).join(', '),
  });
  return {
    rowCount,
    pixelsPerCell: coding === 'bit' ? 8 : 1,
    rowStart: (row) => sourceIndex(row * rowBytes),
    rowLine: () => undefined,
    cells: (row, first, end) =>
      Array.from({ length: end - first }, (_, index) => cell(row * rowBytes + (first + index) * cellBytes)),
  };
}

function mapRaster(text: NetpbmText, header: Header, rowLimit = header.height): RasterMap {
  return isPlain(header) ? mapPlain(text, header, rowLimit) : mapBinary(text, header);
}

function span({ fileOffset }: NetpbmText, start: number, end: number): Located {
  return { offset: fileOffset(start), size: fileOffset(end) - fileOffset(start) };
}

function regionOf(rect?: Rect): Region {
  return { kind: 'surface', face: 0, mip: 0, rect };
}

function pagedChildren(count: number, make: (first: number, end: number) => RecordNode[]): RecordChildren {
  return {
    count,
    indexed: true,
    slice: (first, end) => Promise.resolve(first < count ? make(first, Math.min(end, count)) : []),
  };
}

function rasterRecord(text: NetpbmText, header: Header, map: RasterMap): RecordNode {
  const { width, depth, coding } = header;
  const { rowCount, pixelsPerCell } = map;
  const type = `${isPlain(header) ? 'text' : coding === 'u16' ? 'u16be' : coding}[${depth * pixelsPerCell}]`;
  const rowRecord = (row: number): RecordNode => {
    const y = pictureRow(header, row);
    const cellRecord = ({ start, end, value, line }: Cell, index: number): RecordNode => {
      const x = index * pixelsPerCell;
      const region = regionOf({ x, y, width: Math.min(pixelsPerCell, width - x), height: 1 });
      const name = `${pixelsPerCell > 1 ? 'Pixels from' : 'Pixel'} ${x}, ${y}`;
      return { tag: String(index), name, type, ...span(text, start, end), value, line, region };
    };
    return {
      tag: String(row),
      name: `Row ${y}`,
      type: `pixel[${width}]`,
      ...span(text, map.rowStart(row), map.rowStart(row + 1)),
      line: map.rowLine(row),
      region: regionOf({ x: 0, y, width, height: 1 }),
      children: pagedChildren(Math.ceil(width / pixelsPerCell), (first, end) =>
        map.cells(row, first, end).map((cell, index) => cellRecord(cell, first + index)),
      ),
    };
  };
  return {
    tag: 'raster',
    name: 'Raster',
    type: `row[${rowCount}]`,
    ...span(text, map.rowStart(0), map.rowStart(rowCount)),
    value: `${CHANNELS[depth - 1].toUpperCase()}, ${coding === 'f32' ? 'bottom' : 'top'} row first`,
    line: map.rowLine(0),
    region: regionOf(),
    children: pagedChildren(rowCount, (first, end) =>
      Array.from({ length: end - first }, (_, index) => rowRecord(first + index)),
    ),
  };
}

/** The fields, and the white space and comments around them, up to `end`. */
function headerRecord(text: NetpbmText, fields: readonly HeaderField[], end: number): RecordNode {
  const { bytes, fileOffset } = text;
  const children: RecordNode[] = [];
  let [at, line] = [0, 1];
  const add = (name: string, to: number, details: Partial<RecordNode>): void => {
    const tag = name.toLowerCase().replaceAll(' ', '-');
    children.push({ tag, name, type: 'text', ...span(text, at, to), line, ...details });
    line += countLineEnds(bytes, at, to);
    at = to;
  };
  const addBlanks = (to: number): void => {
    const hash = bytes.subarray(0, to).indexOf(HASH, at);
    if (hash >= 0) add('Comment', to, { value: wordAt(bytes, hash, to, MAX_VALUE_CHARACTERS).replace(/\?+$/, '') });
    else if (to > at) add('White space', to, { mark: 'padding' });
  };
  if (fileOffset(0) > 0)
    children.push({ tag: 'bom', name: 'Byte-order mark', type: 'bytes', offset: 0, size: fileOffset(0) });
  for (const field of fields) {
    addBlanks(field.start);
    add(field.name, field.end, { value: field.value });
  }
  addBlanks(end);
  return parent({ tag: 'header', name: 'Header', type: 'text', offset: 0, size: fileOffset(end), line: 1 }, children);
}

export function netpbmRecords(file: Uint8Array, name: string): RecordNode {
  const text = textOf(file);
  const fault = (index: number, message: string): RecordNode =>
    markedBytes('fault', text.fileOffset(index), file.length - text.fileOffset(index), message);
  const fields: HeaderField[] = [];
  let header: Header;
  try {
    header = readHeader(text, fields);
  } catch (error) {
    if (!(error instanceof AssetError)) throw error;
    const end = (error.details.unfinished ? fields.at(-1)?.end : fields.pop()?.start) ?? 0;
    return fileRecord(name, file.length, [headerRecord(text, fields, end), fault(end, error.message)]);
  }
  const map = mapRaster(text, header);
  const children = [headerRecord(text, fields, map.rowStart(0))];
  if (map.rowCount > 0) children.push(rasterRecord(text, header, map));
  if (map.rowCount < header.height) {
    children.push(fault(map.rowStart(map.rowCount), `Only ${map.rowCount} of the ${header.height} rows are whole`));
  }
  return fileRecord(name, file.length, children);
}

export function locatePixel(file: Uint8Array, x: number, y: number): Located | undefined {
  const text = textOf(file);
  const header = readHeader(text);
  if (x < 0 || y < 0 || x >= header.width || y >= header.height) return undefined;
  const row = pictureRow(header, y);
  const map = mapRaster(text, header, row + 1);
  if (row >= map.rowCount) return undefined;
  const index = Math.floor(x / map.pixelsPerCell);
  const [{ start, end, line }] = map.cells(row, index, index + 1);
  return { ...span(text, start, end), line };
}
