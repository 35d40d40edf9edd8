import type { Rect, Region } from '../../asset/links';
import { array, type ArrayLayout, scalarsText } from '../../asset/records';
import type { ByteSource } from '../../io/byteSource';

const CELL_BYTES = { u8: 1, f32: 4 };
const PREVIEWED_CELLS = 8;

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
