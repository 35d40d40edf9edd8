// An OpenEXR file is a header for each of its parts, a table of offsets for each, and then chunks of pixels.
import { AssetError } from '../../asset/diagnostics';
import { checkTextureSize } from '../../asset/texture';
import { damaged, endsEarly } from '../imageFaults';
import { readStruct, sizeOf, textPreview } from '../struct';

export const START = { magic: 'u32', version: 'u8', flags: 'u24' } as const;
export const BOX = { left: 'i32', top: 'i32', right: 'i32', bottom: 'i32' } as const;
const TILES = { tileWidth: 'u32', tileHeight: 'u32', levelMode: 'u8' } as const;
const CHANNEL = { pixelType: 'u32', pLinear: 'u8', reserved: 'u24', xSampling: 'u32', ySampling: 'u32' } as const;

const [TILED_FLAG, MULTIPART_FLAG] = [2, 16];
const [MIP_LEVELS, RIP_LEVELS, ROUNDED_UP] = [1, 2, 16];
export const [HALF, FLOAT] = [1, 2];
export const TYPE_NAMES = ['32-bit integer', '16-bit float', '32-bit float'];
const COMPRESSIONS = [
  'none',
  'RLE',
  'ZIPS',
  'ZIP',
  'PIZ',
  'PXR24',
  'B44',
  'B44A',
  'DWAA',
  'DWAB',
  'HTJ2K256',
  'HTJ2K32',
];
/** The rows in a chunk of scanlines, by its compression. */
const CHUNK_ROWS = [1, 1, 1, 16, 32, 16, 32, 32, 32, 256, 256, 32];

const MAX_NAME_BYTES = 255;
const MAX_CHANNELS = 1024;
const MAX_ATTRIBUTES = 4096;
const MAX_PARTS = 256;

export interface Attribute {
  name: string;
  type: string;
  start: number;
  /** Of its value. */
  offset: number;
  value: Buffer;
}

export type Channel = Record<keyof typeof CHANNEL, number> & { name: string; sampleBytes: number };

export interface Part {
  attributes: Attribute[];
  /** Where its header starts and ends. */
  start: number;
  end: number;
  name?: string;
  channels: Channel[];
  compression: string;
  /** The data window. */
  left: number;
  top: number;
  width: number;
  height: number;
  /** A chunk of scanlines is as wide as the picture. */
  chunkWidth: number;
  chunkHeight: number;
  isTiled: boolean;
  /** Each pixel has any number of samples. */
  isDeep: boolean;
  /** The levels that have the sizes of a GPU's mips. */
  mipCount: number;
  /** The file has levels besides those. */
  hasOtherLevels: boolean;
  chunkCount: number;
}

export interface Chunk {
  part: number;
  start: number;
  /** Of its pixels. */
  offset: number;
  size: number;
  /** Absent for a level that is not read. */
  mip?: number;
  x: number;
  y: number;
}

function nameAt(file: Buffer, at: number): { name: string; end: number } {
  const length = file.subarray(at, at + MAX_NAME_BYTES + 1).indexOf(0);
  if (length >= 0) return { name: file.toString('utf8', at, at + length), end: at + length + 1 };
  throw at + MAX_NAME_BYTES < file.length
    ? damaged('EXR', 'a name has no end', at)
    : endsEarly(file, 'inside its header');
}

function attributeAt(file: Buffer, start: number): Attribute {
  const { name, end } = nameAt(file, start);
  const type = nameAt(file, end);
  const { size } = readStruct(file, type.end, { size: 'u32' });
  const offset = type.end + 4;
  if (offset + size > file.length) throw endsEarly(file, 'inside its header');
  return { name, type: type.name, start, offset, value: file.subarray(offset, offset + size) };
}

function channelsIn(file: Buffer, { offset, value }: Attribute): Channel[] {
  const channels: Channel[] = [];
  for (let at = offset; at < offset + value.length && file[at] !== 0;) {
    const { name, end } = nameAt(file, at);
    const fields = readStruct(file, end, CHANNEL);
    if (fields.pixelType > FLOAT || fields.xSampling < 1 || fields.ySampling < 1)
      throw damaged('EXR', `channel ${channels.length} has no known type or sampling`, end);
    if (channels.push({ ...fields, name, sampleBytes: fields.pixelType === HALF ? 2 : 4 }) > MAX_CHANNELS)
      throw new AssetError(`An EXR may have ${MAX_CHANNELS} channels in a part, and this one has more.`, {
        offset: at,
      });
    at = end + sizeOf(CHANNEL);
  }
  if (channels.length === 0) throw damaged('EXR', 'it has no channels', offset);
  return channels;
}

/** The tiles along a side, in each of `count` levels. */
function tilesAlong(side: number, tileSide: number, count: number, round: (value: number) => number): number[] {
  return Array.from({ length: count }, (_, level) => Math.ceil(Math.max(1, round(side / 2 ** level)) / tileSide));
}

type Levels = Pick<Part, 'chunkCount' | 'mipCount' | 'hasOtherLevels'>;

function levelsOf(width: number, height: number, tiles: Record<keyof typeof TILES, number>): Levels {
  const round = tiles.levelMode & ROUNDED_UP ? Math.ceil : Math.floor;
  const mode = tiles.levelMode & ~ROUNDED_UP;
  const countFor = (side: number): number =>
    mode === 0 ? 1 : 1 + round(Math.log2(mode === MIP_LEVELS ? Math.max(width, height) : side));
  const columns = tilesAlong(width, tiles.tileWidth, countFor(width), round);
  const rows = tilesAlong(height, tiles.tileHeight, countFor(height), round);
  const sum = (counts: number[]): number => counts.reduce((total, count) => total + count);
  const isHalved = round === Math.floor || [width, height].every((side) => Number.isInteger(Math.log2(side)));
  const hasMips = mode === MIP_LEVELS && isHalved;
  return {
    chunkCount:
      mode === RIP_LEVELS ? sum(columns) * sum(rows) : sum(columns.map((count, level) => count * rows[level])),
    mipCount: hasMips ? columns.length : 1,
    hasOtherLevels: mode !== 0 && !hasMips,
  };
}

export function findAttribute({ attributes }: Pick<Part, 'attributes'>, wanted: string): Attribute | undefined {
  return attributes.find(({ name }) => name === wanted);
}

function readPart(file: Buffer, start: number, flags: number): Part {
  const attributes: Attribute[] = [];
  let end = start;
  while (file[end] !== 0) {
    const attribute = attributeAt(file, end);
    if (attributes.push(attribute) > MAX_ATTRIBUTES)
      throw new AssetError(`An EXR may have ${MAX_ATTRIBUTES} attributes in a part, and this one has more.`, {
        offset: end,
      });
    end = attribute.offset + attribute.value.length;
  }
  const required = (name: string, size: number): Attribute => {
    const attribute = findAttribute({ attributes }, name);
    if (attribute && attribute.value.length >= size) return attribute;
    throw damaged('EXR', `its header has no ${name}`, attribute?.start ?? start);
  };
  const [name, type] = ['name', 'type'].map((wanted) => findAttribute({ attributes }, wanted)?.value);
  const window = required('dataWindow', sizeOf(BOX));
  const { left, top, right, bottom } = readStruct(file, window.offset, BOX);
  const [width, height] = [right - left + 1, bottom - top + 1];
  checkTextureSize(width, height, { offset: window.offset });
  const method = required('compression', 1);
  const compression = COMPRESSIONS.at(method.value[0]);
  if (!compression) throw damaged('EXR', `its compression is number ${method.value[0]}`, method.offset);
  const isTiled = (flags & TILED_FLAG) !== 0 || type?.includes('tile') === true;
  const tiles = isTiled
    ? readStruct(file, required('tiles', sizeOf(TILES)).offset, TILES)
    : { tileWidth: width, tileHeight: CHUNK_ROWS[method.value[0]], levelMode: 0 };
  if (tiles.tileWidth < 1 || tiles.tileHeight < 1 || (tiles.levelMode & ~ROUNDED_UP) > RIP_LEVELS)
    throw damaged('EXR', 'its tiles are empty or have no known levels', start);
  return {
    attributes,
    start,
    end: end + 1,
    name: name && textPreview(name),
    channels: channelsIn(file, required('channels', 1)),
    compression,
    left,
    top,
    width,
    height,
    chunkWidth: tiles.tileWidth,
    chunkHeight: tiles.tileHeight,
    isTiled,
    isDeep: type?.includes('deep') === true,
    ...levelsOf(width, height, tiles),
  };
}

export interface Contents {
  parts: Part[];
  isMultipart: boolean;
  /** Of the tables of offsets. */
  tableOffset: number;
  chunkCount: number;
}

export function readContents(file: Buffer): Contents {
  const { flags } = readStruct(file, 0, START);
  const isMultipart = (flags & MULTIPART_FLAG) !== 0;
  const parts = [readPart(file, sizeOf(START), flags)];
  let { end } = parts[0];
  for (; isMultipart && file[end] !== 0; end = parts.at(-1)!.end)
    if (parts.push(readPart(file, end, flags)) > MAX_PARTS)
      throw new AssetError(`An EXR may have ${MAX_PARTS} parts, and this one has more.`, { offset: end });
  const chunkCount = parts.reduce((sum, part) => sum + part.chunkCount, 0);
  return { parts, isMultipart, tableOffset: isMultipart ? end + 1 : end, chunkCount };
}

/** The whole chunks, in file order. The tables are not used, as a writer fills them in only when it has finished. */
export function* chunksOf(file: Buffer, { parts, isMultipart, tableOffset, chunkCount }: Contents): Generator<Chunk> {
  let at = tableOffset + 8 * chunkCount;
  const next = (): number => ((at += 4) <= file.length ? file.readInt32LE(at - 4) : 0);
  for (let count = 0; count < chunkCount; count++) {
    const start = at;
    const index = isMultipart ? next() : 0;
    const part = parts[index] as Part | undefined;
    if (!part) throw damaged('EXR', `a chunk belongs to part ${index}`, start);
    const [x, y] = part.isTiled ? [next() * part.chunkWidth, next() * part.chunkHeight] : [0, next() - part.top];
    const [levelX, levelY] = part.isTiled ? [next(), next()] : [0, 0];
    // A deep chunk has three sizes of 64 bits: of its counts, of its samples, and of those unpacked.
    const sizes = part.isDeep ? Array.from({ length: 6 }, next) : [next(), 0, 0];
    const size = (sizes[0] >>> 0) + (sizes[2] >>> 0);
    if (at + size > file.length) return;
    const mip = levelX === levelY && levelX >= 0 && levelX < part.mipCount ? levelX : undefined;
    yield { part: index, start, offset: at, size, mip, x, y };
    at += size;
  }
}
