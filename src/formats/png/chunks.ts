import { crc32 } from 'node:zlib';
import { parent, type RecordNode } from '../../asset/records';
import { endsEarly } from '../imageFaults';
import { fieldRecords, leaf, sizeOf, type Struct, textPreview } from '../struct';

export const SIGNATURE_BYTES = 8;

export const IHDR = {
  width: 'u32be',
  height: 'u32be',
  bitDepth: 'u8',
  colourType: 'u8',
  compression: 'u8',
  filterMethod: 'u8',
  interlace: 'u8',
} as const;

const KNOWN: Partial<Record<string, { meaning: string; struct?: Struct; isText?: boolean }>> = {
  IHDR: { meaning: 'Header', struct: IHDR },
  PLTE: { meaning: 'Palette' },
  tRNS: { meaning: 'Transparency' },
  IDAT: { meaning: 'Compressed pixels' },
  IEND: { meaning: 'End' },
  gAMA: { meaning: 'Gamma, times 100,000', struct: { gamma: 'u32be' } },
  cHRM: { meaning: 'Primaries' },
  sRGB: { meaning: 'sRGB colour', struct: { intent: 'u8' } },
  iCCP: { meaning: 'Colour profile' },
  eXIf: { meaning: 'EXIF' },
  pHYs: { meaning: 'Pixel size', struct: { pixelsPerUnitX: 'u32be', pixelsPerUnitY: 'u32be', unit: 'u8' } },
  acTL: { meaning: 'Animation', struct: { frames: 'u32be', plays: 'u32be' } },
  tEXt: { meaning: 'Text', isText: true },
  iTXt: { meaning: 'Text', isText: true },
  zTXt: { meaning: 'Compressed text' },
};

export interface Chunk {
  type: string;
  /** Of the payload, which follows a length and the type. */
  offset: number;
  payload: Buffer;
}

/** The whole chunks, up to IEND or the end of the file. */
export function* chunksOf(file: Buffer): Generator<Chunk> {
  for (let offset = SIGNATURE_BYTES + 8; offset <= file.length;) {
    const type = file.toString('latin1', offset - 4, offset);
    const end = offset + file.readUInt32BE(offset - 8);
    if (end + 4 > file.length) return;
    yield { type, offset, payload: file.subarray(offset, end) };
    if (type === 'IEND') return;
    offset = end + 12;
  }
}

function chunkRecord(file: Buffer, { type, offset, payload }: Chunk): RecordNode {
  const { meaning, struct, isText } = KNOWN[type] ?? {};
  const end = offset + payload.length;
  const crc = file.readUInt32BE(end);
  const check = leaf('CRC', end, 4, `0x${crc.toString(16).toUpperCase()}`, 'u32be');
  if (crc !== crc32(file.subarray(offset - 4, end)))
    Object.assign(check, { mark: 'fault', value: `${check.value}, which does not match the chunk` });
  const content =
    struct && sizeOf(struct) === payload.length
      ? fieldRecords(file, offset, struct)
      : [leaf('Data', offset, payload.length)];
  const facts = leaf(type, offset - 8, payload.length + 12, isText ? textPreview(payload) : meaning, 'chunk');
  return parent({ ...facts, lengthSize: 4, tagSize: 4 }, [...content.filter(({ size }) => size > 0), check]);
}

export function* records(file: Buffer): Generator<RecordNode> {
  yield leaf('Signature', 0, SIGNATURE_BYTES);
  for (const chunk of chunksOf(file)) {
    yield chunkRecord(file, chunk);
    if (chunk.type === 'IEND') return;
  }
  throw endsEarly(file, 'before its IEND chunk');
}
