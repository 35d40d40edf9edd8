import { countOf } from '../../asset/description';
import type { Rect, Region } from '../../asset/links';
import { array, type ArrayLayout, markedBytes, payloadOffset, type RecordNode, scalarsText } from '../../asset/records';
import type { ByteSource } from '../../io/byteSource';

const CELL_BYTES = { u8: 1, f32: 4 };
const PREVIEWED_CELLS = 8;

/** A leaf as typed rows. Where its size is not the declared one, the whole rows come first and then the fault. */
export function packedRecord(leaf: RecordNode, source: ByteSource, layout: ArrayLayout): RecordNode {
  const { count, stride } = layout;
  const start = payloadOffset(leaf);
  const size = leaf.offset + leaf.size - start;
  if (size === count * stride) return array(leaf, source, layout);
  const whole = stride > 0 ? Math.min(count, Math.floor(size / stride)) : 0;
  const rows = array(leaf, source, { ...layout, count: whole }).children;
  const value = `Expected ${countOf(count * stride, 'byte')}, found ${size}`;
  const fault = markedBytes('fault', start + whole * stride, size - whole * stride, value);
  const slice = async (from: number, to: number): Promise<RecordNode[]> => [
    ...((await rows?.slice(from, to)) ?? []),
    ...(from <= whole && to > whole ? [fault] : []),
  ];
  return { ...leaf, mark: 'fault', value, children: { count: whole + 1, indexed: true, slice } };
}

/** A grid's cells as rows, each of which opens to its cells. */
export function gridLayout(
  [width, height]: number[],
  type: keyof typeof CELL_BYTES,
  source: ByteSource,
  regionOf: (rect: Rect) => Region | undefined,
): ArrayLayout {
  const cellsOfRow = (y: number): ArrayLayout => ({
    count: width,
    stride: CELL_BYTES[type],
    element: (x, view) => ({
      name: `Cell ${x}, ${y}`,
      type,
      value: scalarsText(view, 0, type),
      region: regionOf({ x, y, width: 1, height: 1 }),
    }),
  });
  return {
    count: height,
    stride: width * CELL_BYTES[type],
    element(y, view, offset) {
      const row = {
        name: `Row ${y}`,
        type: `${type}[${width}]`,
        value: scalarsText(view, 0, type, PREVIEWED_CELLS) + (width > PREVIEWED_CELLS ? ', …' : ''),
        region: regionOf({ x: 0, y, width, height: 1 }),
      };
      return { ...row, children: array({ ...row, tag: '', offset }, source, cellsOfRow(y)).children };
    },
  };
}
