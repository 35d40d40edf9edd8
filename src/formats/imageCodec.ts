// What the source image formats have in common: each is an ImageCodec, from which its reader is made.
import { basename } from 'pathe';
import type { Description } from '../asset/description';
import { AssetError, type Diagnostic } from '../asset/diagnostics';
import type { FormatReader } from '../asset/format';
import { fileRecord, markedBytes, parent, type RecordNode } from '../asset/records';
import { checkTextureSize, describeHeader, type Surface, type Texture, type TextureHeader } from '../asset/texture';
import { type ByteSource, readRange } from '../io/byteSource';
import { profileFact, profileOf } from './colourProfile';
import { MAX_WHOLE_FILE_BYTES } from './dependencies';
import { orientationFact, turned, turnedSize } from './orientation';
import { type Raster, SAMPLES } from './unpack';

export interface ImageHeader extends TextureHeader, Raster, Pick<Texture, 'channels'> {
  linear?: boolean;
  /** How the stored picture is turned or mirrored, by EXIF's numbers. The size is the stored one. */
  orientation?: number;
  /** An ICC profile. */
  profile?: Buffer;
}

/** The surfaces as they are stored, and whatever else the header did not tell. */
export type Pixels = Partial<Texture> & { surfaces: Surface[][] };

export interface ImageCodec<Header extends ImageHeader> {
  /** `file` may be only the start. */
  readHeader(file: Buffer): Header;
  /** Checks first that the file is long enough for the size that it declares. */
  readPixels(file: Buffer, header: Header, diagnostics: Diagnostic[]): Pixels;
  /** The top of the record tree, in file order. An AssetError marks the rest of the file as the fault. */
  records(file: Buffer): Iterable<RecordNode>;
}

/** A JPEG's size may follow a preview picture and a colour profile. */
const PEEK_BYTES = 2 << 20;
/** The rest of a file is then one record. */
const MAX_RECORDS = 100_000;
const MIN_GROUP = 8;

export function readImageHead(source: ByteSource): Promise<Buffer> {
  return readRange(source, 0, PEEK_BYTES).then(asBuffer);
}

function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** What the header says of the picture as it is shown. */
function shownHeader(header: ImageHeader): TextureHeader {
  const { storedAs, data, orientation = 1, profile } = header;
  const facts = [...(header.facts ?? [])];
  if (orientation !== 1) facts.push(orientationFact(orientation));
  if (profile) facts.push(profileFact(profile));
  return { storedAs, facts, data, ...turnedSize(header, orientation) };
}

/** With the memory that a decoded pixel takes, by which a cook admits its jobs. */
export function describeRaster(header: TextureHeader & Raster): Description {
  const bytesPerPixel = 4 * SAMPLES[header.pixelFormat ?? 'rgba8'].words;
  return describeHeader(Object.assign({}, header, { data: { bytesPerPixel, ...header.data } }));
}

export function textureOf(header: ImageHeader, pixels: Pixels): Texture {
  const { channels, pixelFormat = 'rgba8', linear = pixelFormat === 'rgba32f', orientation = 1, profile } = header;
  const stored = { channels, pixelFormat, maxValue: SAMPLES[pixelFormat].maxValue, linear };
  const texture: Texture = { kind: 'texture', ...shownHeader(header), ...stored, ...pixels };
  if (orientation !== 1) {
    texture.surfaces = [[turned(pixels.surfaces[0][0], header, orientation)]];
    texture.isTurned = true;
  }
  if (profile) texture.profile = profileOf(profile, texture);
  return texture;
}

/** Puts each long run of one tag under a record of its own, so that rows and chunks do not bury the header. */
function grouped(records: readonly RecordNode[], fileSize: number): RecordNode[] {
  const runs: RecordNode[][] = [];
  for (const record of records) {
    if (runs.at(-1)?.[0].tag === record.tag) runs.at(-1)!.push(record);
    else runs.push([record]);
  }
  return runs.flatMap((run) => {
    if (run.length < MIN_GROUP) return run;
    const [{ tag, name, type, offset }, last] = [run[0], run.at(-1)!];
    const size = Math.min(fileSize, last.offset + last.size) - offset;
    return parent(
      { tag: `${tag}s`, name: name === last.name ? name : 'Pixels', type: `${type}[${run.length}]`, offset, size },
      run,
    );
  });
}

export function readerOf<Header extends ImageHeader>(codec: ImageCodec<Header>): FormatReader {
  const headerOf = (file: Buffer): Header => {
    const header = codec.readHeader(file);
    checkTextureSize(header.width, header.height, { offset: 0 });
    return header;
  };
  return {
    decodeBytes(bytes, { diagnostics }) {
      const header = headerOf(asBuffer(bytes));
      return textureOf(header, codec.readPixels(asBuffer(bytes), header, diagnostics));
    },

    async peek({ source }) {
      const header = headerOf(await readImageHead(source));
      return describeRaster({ ...header, ...shownHeader(header) });
    },

    async records({ source, path }) {
      const records: RecordNode[] = [];
      let at = 0;
      try {
        for (const record of codec.records(asBuffer(await readRange(source, 0, MAX_WHOLE_FILE_BYTES)))) {
          if (record.offset < at) throw new AssetError(`${record.name} overlaps the record before it.`);
          records.push(record);
          at = record.offset + record.size;
          if (records.length === MAX_RECORDS) {
            records.push(markedBytes('unknown', at, Math.max(0, source.size - at), 'Further records are not listed'));
            break;
          }
        }
      } catch (error) {
        if (!(error instanceof AssetError)) throw error;
        records.push(markedBytes('fault', at, Math.max(0, source.size - at), error.message));
      }
      return fileRecord(basename(path), source.size, grouped(records, source.size));
    },
  };
}
