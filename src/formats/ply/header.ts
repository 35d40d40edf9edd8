import { formatBytes } from '../../asset/description';
import { AssetError } from '../../asset/diagnostics';
import { decodeText } from '../../io/text';
import { quoted } from '../faults';

export const MAX_HEADER_BYTES = 1 << 18;

export const enum Type {
  Int8,
  Uint8,
  Int16,
  Uint16,
  Int32,
  Uint32,
  Float32,
  Float64,
}

/** Both by `Type`. */
export const TYPE_BYTES = [1, 1, 2, 2, 4, 4, 4, 8];
const TYPE_NAMES = [
  'char int8',
  'uchar uint8',
  'short int16',
  'ushort uint16',
  'int int32',
  'uint uint32',
  'float float32',
  'double float64',
];

const ENCODINGS = ['ascii', 'binary_little_endian', 'binary_big_endian'] as const;

export interface Property {
  name: string;
  type: Type;
  /** For a list, the type of its length. */
  countType?: Type;
}

export interface Element {
  name: string;
  count: number;
  properties: Property[];
  line: number;
}

export interface Header {
  encoding: (typeof ENCODINGS)[number];
  elements: Element[];
  /** MeshLab names each image in a comment. */
  textures: { name: string; line: number }[];
  lineCount: number;
  /** Where binary data starts. */
  end: number;
}

/** Writers end the last line as they end the first. That tells a CR and then a first data byte of 10 from a CRLF. */
function endOf(bytes: Uint8Array): number {
  const head = Buffer.from(bytes.subarray(0, MAX_HEADER_BYTES)).toString('latin1');
  const end = (/^[^\r\n]*\r(?!\n)/.test(head) ? /[\r\n]end_header[ \t]*[\r\n]/ : /\nend_header[ \t\r]*\n/).exec(head);
  return end ? end.index + end[0].length : bytes.length;
}

function propertyOf(words: string[], fail: (rule: string) => never): Property {
  const typeOf = (word = ''): Type => {
    const type = TYPE_NAMES.findIndex((names) => names.split(' ').includes(word));
    return type >= 0 ? type : fail('A property’s type is char, short, int, their unsigned kinds, float or double');
  };
  if (words[0] === 'list')
    return { countType: typeOf(words[1]), type: typeOf(words[2]), name: words.slice(3).join(' ') };
  return { type: typeOf(words[0]), name: words.slice(1).join(' ') };
}

export function readHeader(bytes: Uint8Array): Header {
  const end = endOf(bytes);
  const lines = decodeText(bytes.subarray(0, Math.min(end, MAX_HEADER_BYTES))).split(/\r*\n|\r/);
  const last = lines.findIndex((text) => text.trim() === 'end_header');
  if (last < 0) {
    const unfinished = bytes.length < MAX_HEADER_BYTES;
    const where = unfinished ? ', so the file seems to be cut short' : ` in its first ${formatBytes(MAX_HEADER_BYTES)}`;
    throw new AssetError(`The header has no “end_header” line${where}. Export or copy it again.`, {
      line: lines.length,
      unfinished,
    });
  }
  let encoding: Header['encoding'] | undefined;
  const [elements, textures]: [Header['elements'], Header['textures']] = [[], []];
  lines.slice(0, last).forEach((text, index) => {
    const line = index + 1;
    const fail = (rule: string): never => {
      throw new AssetError(`${rule}, but the line is ${quoted(text.trim())}.`, { line });
    };
    const [keyword, ...words] = text.trim().split(/\s+/);
    const texture = /^\s*comment\s+TextureFile\s+(\S.*)/i.exec(text)?.[1].trim();
    if (texture) textures.push({ name: texture, line });
    if (keyword === 'format')
      encoding = ENCODINGS.find((name) => name === words[0]) ?? fail(`The format is one of ${ENCODINGS.join(', ')}`);
    if (keyword === 'element') {
      if (!/^\d+$/.test(words[1])) fail('An element needs a name and a count');
      elements.push({ name: words[0], count: Number(words[1]), properties: [], line });
    }
    if (keyword === 'property')
      (elements.at(-1) ?? fail('An element comes before its properties')).properties.push(propertyOf(words, fail));
  });
  if (!encoding) throw new AssetError('The header has no “format” line.', { line: 2 });
  return { encoding, elements, textures, lineCount: last + 1, end };
}
