import { formatNumber } from '../../asset/description';
import { parent, type RecordNode } from '../../asset/records';
import { mipSide } from '../../asset/texture';
import { endsEarly } from '../imageFaults';
import { leaf, structRecord, textPreview } from '../struct';
import { type Attribute, type Chunk, chunksOf, type Part, readContents, START, TYPE_NAMES } from './header';

const MAX_NUMBERS = 16;

function valueText({ type, value }: Attribute, part: Part): string | undefined {
  const numbers = (read: (at: number) => number | string): string =>
    Array.from({ length: Math.min(MAX_NUMBERS, value.length >> 2) }, (_, index) => read(4 * index)).join(', ');
  if (/^(int|box2i|v[23]i|rational|tiledesc)$/.test(type)) return numbers((at) => value.readInt32LE(at));
  if (/^(float|box2f|v[23]f|m(33|44)f|chromaticities)$/.test(type))
    return numbers((at) => formatNumber(value.readFloatLE(at), 7));
  if (type === 'string') return textPreview(value);
  if (type === 'compression') return part.compression;
  if (type === 'chlist')
    return part.channels.map(({ name, pixelType }) => `${name} (${TYPE_NAMES[pixelType]})`).join(', ');
  return value.length === 1 ? String(value[0]) : undefined;
}

function headerRecord(part: Part): RecordNode {
  const attributes = part.attributes.map((attribute) => {
    const { name, type, start, offset, value } = attribute;
    const facts = leaf(name, start, offset + value.length - start, valueText(attribute, part), type);
    return { ...facts, tagSize: offset - start - 4, lengthSize: 4 };
  });
  return parent(leaf('Header', part.start, part.end - part.start, part.name, 'attributes'), attributes, 'padding');
}

function chunkRecord({ start, offset, size, mip, x, y }: Chunk, part: Part): RecordNode {
  const place = part.isTiled ? `Tile at ${x}, ${y}` : `Rows from ${y}`;
  const value = [part.name, mip === undefined ? 'another level' : mip > 0 && `mip ${mip}`].filter(Boolean).join(', ');
  const width = Math.min(part.chunkWidth, mipSide(part.width, mip ?? 0) - x);
  const height = Math.min(part.chunkHeight, mipSide(part.height, mip ?? 0) - y);
  return {
    ...leaf(place, start, offset + size - start, value || undefined, `${part.compression} chunk`),
    tag: 'chunk',
    tagSize: offset - start - 4,
    lengthSize: 4,
    region: mip === undefined ? undefined : { kind: 'surface', face: 0, mip, rect: { x, y, width, height } },
  };
}

export function* records(file: Buffer): Generator<RecordNode> {
  yield structRecord('Start', file, 0, START);
  const contents = readContents(file);
  const { parts, isMultipart, tableOffset, chunkCount } = contents;
  yield* parts.map(headerRecord);
  if (isMultipart) yield leaf('End of headers', tableOffset - 1, 1);
  yield leaf('Offsets', tableOffset, 8 * chunkCount, undefined, `u64[${chunkCount}]`);
  let count = 0;
  for (const chunk of chunksOf(file, contents)) {
    yield chunkRecord(chunk, parts[chunk.part]);
    count++;
  }
  if (count < chunkCount) throw endsEarly(file, 'before its last chunk');
}
