import { AssetError, type Position } from '../../asset/diagnostics';
import { checkTextureSize, type Texture, type TextureHeader } from '../../asset/texture';
import { HASH } from '../ascii';
import type { Raster } from '../unpack';
import { columnAt, endOfLine, endOfWord, lineAt, type NetpbmText, skipBlanks, wordAt } from './text';

/** How the raster holds a sample: as a digit or number in text, or in binary. */
export type SampleCoding = 'digit' | 'number' | 'bit' | 'u8' | 'u16' | 'f32';

export interface HeaderField {
  name: string;
  value: string;
  start: number;
  end: number;
}

export interface Header {
  magic: string;
  width: number;
  height: number;
  /** Samples in each pixel. */
  depth: number;
  maxval: number;
  /** PFM only. A negative scale means little-endian. */
  scale?: number;
  coding: SampleCoding;
  fields: HeaderField[];
  /** The index of the white space that ends the header. */
  end: number;
}

const MAX_MAXVAL = 65_535;
export const CHANNELS: readonly Texture['channels'][] = ['l', 'la', 'rgb', 'rgba'];

export function isPlain({ coding }: Header): boolean {
  return coding === 'digit' || coding === 'number';
}

export function isBitmap({ coding }: Header): boolean {
  return coding === 'digit' || coding === 'bit';
}

class HeaderScanner {
  at = 0;

  constructor(
    private readonly bytes: Uint8Array,
    readonly fields: HeaderField[] = [],
  ) {}

  get position(): Position {
    const start = this.fields.at(-1)?.start ?? 0;
    return { line: lineAt(this.bytes, start), column: columnAt(this.bytes, start) };
  }

  fault(message: string): AssetError {
    return new AssetError(message, this.position);
  }

  /** The next word, or with `endOf` the rest of the line. White space must follow, or the word may be half written. */
  word(name: string, endOf = endOfWord): string {
    const start = skipBlanks(this.bytes, this.at);
    this.at = endOf(this.bytes, start);
    if (this.at >= this.bytes.length) {
      const message = `The file ends inside its header, at the ${name.toLowerCase()}. It is still being written, or was cut short.`;
      throw new AssetError(message, { line: lineAt(this.bytes, start), unfinished: true });
    }
    const value = wordAt(this.bytes, start, this.at);
    this.fields.push({ name, value, start, end: this.at });
    return value;
  }

  integer(name: string, max = Infinity): number {
    const word = this.word(name);
    if (/^\+?\d+$/.test(word) && Number(word) >= 1 && Number(word) <= max) return Number(word);
    const range = max === Infinity ? 'above 0' : `from 1 to ${max}`;
    throw this.fault(`Expected the ${name.toLowerCase()}, a whole number ${range}, but found “${word}”.`);
  }
}

type Sizes = Pick<Header, 'width' | 'height' | 'depth' | 'maxval' | 'scale'>;

function readPamSizes(scanner: HeaderScanner): Sizes {
  const sizes: Partial<Sizes> = {};
  for (let keyword; (keyword = scanner.word('Keyword')) !== 'ENDHDR';) {
    if (keyword === 'WIDTH') sizes.width = scanner.integer('Width');
    else if (keyword === 'HEIGHT') sizes.height = scanner.integer('Height');
    else if (keyword === 'DEPTH') sizes.depth = scanner.integer('Depth', CHANNELS.length);
    else if (keyword === 'MAXVAL') sizes.maxval = scanner.integer('Maxval', MAX_MAXVAL);
    else if (keyword === 'TUPLTYPE') scanner.word('Tuple type', endOfLine);
    else throw scanner.fault(`Expected WIDTH, HEIGHT, DEPTH, MAXVAL, TUPLTYPE or ENDHDR, but found “${keyword}”.`);
  }
  const missing = (['width', 'height', 'depth', 'maxval'] as const).find((key) => sizes[key] === undefined);
  if (missing) throw scanner.fault(`The header has no ${missing.toUpperCase()} line before ENDHDR.`);
  return sizes as Sizes;
}

function readSizes(scanner: HeaderScanner, magic: string): Sizes {
  if (magic === 'P7') return readPamSizes(scanner);
  const size = { width: scanner.integer('Width'), height: scanner.integer('Height') };
  const depth = /[36F]/.test(magic) ? 3 : 1;
  if (/[14]/.test(magic)) return { ...size, depth, maxval: 1 };
  if (/\d/.test(magic)) return { depth, maxval: scanner.integer('Maxval', MAX_MAXVAL), ...size };
  const word = scanner.word('Scale');
  if (!Number(word)) throw scanner.fault(`Expected the scale, such as -1.0 for little-endian, but found “${word}”.`);
  return { ...size, depth, maxval: 1, scale: Number(word) };
}

const FIXED_CODINGS: Partial<Record<string, SampleCoding>> = {
  P1: 'digit',
  P2: 'number',
  P3: 'number',
  P4: 'bit',
  PF: 'f32',
  Pf: 'f32',
};

/** `fields` collects what was read, so that a caller has it even when this throws. */
export function readHeader({ bytes, isUtf16 }: NetpbmText, fields?: HeaderField[]): Header {
  const scanner = new HeaderScanner(bytes, fields);
  const magic = scanner.word('Magic number');
  if (!/^P[1-7Ff]$/.test(magic)) {
    throw scanner.fault(`Expected P1 to P7, PF or Pf and then white space, but found “${magic}”.`);
  }
  const sizes = readSizes(scanner, magic);
  checkTextureSize(sizes.width, sizes.height, scanner.position);
  const coding = FIXED_CODINGS[magic] ?? (sizes.maxval > 255 ? 'u16' : 'u8');
  const end = bytes[scanner.at] === HASH ? endOfLine(bytes, scanner.at) : scanner.at;
  const header = { magic, ...sizes, coding, fields: scanner.fields, end };
  if (isUtf16 && !isPlain(header)) {
    throw scanner.fault(
      `This binary ${magic} was saved as UTF-16 text, as PowerShell’s > does, and its pixels are lost. ` +
        'Open the output file in the program, in binary mode, or write P3.',
    );
  }
  return header;
}

export function textureHeaderOf(header: Header): TextureHeader & Required<Raster> {
  const { magic, width, height, depth, maxval, scale } = header;
  const samples = isBitmap(header) ? '1 bit' : scale === undefined ? `maxval ${maxval}` : '32-bit float';
  const data: TextureHeader['data'] = { magic, channels: depth, ...(scale === undefined ? { maxval } : { scale }) };
  const pixelFormat = scale !== undefined ? 'rgba32f' : maxval === 255 || isBitmap(header) ? 'rgba8' : 'rgba16';
  return { width, height, storedAs: `${magic}, ${samples}`, pixelFormat, data };
}
