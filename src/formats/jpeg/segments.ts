import { parent, type RecordNode } from '../../asset/records';
import { fieldRecords, leaf, sizeOf, textPreview } from '../struct';

export const FRAME = { precision: 'u8', height: 'u16be', width: 'u16be', components: 'u8' } as const;
export const [END_OF_IMAGE, START_OF_SCAN, APP0, COMMENT] = [0xd9, 0xda, 0xe0, 0xfe];

const NAMES: Partial<Record<number, string>> = {
  0xc4: 'Huffman tables',
  0xc8: 'Extension',
  0xcc: 'Arithmetic conditioning',
  [END_OF_IMAGE]: 'End of image',
  [START_OF_SCAN]: 'Scan',
  0xdb: 'Quantisation tables',
  0xdd: 'Restart interval',
  [COMMENT]: 'Comment',
};

export interface Segment {
  marker: number;
  start: number;
  /** For a scan, after its compressed pixels. It may lie past the end of the file. */
  end: number;
  /** What follows the marker and the length. */
  payload: Buffer;
}

export function isFrame({ marker }: Segment): boolean {
  return marker >> 4 === 0xc && !NAMES[marker];
}

/** The next marker from `at` on that starts a segment. A stuffed zero, a restart and a fill byte do not. */
function nextMarker(file: Buffer, at: number): number {
  for (; (at = file.indexOf(0xff, at)) >= 0; at++) {
    const marker = file[at + 1];
    if (marker > 1 && marker < 0xff && marker >> 3 !== 0x1a) return at;
  }
  return file.length;
}

/** Padding may lie between them. */
export function* segmentsOf(file: Buffer): Generator<Segment> {
  for (let start = nextMarker(file, 2); start < file.length;) {
    const marker = file[start + 1];
    const size = marker === END_OF_IMAGE ? 0 : start + 4 > file.length ? 2 : file.readUInt16BE(start + 2);
    const payload = file.subarray(start + 4, start + 2 + size);
    const end = marker === START_OF_SCAN ? nextMarker(file, start + 2 + size) : start + 2 + size;
    yield { marker, start, end, payload };
    if (marker === END_OF_IMAGE) return;
    start = nextMarker(file, end);
  }
}

export function* records(file: Buffer): Generator<RecordNode> {
  yield leaf('Start of image', 0, 2, undefined, 'marker');
  for (const segment of segmentsOf(file)) {
    const { marker, start, end, payload } = segment;
    const isApplication = marker >> 4 === APP0 >> 4;
    const other = isApplication ? `APP${marker - APP0}` : `Marker ${marker.toString(16).toUpperCase()}`;
    const name = isFrame(segment) ? 'Frame' : (NAMES[marker] ?? other);
    const text = isApplication ? payload.subarray(0, payload.indexOf(0)) : marker === COMMENT ? payload : undefined;
    const facts = leaf(name, start, end - start, text && textPreview(text), 'segment');
    if (end < start + 4) yield facts;
    else if (!isFrame(segment) || payload.length <= sizeOf(FRAME)) yield { ...facts, tagSize: 2, lengthSize: 2 };
    else {
      const components = start + 4 + sizeOf(FRAME);
      const children = [
        ...fieldRecords(file, start + 4, FRAME),
        leaf('Sampling and tables', components, end - components),
      ];
      yield parent({ ...facts, tagSize: 2, lengthSize: 2 }, children);
    }
  }
}
