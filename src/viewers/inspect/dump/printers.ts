// The three forms of `helio dump`. Each is a visitor of the same walk.
import { countOf, formatCount } from '../../../asset/description';
import { payloadOffset } from '../../../asset/records';
import type { ByteSource } from '../../../io/byteSource';
import type { ByteRange, RecordRow } from '../messages';
import { chunksOf } from '../byteRanges';
import { type DumpOutput, ROW_BYTES } from './output';
import type { Elision, Visitor } from './walk';

/** Small enough that a chunk and its text stay in the processor's cache. */
const CHUNK_BYTES = 1 << 16;

export interface Printing {
  source: ByteSource;
  output: DumpOutput;
  /** Makes text from the file safe to print. */
  escape(text: string): string;
}

const offsetDigits = ({ size }: ByteSource): number => Math.max(8, 2 * Math.ceil(size.toString(16).length / 2));
const offsetColumn = (offset: number, digits: number): string =>
  offset.toString(16).toUpperCase().padStart(digits, '0');
const valueColumn = ({ value, mark }: RecordRow): string => [mark && `[${mark}]`, value].filter(Boolean).join(' ');
const elisionText = ({ count }: Elision): string => `… ${countOf(count, 'more record')}`;

/** The bytes that are a record's own: its tag and length where its children follow, and else all of them. */
function ownBytes(row: RecordRow, isOpen: boolean): ByteRange {
  return { offset: row.offset, size: isOpen ? payloadOffset(row) - row.offset : row.size };
}

export function treePrinter({ source, output, escape }: Printing): Visitor {
  const digits = offsetDigits(source);
  const sizeWidth = Math.max(4, formatCount(source.size).length);
  const line = (offset: string, size: string, name: string, type = '', path = '', value = ''): void => {
    const columns = [
      offset.padEnd(digits),
      size.padStart(sizeWidth),
      name.padEnd(32),
      type.padEnd(14),
      path.padEnd(20),
    ];
    output.text(`${escape(`${columns.join('  ')}  ${value}`.trimEnd())}\n`);
  };
  const rangeLine = (
    { offset, size }: ByteRange,
    depth: number,
    name: string,
    ...rest: string[]
  ): Promise<void> | void => {
    line(offsetColumn(offset, digits), formatCount(size), '  '.repeat(depth) + name, ...rest);
    return output.flushIfFull();
  };
  line('Offset', 'Size', 'Record', 'Type', 'Path', 'Value');
  return {
    enter(row, depth) {
      const name = row.line === undefined ? row.name : `${row.name} (line ${row.line})`;
      return rangeLine(row, depth, name, row.type, row.path, valueColumn(row));
    },
    elide: (elision, depth) => rangeLine(elision, depth, elisionText(elision)),
  };
}

/** Every byte once. A record starts a row, and is named at that row's end. */
export function hexPrinter({ source, output, escape }: Printing): Visitor {
  const digits = offsetDigits(source);
  const print = async (range: ByteRange, depth: number, text: string): Promise<void> => {
    const note = `  ${'  '.repeat(depth)}${escape(text)}\n`;
    if (range.size === 0) output.text(offsetColumn(range.offset, digits).padEnd(digits + 4 * ROW_BYTES + 3) + note);
    let offset = range.offset;
    for await (const chunk of chunksOf(source, range, CHUNK_BYTES)) {
      const noted = offset === range.offset ? Math.min(ROW_BYTES, chunk.length) : 0;
      if (noted > 0) output.hexRows(chunk.subarray(0, noted), offset, digits, note);
      output.hexRows(chunk.subarray(noted), offset + noted, digits);
      offset += chunk.length;
      await output.flushIfFull();
    }
  };
  return {
    enter(row, depth, isOpen) {
      const value = valueColumn(row);
      return print(ownBytes(row, isOpen), depth, `${row.path} ${row.name}: ${row.type}${value && ` = ${value}`}`);
    },
    elide: (elision, depth) => print(elision, depth, elisionText(elision)),
  };
}

/** The items of a JSON array of records. With `withHex`, each has its own bytes, so that together they are the file. */
export function jsonPrinter({ source, output }: Printing, withHex: boolean): Visitor {
  let separator = '';
  const print = async (fields: object, range: ByteRange, isOpen: boolean): Promise<void> => {
    output.text(separator + JSON.stringify(fields).slice(0, -1));
    if (withHex) {
      output.text(',"hex":"');
      for await (const chunk of chunksOf(source, range)) {
        output.text(Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length).toString('hex'));
        await output.flushIfFull();
      }
      output.text('"');
    }
    output.text(isOpen ? ',"children":[' : '}');
    separator = isOpen ? '' : ',';
    await output.flushIfFull();
  };
  return {
    enter(row, _depth, isOpen) {
      const { path, tag, name, type, offset, size, tagSize, lengthSize, value, mark, line, childCount } = row;
      const fields = { path, tag, name, type, offset, size, tagSize, lengthSize, value, mark, line, childCount };
      return print(fields, ownBytes(row, isOpen), isOpen);
    },
    elide: ({ count, ...range }) => print({ elided: count, ...range }, range, false),
    leave() {
      output.text(']}');
      separator = ',';
    },
  };
}
