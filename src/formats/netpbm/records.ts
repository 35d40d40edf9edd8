// A netpbm file's record tree, and the place of a picked pixel.
import { AssetError } from '../../asset/diagnostics';
import type { Located, Rect, Region } from '../../asset/links';
import { fileRecord, markedBytes, parent, type RecordChildren, type RecordNode } from '../../asset/records';
import type { ByteSource } from '../../io/byteSource';
import { readImageHead } from '../imageCodec';
import { HASH } from '../ascii';
import { pictureRow } from './binaryRaster';
import { CHANNELS, type Header, type HeaderField, isPlain, readHeader } from './header';
import { type Cell, mapRaster, type RasterMap } from './rasterMap';
import { countLineEnds, type NetpbmText, textOf, wordAt } from './text';

const MAX_VALUE_CHARACTERS = 120;

function span({ fileOffset }: NetpbmText, start: number, end: number): Located {
  return { offset: fileOffset(start), size: fileOffset(end) - fileOffset(start) };
}

function regionOf(rect?: Rect): Region {
  return { kind: 'surface', face: 0, mip: 0, rect };
}

function pagedChildren(
  count: number,
  make: (first: number, end: number) => RecordNode[] | Promise<RecordNode[]>,
): RecordChildren {
  return {
    count,
    indexed: true,
    slice: async (first, end) => (first < count ? make(first, Math.min(end, count)) : []),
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
      children: pagedChildren(Math.ceil(width / pixelsPerCell), async (first, end) =>
        (await map.cells(row, first, end)).map((cell, index) => cellRecord(cell, first + index)),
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

export async function netpbmRecords(source: ByteSource, name: string): Promise<RecordNode> {
  const text = textOf(await readImageHead(source));
  const fault = (index: number, message: string): RecordNode =>
    markedBytes('fault', text.fileOffset(index), source.size - text.fileOffset(index), message);
  const fields: HeaderField[] = [];
  let header: Header;
  try {
    header = readHeader(text, fields);
  } catch (error) {
    if (!(error instanceof AssetError)) throw error;
    const end = (error.details.unfinished ? fields.at(-1)?.end : fields.pop()?.start) ?? 0;
    return fileRecord(name, source.size, [headerRecord(text, fields, end), fault(end, error.message)]);
  }
  const map = await mapRaster(source, text, header);
  const children = [headerRecord(text, fields, map.rowStart(0))];
  if (map.rowCount > 0) children.push(rasterRecord(text, header, map));
  if (map.rowCount < header.height) {
    children.push(fault(map.rowStart(map.rowCount), `Only ${map.rowCount} of the ${header.height} rows are whole`));
  }
  return fileRecord(name, source.size, children);
}

export async function locatePixel(source: ByteSource, x: number, y: number): Promise<Located | undefined> {
  const text = textOf(await readImageHead(source));
  const header = readHeader(text);
  if (x < 0 || y < 0 || x >= header.width || y >= header.height) return undefined;
  const row = pictureRow(header, y);
  const map = await mapRaster(source, text, header, row + 1);
  if (row >= map.rowCount) return undefined;
  const index = Math.floor(x / map.pixelsPerCell);
  const [{ start, end, place }] = await map.cells(row, index, index + 1);
  return { ...span(text, start, end), ...place?.() };
}
