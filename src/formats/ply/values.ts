// The numbers after the header, one at a time, whether they are stored as bytes or as text.
import { AssetError, type Position } from '../../asset/diagnostics';
import { dataView } from '../../io/byteSource';
import { NumberLines } from '../numberLines';
import { type Element, type Header, Type, TYPE_BYTES } from './header';

export interface Values {
  /** The element in hand, for messages. */
  element: string;
  /** Of what comes next. */
  readonly offset: number;
  readonly position: Position;
  /** The most values that the rest of the file can hold. */
  readonly room: number;
  next(type: Type): number;
  /** Throws unless the rest of the file can hold this many rows of these types. */
  expect(count: number, types: Type[]): void;
  hasMore(): boolean;
  /** Call before waiting. */
  release?(): void;
}

/** The types that each row has at least. */
export const leastTypes = ({ properties }: Element): Type[] =>
  properties.map(({ type, countType }) => countType ?? type);

export const bytesOf = (types: Type[]): number => types.reduce((sum: number, type) => sum + TYPE_BYTES[type], 0);

export class BinaryValues implements Values {
  element = '';
  private readonly size: number;

  constructor(
    private readonly view: DataView,
    public offset: number,
    private readonly isLittleEndian: boolean,
  ) {
    this.size = view.byteLength;
  }

  get position(): Position {
    return { offset: this.offset };
  }

  get room(): number {
    return this.size - this.offset;
  }

  next(type: Type): number {
    const { view, offset, isLittleEndian } = this;
    if ((this.offset += TYPE_BYTES[type]) > this.size) throw this.cutShort();
    switch (type) {
      case Type.Float32:
        return view.getFloat32(offset, isLittleEndian);
      case Type.Int32:
        return view.getInt32(offset, isLittleEndian);
      case Type.Uint8:
        return view.getUint8(offset);
      case Type.Uint32:
        return view.getUint32(offset, isLittleEndian);
      case Type.Float64:
        return view.getFloat64(offset, isLittleEndian);
      case Type.Uint16:
        return view.getUint16(offset, isLittleEndian);
      case Type.Int16:
        return view.getInt16(offset, isLittleEndian);
      case Type.Int8:
        return view.getInt8(offset);
    }
  }

  expect(count: number, types: Type[]): void {
    if (this.offset + count * bytesOf(types) > this.size) throw this.cutShort();
  }

  /** Some writers end the data with a line break. */
  hasMore(): boolean {
    return this.size - this.offset > 2;
  }

  private cutShort(): AssetError {
    const message = `The file ends inside its “${this.element}” element, so it is cut short. Export or copy it again.`;
    return new AssetError(message, { offset: this.size, unfinished: true });
  }
}

/** A row is usually a line, but need not be. */
class TextValues implements Values {
  element = '';
  private readonly lines: NumberLines;
  private taken = 0;

  constructor(bytes: Uint8Array, { lineCount }: Header) {
    this.lines = new NumberLines(bytes);
    while (this.lines.line < lineCount && this.lines.next());
    this.taken = this.lines.count;
  }

  get offset(): number {
    return this.lines.nextOffset;
  }

  get position(): Position {
    return { line: this.lines.line };
  }

  get room(): number {
    return this.lines.room + this.lines.count - this.taken;
  }

  next(): number {
    const { lines } = this;
    if (this.taken === lines.count) {
      if (!lines.next()) throw lines.cutShort(`inside its “${this.element}” element`);
      this.taken = 0;
    }
    const value = lines.numbers[this.taken++];
    // Scanners write "nan" for a point that they did not see.
    if (Number.isNaN(value) && !/nan|inf|#ind/i.test(lines.text))
      throw lines.fault(`The values of “${this.element}” are numbers`);
    return value;
  }

  expect(count: number, types: Type[]): void {
    if (count * types.length > this.room) throw this.lines.cutShort(`inside its “${this.element}” element`);
  }

  release(): void {
    this.lines.release();
  }

  hasMore(): boolean {
    return this.taken < this.lines.count || this.lines.next();
  }
}

export function valuesOf(bytes: Uint8Array, header: Header): Values {
  if (header.encoding === 'ascii') return new TextValues(bytes, header);
  return new BinaryValues(dataView(bytes), header.end, header.encoding === 'binary_little_endian');
}
