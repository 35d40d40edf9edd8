// Radiance's picture format: a header of text, then pixels whose three mantissas share an exponent.
import { AssetError } from '../../asset/diagnostics';
import { parent } from '../../asset/records';
import { checkTextureSize } from '../../asset/texture';
import { type ImageHeader, readerOf } from '../imageCodec';
import { checkDecodedSize, damaged, endsAfterRows, endsEarly } from '../imageFaults';
import { leaf, textPreview } from '../struct';

interface HdrHeader extends ImageHeader {
  /** With their line ends. The last gives the size. */
  lines: string[];
  end: number;
}

const MAX_HEADER_BYTES = 1 << 16;
/** Which way the rows go and which way their pixels, in the order of EXIF's numbers. Y points up. */
const ORIENTATIONS = ['-Y+X', '-Y-X', '+Y-X', '+Y+X', '+X-Y', '-X-Y', '-X+Y', '+X+Y'];
const SCALES = new Float32Array(256).map((_, exponent) => exponent && 2 ** (exponent - 136));

function readHeader(file: Buffer): HdrHeader {
  const text = /^[^]*?\n\r?\n[^\n]*\n/.exec(file.toString('latin1', 0, MAX_HEADER_BYTES))?.[0];
  if (text === undefined && file.length < MAX_HEADER_BYTES) throw endsEarly(file, 'inside its header');
  if (text === undefined) throw new AssetError('No empty line ends the header.', { offset: MAX_HEADER_BYTES });
  const lines = text.split(/(?<=\n)/);
  const format = /^FORMAT=\s*(\S{1,40})/m.exec(text);
  if (format && format[1] !== '32-bit_rle_rgbe')
    throw new AssetError(`The pixel format is ${format[1]}, which is not read. Save the picture as RGBE.`, {
      offset: format.index,
    });
  const [, rows, height, pixels, width] = /^([+-][XY]) +(\d+) +([+-][XY]) +(\d+)\s*$/.exec(lines.at(-1)!) ?? [];
  const orientation = ORIENTATIONS.indexOf(rows + pixels) + 1;
  if (orientation === 0) {
    const offset = text.length - lines.at(-1)!.length;
    const found = textPreview(file.subarray(offset, text.length)).slice(0, 40);
    throw new AssetError(`Expected the size, such as “-Y 480 +X 640”, but found “${found}”.`, { offset });
  }
  const exposure = [...text.matchAll(/^EXPOSURE=(.*)/gm)].reduce((product, [, value]) => product * Number(value), 1);
  return {
    width: Number(width),
    height: Number(height),
    storedAs: 'RGBE',
    channels: 'rgb',
    pixelFormat: 'rgba32f',
    facts: exposure === 1 ? [] : [{ label: 'Exposure', value: `${exposure}, which the values include` }],
    orientation,
    lines,
    end: text.length,
  };
}

/** Each of a pixel's four bytes has its own runs. */
function readRuns(file: Buffer, start: number, planes: Uint8Array): number {
  const width = planes.length / 4;
  let at = start + 4;
  for (let to = 0, planeEnd = width; to < planes.length && at < file.length;) {
    const isRun = file[at] > 128;
    const end = to + file[at] - (isRun ? 128 : 0);
    if (end === to || end > planeEnd) throw damaged('HDR', 'a run is empty or leaves its row', at);
    at++;
    if (isRun) for (const value = file[at++]; to < end;) planes[to++] = value;
    else while (to < end) planes[to++] = file[at++];
    if (to === planes.length) return at;
    if (to === planeEnd) planeEnd += width;
  }
  return Infinity;
}

/** Whole pixels, of which 1, 1, 1, n repeats the one before. Each further such mark counts 256 times as much. */
function readPixelRuns(file: Buffer, start: number, planes: Uint8Array, isFlat: boolean): number {
  const width = planes.length / 4;
  let at = start;
  for (let x = 0, weight = 1; x < width; at += 4) {
    if (at + 4 > file.length) return Infinity;
    const isRun = !isFlat && x > 0 && file[at] === 1 && file[at + 1] === 1 && file[at + 2] === 1;
    const count = isRun ? file[at + 3] * weight : 1;
    if (!(x + count <= width)) throw damaged('HDR', 'a run leaves its row', at);
    for (let byte = 0, to = x; byte < 4; byte++, to += width) {
      if (isRun) planes.fill(planes[to - 1], to, to + count);
      else planes[to] = file[at + byte];
    }
    x += count;
    weight = isRun ? weight * 256 : 1;
  }
  return at;
}

/** Each whole row's place, and its R, G, B and exponents one after the other. */
function* rowsOf(file: Buffer, header: HdrHeader): Generator<{ start: number; end: number; planes: Uint8Array }> {
  const { width, height } = header;
  const planes = new Uint8Array(4 * width);
  // Some writers give dark pixels the bytes of a repeat mark. A file that has room for every pixel uses no such marks.
  const isFlat = file.length - header.end >= 4 * width * height;
  for (let y = 0, start = header.end; y < height; y++) {
    const hasRuns = file[start] === 2 && file[start + 1] === 2 && file[start + 2] < 128;
    if (hasRuns && start + 4 <= file.length && file.readUInt16BE(start + 2) !== width)
      throw damaged('HDR', `row ${y} is not as wide as the header says`, start + 2);
    const end = hasRuns ? readRuns(file, start, planes) : readPixelRuns(file, start, planes, isFlat);
    if (end > file.length) return;
    yield { start, end, planes };
    start = end;
  }
}

function toFloats(planes: Uint8Array, width: number, target: Float32Array): void {
  for (let x = 0, to = 0; x < width; x++, to += 4) {
    const scale = SCALES[planes[3 * width + x]];
    target[to] = planes[x] * scale;
    target[to + 1] = planes[width + x] * scale;
    target[to + 2] = planes[2 * width + x] * scale;
    target[to + 3] = 1;
  }
}

export const reader = readerOf({
  readHeader,

  readPixels(file, header, diagnostics) {
    const { width, height, orientation } = header;
    checkDecodedSize(16 * width * height, file);
    const data = new Float32Array(4 * width * height);
    let count = 0;
    for (const { planes } of rowsOf(file, header)) toFloats(planes, width, data.subarray(4 * width * count++));
    if (count < height && orientation !== 1) throw endsEarly(file, 'before its last pixel');
    if (count < height) diagnostics.push(endsAfterRows(file, count, height));
    return { surfaces: [[{ width, height, data }]], finishedRows: count < height ? { first: 0, count } : undefined };
  },

  *records(file) {
    const header = readHeader(file);
    let at = 0;
    const lines = header.lines.map((line, index) => {
      const name = index === header.lines.length - 1 ? 'Size' : 'Line';
      return leaf(name, at, line.length, textPreview(file.subarray(at, (at += line.length))), 'text');
    });
    yield parent(leaf('Header', 0, header.end, undefined, 'text'), lines);
    checkTextureSize(header.width, header.height, { offset: 0 });
    let y = 0;
    for (const { start, end } of rowsOf(file, header)) {
      const rect = header.orientation === 1 ? { x: 0, y, width: header.width, height: 1 } : undefined;
      yield {
        ...leaf(`Row ${y++}`, start, end - start, undefined, 'row'),
        tag: 'row',
        region: { kind: 'surface', face: 0, mip: 0, rect },
      };
    }
    if (y < header.height) throw endsEarly(file, 'before its last pixel');
  },
});
