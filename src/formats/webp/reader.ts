// The RIFF container is read here, and libwebp decodes the pixels.
import start, { type WebPModule } from '@jsquash/webp/codec/dec/webp_dec.js';
import { countOf } from '../../asset/description';
import { parent, type RecordNode } from '../../asset/records';
import type { RgbaImage, Size } from '../../asset/texture';
import { blankImage } from '../../texture/rgba';
import { type ImageHeader, readerOf } from '../imageCodec';
import { checkDecodedSize, damaged, endsEarly, withinChunkLimit } from '../imageFaults';
import { exifOrientation } from '../orientation';
import { fieldRecords, leaf, readStruct, sizeOf, type Struct, structRecord } from '../struct';
import { reusing, scriptedLibrary } from '../wasmLibrary';
import { WASM_BASE64 } from './generated/webpWasm';

const RIFF = { magic: 'u32', size: 'u32', form: 'u32' } as const;
const CANVAS = { flags: 'u32', lastColumn: 'u24', lastRow: 'u24' } as const;
const FRAME = {
  halfLeft: 'u24',
  halfTop: 'u24',
  lastColumn: 'u24',
  lastRow: 'u24',
  milliseconds: 'u24',
  flags: 'u8',
} as const;
const LOSSY = { frameTag: 'u24', startCode: 'u24', width: 'u16', height: 'u16' } as const;
const LOSSLESS = { signature: 'u8', sizeAndAlpha: 'u32' } as const;

const KNOWN: Partial<Record<string, { meaning: string; struct?: Struct }>> = {
  VP8X: { meaning: 'Canvas', struct: CANVAS },
  'VP8 ': { meaning: 'Lossy pixels', struct: LOSSY },
  VP8L: { meaning: 'Lossless pixels', struct: LOSSLESS },
  ALPH: { meaning: 'Alpha' },
  ANIM: { meaning: 'Animation', struct: { background: 'u32', loops: 'u16' } },
  ANMF: { meaning: 'Frame', struct: FRAME },
  ICCP: { meaning: 'Colour profile' },
  EXIF: { meaning: 'EXIF' },
  'XMP ': { meaning: 'XMP' },
};

const CHUNK_HEADER_BYTES = 8;
const ALPHA_FLAG = 16;
const SIDE_MASK = 0x3fff;

const withDecoder = reusing(scriptedLibrary<WebPModule>(start as (options: object) => unknown, () => WASM_BASE64));

interface Chunk {
  type: string;
  /** Of the payload. The file may end before it does. */
  offset: number;
  size: number;
}

interface WebpHeader extends ImageHeader {
  chunks: Chunk[];
  frames: Chunk[];
}

const riffEnd = (file: Buffer): number => CHUNK_HEADER_BYTES + readStruct(file, 0, RIFF).size;

/** Each is padded to an even length. */
function* chunksOf(file: Buffer, from = sizeOf(RIFF), end = riffEnd(file)): Generator<Chunk> {
  for (let offset = from + CHUNK_HEADER_BYTES; offset <= Math.min(end, file.length);) {
    const size = file.readUInt32LE(offset - 4);
    yield { type: file.toString('latin1', offset - CHUNK_HEADER_BYTES, offset - 4), offset, size };
    offset += size + (size & 1) + CHUNK_HEADER_BYTES;
  }
}

function sizeIn(file: Buffer, { type, offset }: Chunk): { width: number; height: number; hasAlpha: boolean } {
  if (type === 'VP8X') {
    const { flags, lastColumn, lastRow } = readStruct(file, offset, CANVAS);
    return { width: lastColumn + 1, height: lastRow + 1, hasAlpha: (flags & ALPHA_FLAG) !== 0 };
  }
  if (type === 'VP8L') {
    const bits = readStruct(file, offset, LOSSLESS).sizeAndAlpha;
    return {
      width: (bits & SIDE_MASK) + 1,
      height: ((bits >> 14) & SIDE_MASK) + 1,
      hasAlpha: ((bits >> 28) & 1) === 1,
    };
  }
  if (type !== 'VP8 ') throw damaged('WebP', 'its first chunk is no picture', sizeOf(RIFF));
  const { width, height } = readStruct(file, offset, LOSSY);
  return { width: width & SIDE_MASK, height: height & SIDE_MASK, hasAlpha: false };
}

function readHeader(file: Buffer): WebpHeader {
  const chunks = [...withinChunkLimit(chunksOf(file))];
  if (chunks.length === 0) throw endsEarly(file, 'inside its header');
  const payloadOf = (wanted: string): Buffer | undefined => {
    const chunk = chunks.find(({ type }) => type === wanted);
    return chunk && file.subarray(chunk.offset, chunk.offset + chunk.size);
  };
  const frames = chunks.filter(({ type }) => type === 'ANMF');
  const { width, height, hasAlpha } = sizeIn(file, chunks[0]);
  return {
    width,
    height,
    storedAs: `8-bit ${hasAlpha ? 'RGBA' : 'RGB'}, ${payloadOf('ANIM') ? 'animated' : payloadOf('VP8L') ? 'lossless' : 'lossy'}`,
    // A frame need not cover its canvas.
    channels: hasAlpha || frames.length > 0 ? 'rgba' : 'rgb',
    profile: payloadOf('ICCP'),
    orientation: exifOrientation(payloadOf('EXIF')),
    chunks,
    frames,
  };
}

function decode(file: Buffer, { width, height }: Size, offset: number): RgbaImage {
  const image = withDecoder(4 * width * height + file.length, (webp) => webp.decode(file as BufferSource));
  if (!image) throw damaged('WebP', 'its pixels cannot be decoded', offset);
  return { width: image.width, height: image.height, data: new Uint8Array(image.data.buffer) };
}

/** The library reads only still pictures, so the frame's chunks are made into one, under a canvas of their own size. */
function decodeFrame(file: Buffer, { width, height, chunks }: WebpHeader, { offset, size }: Chunk): RgbaImage {
  const { halfLeft, halfTop, lastColumn, lastRow } = readStruct(file, offset, FRAME);
  if (2 * halfLeft + lastColumn >= width || 2 * halfTop + lastRow >= height)
    throw damaged('WebP', 'its first frame leaves the canvas', offset);
  const canvas = chunks[0].offset;
  const still = Buffer.concat([
    file.subarray(0, canvas + sizeOf(CANVAS)),
    file.subarray(offset + sizeOf(FRAME), offset + size),
  ]);
  still.writeUInt32LE(still.length - CHUNK_HEADER_BYTES, 4);
  still[canvas] = ALPHA_FLAG;
  still.writeUIntLE(lastColumn, canvas + 4, 3);
  still.writeUIntLE(lastRow, canvas + 7, 3);
  const frame = decode(still, { width, height }, offset);
  const image = blankImage(width, height);
  for (let y = 0, rowBytes = 4 * frame.width; y < frame.height; y++)
    image.data.set(
      frame.data.subarray(y * rowBytes, (y + 1) * rowBytes),
      4 * ((2 * halfTop + y) * width + 2 * halfLeft),
    );
  return image;
}

function chunkRecord(file: Buffer, { type, offset, size }: Chunk): RecordNode {
  const { meaning, struct = {} } = KNOWN[type] ?? {};
  const padding = size & 1 && offset + size < file.length ? 1 : 0;
  const whole = leaf(type.trim(), offset - CHUNK_HEADER_BYTES, CHUNK_HEADER_BYTES + size + padding, meaning, 'chunk');
  const facts = { ...whole, tagSize: 4, lengthSize: 4 };
  const fieldBytes = sizeOf(struct);
  if (fieldBytes === 0 || fieldBytes > size) return facts;
  const data = size > fieldBytes ? [leaf('Data', offset + fieldBytes, size - fieldBytes)] : [];
  return parent(facts, [...fieldRecords(file, offset, struct), ...data], 'padding');
}

export const reader = readerOf({
  readHeader,

  readPixels(file, header, diagnostics) {
    const { width, height, chunks, frames } = header;
    if (riffEnd(file) > file.length) throw endsEarly(file, 'before its last chunk');
    // The library holds the picture too.
    checkDecodedSize(8 * width * height, file);
    if (frames.length === 0 || chunks[0].type !== 'VP8X')
      return { surfaces: [[decode(file, header, chunks[0].offset)]] };
    const message = `This is an animation of ${countOf(frames.length, 'frame')}, and only the first is read.`;
    diagnostics.push({ severity: 'info', message });
    return { surfaces: [[decodeFrame(file, header, frames[0])]], data: { frames: frames.length } };
  },

  *records(file) {
    yield structRecord('Header', file, 0, RIFF, { magic: 'RIFF', form: 'WEBP' });
    for (const chunk of chunksOf(file)) yield chunkRecord(file, chunk);
  },
});
