// 80 bytes of any text, a count, and 50 bytes for each facet.
import { countOf, formatCount } from '../../asset/description';
import { AssetError, type Diagnostic } from '../../asset/diagnostics';
import { array, type Field, fieldChildren, scalarsText } from '../../asset/records';
import { dataView } from '../../io/byteSource';
import { OPAQUE } from '../../texture/rgba';
import { checkModelSize } from '../faults';
import type { Sections } from '../sections';
import type { Facets } from './text';

const COUNT_OFFSET = 80;
const FACETS_OFFSET = 84;
const FACET_BYTES = 50;
const FACET_FIELDS: Field[] = [
  ...['Normal', 'Vertex 1', 'Vertex 2', 'Vertex 3'].map((name): Field => ({ name, type: 'f32', count: 3 })),
  { name: 'Attribute', type: 'u16' },
];
/** For a facet without a colour among others that have one. */
const GREY = 204;

const countIn = (bytes: Uint8Array): number =>
  bytes.length < FACETS_OFFSET ? 0 : dataView(bytes).getUint32(COUNT_OFFSET, true);

export const hasBinarySize = (bytes: Uint8Array): boolean =>
  bytes.length === FACETS_OFFSET + countIn(bytes) * FACET_BYTES;

/**
 * A facet's last two bytes may hold three 5-bit channels. Materialise, which writes COLOR= in the header, starts with
 * red and clears the top bit. VisCAM and SolidView start with blue and set it.
 */
function colorsOf(view: DataView, count: number, header: string): Uint8Array | undefined {
  const mark = header.indexOf('COLOR=');
  const packed = (channelAt: (channel: number) => number): number =>
    channelAt(0) | (channelAt(1) << 8) | (channelAt(2) << 16) | OPAQUE;
  const plain = packed((channel) => (mark < 0 ? GREY : header.charCodeAt(mark + 6 + channel)));
  let colors: Int32Array | undefined;
  for (let facet = 0; facet < count; facet++) {
    const bits = view.getUint16(FACETS_OFFSET + (facet + 1) * FACET_BYTES - 2, true);
    // Autodesk writes COLOR= and leaves these bytes zero, which does not mean black.
    const isOwn = bits !== 0 && bits >> 15 === (mark < 0 ? 1 : 0);
    if (isOwn || mark >= 0) colors ??= new Int32Array(count * 3).fill(plain);
    if (!isOwn) continue;
    const own = packed((channel) => Math.round((((bits >> (5 * (mark < 0 ? 2 - channel : channel))) & 31) * 255) / 31));
    colors?.fill(own, facet * 3, facet * 3 + 3);
  }
  return colors && new Uint8Array(colors.buffer);
}

function coordinatesOf(view: DataView, count: number): Float32Array {
  const coordinates = new Float32Array(count * 9);
  for (let facet = 0; facet < count; facet++) {
    const start = FACETS_OFFSET + facet * FACET_BYTES + 12;
    let sum = 0;
    for (let at = 0; at < 9; at += 3) {
      sum += coordinates[facet * 9 + at] = view.getFloat32(start + at * 4, true);
      sum += coordinates[facet * 9 + at + 1] = view.getFloat32(start + at * 4 + 4, true);
      sum += coordinates[facet * 9 + at + 2] = view.getFloat32(start + at * 4 + 8, true);
    }
    if (!Number.isFinite(sum))
      throw new AssetError(
        `Facet ${formatCount(facet)} has a position that is not a finite number. Export the model again.`,
        { offset: start },
      );
  }
  return coordinates;
}

export function readBinary(bytes: Uint8Array, sections: Sections, diagnostics: Diagnostic[]): Facets {
  const count = countIn(bytes);
  const end = FACETS_OFFSET + count * FACET_BYTES;
  const header = String.fromCharCode(...bytes.subarray(0, COUNT_OFFSET));
  if (bytes.length >= FACETS_OFFSET) {
    sections.add(
      { tag: 'header', name: 'Header', type: 'u8[80]', value: header.replace(/[^ -~]+/g, ' ').trim() },
      COUNT_OFFSET,
    );
    sections.add({ tag: 'count', name: 'Facet count', type: 'u32', value: String(count) }, FACETS_OFFSET);
  }
  if (end > bytes.length) {
    const message = `A binary STL of ${countOf(count, 'facet')} has ${formatCount(end)} bytes, but this has ${formatCount(bytes.length)}: it is cut short, or no STL. Export or copy it again.`;
    throw new AssetError(message, { offset: bytes.length, unfinished: true });
  }
  checkModelSize(count * 3, count, { offset: COUNT_OFFSET });
  sections.add(
    { tag: 'facets', name: 'Facets', type: `facet[${count}]`, region: { kind: 'triangles', first: 0, count } },
    end,
    (leaf, source) =>
      array(leaf, source, {
        count,
        stride: FACET_BYTES,
        element: (index, row, offset) => ({
          name: `Facet ${index}`,
          type: 'facet',
          value: [12, 24, 36].map((at) => `(${scalarsText(row, at, 'f32', 3)})`).join(' '),
          region: { kind: 'triangles', first: index, count: 1 },
          children: fieldChildren(row, offset, FACET_FIELDS),
        }),
      }),
  );
  const view = dataView(bytes);
  const coordinates = coordinatesOf(view, count);
  if (end < bytes.length)
    diagnostics.push({
      severity: 'warning',
      offset: end,
      message: `The header counts ${countOf(count, 'facet')}, so the ${countOf(bytes.length - end, 'byte')} after them are not read.`,
    });
  return { coordinates, colors: colorsOf(view, count, header), solids: [{ object: '', first: 0, count }] };
}
