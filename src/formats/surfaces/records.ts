import { countOf, formatNumber } from '../../asset/description';
import type { Rect, Region } from '../../asset/links';
import { array, type Field, fields, markedBytes, parent, type RecordNode } from '../../asset/records';
import { type BlockFormat, faceName, isBlockFormat, type Surface } from '../../asset/texture';
import type { ByteSource } from '../../io/byteSource';
import { type BlockPart, endpointTexts, explainBlock } from '../../texture/blockInfo';
import { type Layout, type Storage, type StoredSurface, unitsAlong } from './layout';

const endpointsText = (part: BlockPart): string => endpointTexts(part).join(' ');

const indicesText = ({ indices }: BlockPart): string =>
  [0, 4, 8, 12].map((row) => indices.slice(row, row + 4).join(' ')).join(' / ');

const partText = (part: BlockPart): string =>
  [
    part.channels.toUpperCase(),
    endpointsText(part),
    `(${part.mode}${part.partition ? `, partition ${part.partition.number}` : ''})`,
  ]
    .filter(Boolean)
    .join(' ');

/** The bytes of one part: what its palette comes from, then its indices. */
function partFields(name: string, part: BlockPart, paletteBytes: number): Field[] {
  const palette: Field = { name: `${name} endpoints`, type: 'u8', count: paletteBytes, value: endpointsText(part) };
  const indices: Field = { name: `${name} indices`, type: 'u8', count: 8 - paletteBytes, value: indicesText(part) };
  return paletteBytes > 0 ? [palette, indices] : [indices];
}

/** None where the fields do not lie on whole bytes. */
function blockFields(format: BlockFormat, [first, second]: BlockPart[]): Field[] {
  if (/^bc[67]/.test(format) || first.mode === 'planar') return [];
  if (format === 'bc4') return partFields('Red', first, 2);
  if (format === 'bc5') return [...partFields('Red', first, 2), ...partFields('Green', second, 2)];
  return [...(second ? partFields('Alpha', second, format === 'bc2' ? 0 : 2) : []), ...partFields('Colour', first, 4)];
}

function decodeUnit({ convert }: Storage, view: DataView): Surface['data'] {
  const bytes = new Uint8Array(view.buffer, view.byteOffset, view.byteLength).slice();
  return convert?.(bytes) ?? bytes;
}

const CHANNEL_PLACES: Record<string, number> = { l: 0, r: 0, g: 1, b: 2, a: 3 };

function pixelText(storage: Storage, view: DataView): string {
  const values = decodeUnit(storage, view);
  return [...storage.channels]
    .map((name) => `${name.toUpperCase()} ${formatNumber(values[CHANNEL_PLACES[name]])}`)
    .join(', ');
}

export function mipRecord(storage: Storage, surface: StoredSurface, source: ByteSource): RecordNode {
  const { pixelFormat, storedAs, unitBytes } = storage;
  const { face, mip, width, height, offset, size } = surface;
  const region = (rect?: Rect): Region => ({ kind: 'surface', face, mip, rect });
  const columns = unitsAlong(pixelFormat, width);
  const facts = { tag: `mip${mip}`, name: `Mip ${mip}`, offset, value: `${width} × ${height}`, region: region() };
  const stride = isBlockFormat(pixelFormat) ? unitBytes : width * unitBytes;
  const count = Math.floor(Math.max(0, Math.min(size, source.size - offset)) / stride);

  if (isBlockFormat(pixelFormat)) {
    return array({ ...facts, type: `${storedAs} block[${count}]` }, source, {
      count,
      stride,
      element(index, view, at) {
        const [column, row] = [index % columns, Math.floor(index / columns)];
        const [x, y] = [4 * column, 4 * row];
        const { parts } = explainBlock(pixelFormat, decodeUnit(storage, view) as Uint8Array);
        const block = {
          name: `Block ${column}, ${row}`,
          type: `${storedAs} block`,
          value: parts.map(partText).join(', '),
          region: region({ x, y, width: Math.min(4, width - x), height: Math.min(4, height - y) }),
        };
        const children = fields(view, at, blockFields(pixelFormat, parts)).map((field) => ({
          ...field,
          region: block.region,
        }));
        return children.length > 0
          ? parent({ ...block, tag: String(index), offset: at, size: stride }, children)
          : block;
      },
    });
  }
  return array({ ...facts, type: `row[${count}]` }, source, {
    count,
    stride,
    element(y, _, at) {
      const row = { tag: String(y), name: `Row ${y}`, type: `${storedAs}[${width}]`, offset: at };
      return array({ ...row, region: region({ x: 0, y, width, height: 1 }) }, source, {
        count: width,
        stride: unitBytes,
        element: (x, view) => ({
          name: `Pixel ${x}, ${y}`,
          type: storedAs,
          value: pixelText(storage, view),
          region: region({ x, y, width: 1, height: 1 }),
        }),
      });
    },
  });
}

/** The mips that are there. One that is cut short keeps its whole rows or blocks, and a fault follows it. */
function mipRecords(storage: Storage, mips: StoredSurface[], source: ByteSource): RecordNode[] {
  const records: RecordNode[] = [];
  for (const surface of mips) {
    const record = mipRecord(storage, surface, source);
    if (record.size > 0) records.push(record);
    if (record.size === surface.size) continue;
    const start = Math.min(surface.offset + record.size, source.size);
    const value = `Cut short: ${Math.max(0, source.size - surface.offset)} of the ${surface.size} bytes of mip ${surface.mip} are there`;
    return [...records, markedBytes('fault', start, source.size - start, value)];
  }
  return records;
}

/** A record for each mip, grouped by face where there are several. */
export function surfaceRecords(layout: Layout, source: ByteSource): RecordNode[] {
  const { storage, surfaces } = layout;
  if (surfaces.length === 1) return mipRecords(storage, surfaces[0], source);
  const faces: RecordNode[] = [];
  for (const [face, mips] of surfaces.entries()) {
    const children = mipRecords(storage, mips, source);
    const { offset } = children[0];
    const last = children[children.length - 1];
    const facts = {
      tag: `face${face}`,
      name: faceName({ isCube: layout.isCube, faceCount: layout.surfaces.length }, face),
      type: 'mip chain',
      value: countOf(mips.length, 'mip'),
    };
    faces.push(
      parent(
        { ...facts, offset, size: last.offset + last.size - offset, region: { kind: 'surface', face, mip: 0 } },
        children,
      ),
    );
    if (last.mark === 'fault') break;
  }
  return faces;
}
