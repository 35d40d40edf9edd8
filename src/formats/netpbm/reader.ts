import { basename } from 'pathe';
import { countOf, type Fact, formatCount } from '../../asset/description';
import { AssetError, type Diagnostic, type Position } from '../../asset/diagnostics';
import type { DecodeContext, FormatReader } from '../../asset/format';
import { type BadSamples, type Surface, type Texture } from '../../asset/texture';
import { LF, SPACE } from '../ascii';
import { describeRaster, readImageHead } from '../imageCodec';
import { findRaster, readBinaryRows } from './binaryRaster';
import { CHANNELS, type Header, isBitmap, isPlain, readHeader, textureHeaderOf } from './header';
import { copyKeptRows, keptProgress, type Progress, rememberProgress } from './growth';
import { PixelSink } from './pixelSink';
import { PlainRaster } from './plainRaster';
import { locatePixel, netpbmRecords } from './records';
import { columnAt, countLineEnds, type NetpbmText, skipBlanks, textOf } from './text';

const MAX_SNIFFED_BYTES = 4096;
const PLAIN_MAGICS: Partial<Record<string, string>> = { P5: 'P2', P6: 'P3' };

/** What reading a raster of either kind found. Indices are into `bytes`. */
interface RasterResult {
  surface: Surface;
  bytes: Uint8Array;
  rowCount: number;
  /** Where reading stopped. */
  end: number;
  /** Where the last whole row ends in the file's text, if a longer file would have the same rows up to there. */
  safeEnd?: number;
  positionOf(index: number): Position;
  strayWord?: string;
  lacksOneSample?: boolean;
  isTextMode?: boolean;
  hasSpareBlanks?: boolean;
}

function readPlain({ bytes }: NetpbmText, header: Header, sink: PixelSink, kept?: Progress): RasterResult {
  const raster = new PlainRaster(bytes, header, sink);
  let [rowCount, safeEnd] = [kept?.rowCount ?? 0, kept?.bytes.length];
  if (kept) {
    copyKeptRows(kept, sink.surface);
    raster.at = kept.bytes.length;
  }
  while (rowCount < header.height && raster.readRow(rowCount)) {
    sink.putRow(rowCount++, raster.row);
    // A number is known to be whole only with the blank that follows it.
    safeEnd = header.coding === 'digit' ? raster.at : bytes[raster.at] <= SPACE ? raster.at + 1 : undefined;
  }
  // Lines are counted on from the last answer, or back from it.
  let [at, line] = kept?.line ? [kept.bytes.length - 1, kept.line] : [0, 1];
  const positionOf = (index: number): Position => {
    line += countLineEnds(bytes, at, index) - countLineEnds(bytes, index, at);
    at = index;
    return { line, column: columnAt(bytes, index) };
  };
  // A word that ends the file is left unread, as it may be half written.
  const unreadWords = skipBlanks(bytes, raster.at) < bytes.length ? 1 : 0;
  const lacksOneSample = raster.unreadSamples - unreadWords === 1;
  return {
    surface: sink.surface,
    bytes,
    rowCount,
    end: raster.at,
    safeEnd,
    strayWord: raster.strayWord,
    lacksOneSample,
    positionOf,
  };
}

function readBinary(text: NetpbmText, header: Header, sink: PixelSink, kept?: Progress): RasterResult {
  const raster = findRaster(text.bytes, header);
  const positionOf = (index: number): Position => ({ offset: text.fileOffset(raster.sourceIndex(index)) });
  const end = raster.rowCount * raster.rowBytes;
  // After any other end of the header, where the raster starts depends on the file's length.
  const safeEnd = text.bytes[header.end] === LF ? raster.sourceIndex(end) : undefined;
  return { surface: readBinaryRows(raster, header, sink, kept), end, safeEnd, positionOf, ...raster };
}

function whyUnfinished(
  { rowCount, end, strayWord, lacksOneSample, positionOf }: RasterResult,
  { height, coding }: Header,
): Diagnostic {
  const rows = `${formatCount(rowCount)} of its ${countOf(height, 'row')}`;
  if (strayWord === undefined) {
    const hint =
      lacksOneSample && coding === 'number'
        ? ' Exactly one sample is missing, so the header may lack its maxval line, such as 255.'
        : '';
    const message = `The file ends after ${rows}. It is still being written, or the writer stopped early.${hint}`;
    return { severity: 'error', message, unfinished: true, ...positionOf(end) };
  }
  // The ellipsis is escaped, since one character beyond ASCII makes Node hold a whole bundle as UTF-16.
  const cure = /^\d*,[\d,]*\u2026?$/.test(strayWord)
    ? 'Separate samples with spaces, not commas.'
    : 'Only numbers and white space belong here, so print progress messages to standard error.';
  const message = `Expected a sample but found “${strayWord}”, after ${rows}. ${cure}`;
  return { severity: 'error', message, ...positionOf(end) };
}

function describeSurplus({ bytes, end, positionOf }: RasterResult, header: Header): Diagnostic | undefined {
  const next = skipBlanks(bytes, end);
  if (next >= bytes.length && (isPlain(header) || bytes.length - end <= 2)) return undefined;
  if (/^P[1-7Ff]\s/.test(String.fromCharCode(...bytes.subarray(next, next + 3)))) {
    const message = 'Another image follows, and only the first is read. Is the writer appending to the file?';
    return { severity: 'warning', message, ...positionOf(next) };
  }
  const message = `The file goes on after its last pixel. Check that the header’s ${header.width} × ${header.height} is what is written.`;
  return { severity: 'warning', message, ...positionOf(isPlain(header) ? next : end) };
}

/** Refuses text samples under a binary magic. Only for a raster that is too long, as pixels may look like digits. */
function refuseTextSamples({ bytes, end, positionOf }: RasterResult, { magic }: Header): void {
  const plainMagic = PLAIN_MAGICS[magic];
  if (!plainMagic) return;
  const sniff = (start: number): string => String.fromCharCode(...bytes.subarray(start, start + MAX_SNIFFED_BYTES));
  const start = sniff(0);
  if (!/\d/.test(start) || /[^\d \t-\r]/.test(start + sniff(end))) return;
  throw new AssetError(
    `The samples are text, but ${magic} means binary samples. The header should say ${plainMagic}.`,
    positionOf(0),
  );
}

function reportBadSamples(
  { faults, firstFault, mask, written }: PixelSink,
  { positionOf }: RasterResult,
  { maxval, coding }: Header,
  diagnostics: Diagnostic[],
): BadSamples | undefined {
  if (!firstFault || !mask) return undefined;
  const { x, y, at, text } = firstFault;
  const position = positionOf(at);
  const count = [...faults.values()].reduce((sum, each) => sum + each);
  const kinds = [...faults].map(([fault, each]) => `${formatCount(each)} ${fault}`).join(', ');
  const cure = coding === 'f32' ? 'Look for a division by zero.' : `Write whole numbers from 0 to ${maxval}.`;
  diagnostics.push({
    severity: coding === 'f32' ? 'warning' : 'error',
    message: `${countOf(count, 'bad sample')} (${kinds}), drawn clamped. The first is “${text}” in pixel ${x}, ${y}. ${cure}`,
    ...position,
  });
  return { count, mask, written, first: { x, y, ...position } };
}

function textModeWarning({ magic, end }: Header, text: NetpbmText): Diagnostic {
  return {
    severity: 'warning',
    message:
      `This ${magic} was written in Windows text mode: each 0x0A became 0x0D 0x0A. It is shown repaired, but other ` +
      'programs will garble it. Open the file in binary mode: fopen(path, "wb"), std::ios::binary, or _setmode on stdout.',
    offset: text.fileOffset(end),
  };
}

function spareBlanksWarning({ end }: Header, text: NetpbmText): Diagnostic {
  const message =
    'The header has a blank before its last line end. It is passed over, but other programs take the line end for the ' +
    'first sample, and shift the colours. End the header with one line feed.';
  return { severity: 'warning', message, offset: text.fileOffset(end) };
}

function decodeBytes(file: Uint8Array, { diagnostics, previous }: DecodeContext): Texture {
  const text = textOf(file);
  const header = readHeader(text);
  const { height, coding } = header;
  const sink = new PixelSink(header, text.bytes.length);
  const kept = keptProgress(previous, text.bytes);
  const raster = (isPlain(header) ? readPlain : readBinary)(text, header, sink, kept);
  const { rowCount } = raster;

  const ending = rowCount < height ? whyUnfinished(raster, header) : describeSurplus(raster, header);
  if (ending && rowCount === 0) throw new AssetError(ending.message, ending);
  if (ending && rowCount === height) refuseTextSamples(raster, header);
  if (raster.isTextMode) diagnostics.push(textModeWarning(header, text));
  if (raster.hasSpareBlanks) diagnostics.push(spareBlanksWarning(header, text));
  const badSamples = reportBadSamples(sink, raster, header, diagnostics);
  if (ending) diagnostics.push(ending);

  const declared = textureHeaderOf(header);
  const facts: Fact[] = [];
  if (text.isUtf16) facts.push({ label: 'Encoding', value: 'UTF-16, which most other programs do not read' });
  if (rowCount < height) facts.push({ label: 'Rows written', value: formatCount(rowCount) });
  if (badSamples) facts.push({ label: 'Bad samples', value: formatCount(badSamples.count) });
  const texture: Texture = {
    kind: 'texture',
    ...declared,
    channels: CHANNELS[header.depth - 1],
    maxValue: sink.maxValue,
    linear: coding === 'f32',
    surfaces: [[raster.surface]],
    isInkBitmap: isBitmap(header),
    finishedRows: rowCount < height ? { first: coding === 'f32' ? height - rowCount : 0, count: rowCount } : undefined,
    hasOpenEnd: coding === 'number' && raster.end === text.bytes.length,
    badSamples,
    facts,
    data: Object.assign({}, declared.data, { finishedRows: rowCount, badSamples: badSamples?.count ?? 0 }),
  };
  if (rowCount < height && !badSamples && raster.safeEnd)
    rememberProgress(texture, text.bytes.subarray(0, raster.safeEnd), raster.positionOf(raster.safeEnd - 1).line);
  return texture;
}

export const reader: FormatReader = {
  decodeBytes,
  peek: async ({ source }) => describeRaster(textureHeaderOf(readHeader(textOf(await readImageHead(source))))),
  records: ({ source, path }) => netpbmRecords(source, basename(path)),
  locate: async ({ source }, pick) => (pick.kind === 'pixel' ? locatePixel(source, pick.x, pick.y) : undefined),
};
