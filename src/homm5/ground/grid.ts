// Rectangles of cells. An edit names the one that it touches, so that only that part is worked out again.
import type { Rect } from '../../asset/links';
import type { Grid } from '../terrain/terrain';
import type { MapSize } from './shape';

export type Cells = Uint8Array | Int8Array | Float32Array;
export type Size = Pick<Rect, 'width' | 'height'>;

export function filledGrid(width: number, height: number, value: number): Grid<Uint8Array> {
  return { width, height, cells: new Uint8Array(width * height).fill(value) };
}

/** Undefined beyond the grid. */
export function cellAt({ width, height, cells }: Grid<Cells>, x: number, y: number): number | undefined {
  return x >= 0 && y >= 0 && x < width && y < height ? cells[y * width + x] : undefined;
}

export const wholeOf = ({ width, height }: Size): Rect => ({ x: 0, y: 0, width, height });

export const tilesOf = ({ tilesX, tilesY }: MapSize): Rect => wholeOf({ width: tilesX, height: tilesY });

/** From one cell to another, both included. */
export function rectBetween(x1: number, y1: number, x2: number, y2: number): Rect {
  return { x: Math.min(x1, x2), y: Math.min(y1, y2), width: Math.abs(x2 - x1) + 1, height: Math.abs(y2 - y1) + 1 };
}

export function joinRects(a: Rect | undefined, b: Rect): Rect {
  if (!a) return b;
  const [right, top] = [Math.max(a.x + a.width, b.x + b.width), Math.max(a.y + a.height, b.y + b.height)];
  return rectBetween(Math.min(a.x, b.x), Math.min(a.y, b.y), right - 1, top - 1);
}

/** The rectangle with a margin around it, cut to a grid of this size. */
export function widen(rect: Rect, margin: number, { width, height }: Size): Rect {
  const [x, y] = [Math.max(0, rect.x - margin), Math.max(0, rect.y - margin)];
  const [right, top] = [Math.min(width, rect.x + rect.width + margin), Math.min(height, rect.y + rect.height + margin)];
  return { x, y, width: Math.max(0, right - x), height: Math.max(0, top - y) };
}

/** The vertices of these tiles, or with 2 their river samples. */
export function cornersOf({ x, y, width, height }: Rect, perTile = 1): Rect {
  return { x: x * perTile, y: y * perTile, width: width * perTile + 1, height: height * perTile + 1 };
}

export function forEachCell({ x, y, width, height }: Rect, visit: (x: number, y: number) => void): void {
  for (let row = y; row < y + height; row++) for (let column = x; column < x + width; column++) visit(column, row);
}

/** Copies `rect` of one grid to (x, y) of another. A cell may have several values, as a colour has. */
export function copyCells(from: Grid<Cells>, rect: Rect, to: Grid<Cells>, x: number, y: number): void {
  const channels = from.cells.length / from.width / from.height;
  for (let row = 0; row < rect.height; row++) {
    const start = ((rect.y + row) * from.width + rect.x) * channels;
    to.cells.set(from.cells.subarray(start, start + rect.width * channels), ((y + row) * to.width + x) * channels);
  }
}

export function crop<Kind extends Cells>(grid: Grid<Kind>, rect: Rect): Grid<Kind> {
  const { width, height } = rect;
  const length = (width * height * grid.cells.length) / grid.width / grid.height;
  const part = { width, height, cells: grid.cells.slice(0, length) as Kind };
  copyCells(grid, rect, part, 0, 0);
  return part;
}

/**
 * Copies what was worked out for a part of the map into what holds the whole. All three rectangles are in vertices.
 * @param perTile Cells along a tile, or 0 for a cell at each vertex.
 */
export function pastePart(part: Cells, read: Rect, kept: Rect, whole: Cells, size: Size, perTile: number): void {
  const [scale, less] = [perTile || 1, perTile ? 1 : 0];
  const cellsOf = ({ width, height }: Size): Size => ({
    width: (width - less) * scale,
    height: (height - less) * scale,
  });
  const rect = { x: (kept.x - read.x) * scale, y: (kept.y - read.y) * scale, ...cellsOf(kept) };
  copyCells(
    { ...cellsOf(read), cells: part },
    rect,
    { ...cellsOf(size), cells: whole },
    kept.x * scale,
    kept.y * scale,
  );
}
