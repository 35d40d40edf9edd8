// The tiles under a brush. The cursor's shader has the same test for a round one.
import type { Rect } from '../../asset/links';
import { clamp } from '../../asset/numbers';
import { cornersOf, forEachCell, tilesOf, widen } from '../ground/grid';
import type { MapSize } from '../ground/shape';

export type BrushShape = 'round' | 'square' | 'rectangle';

/** In tiles. It may reach beyond the map. */
export interface Area extends Rect {
  shape: BrushShape;
}

/** @param size An odd count of tiles. */
export function areaAround(x: number, y: number, size: number, shape: BrushShape): Area {
  return { x: x - (size >> 1), y: y - (size >> 1), width: size, height: size, shape };
}

/** How far a point lies inside the area's edge, in tiles. */
export function depthIn({ x, y, width, height, shape }: Area, pointX: number, pointY: number): number {
  const [dx, dy] = [Math.abs(pointX - x - width / 2), Math.abs(pointY - y - height / 2)];
  return shape === 'round' ? width / 2 - Math.hypot(dx, dy) : Math.min(width / 2 - dx, height / 2 - dy);
}

/** From 1 in the middle to a little above 0 at the corners of the outer tiles. A rectangle is even. */
export function falloff(area: Area, x: number, y: number, softShare: number): number {
  if (area.shape === 'rectangle') return 1;
  const along = clamp((depthIn(area, x, y) + 1) / ((softShare * area.width) / 2 + 0.5), 0, 1);
  return along * along * (3 - 2 * along);
}

export function forEachTile(area: Area, map: MapSize, visit: (x: number, y: number) => void): void {
  forEachCell(widen(area, 0, tilesOf(map)), (x, y) => depthIn(area, x + 0.5, y + 0.5) > 0 && visit(x, y));
}

/** Each corner of the area's tiles once, or with 2 each of their river samples. */
export function cornersIn(area: Area, map: MapSize, perTile = 1): [x: number, y: number][] {
  const width = map.tilesX * perTile + 1;
  const cells = new Set<number>();
  forEachTile(area, map, (x, y) =>
    forEachCell(cornersOf({ x, y, width: 1, height: 1 }, perTile), (column, row) => cells.add(row * width + column)),
  );
  return Array.from(cells, (cell) => [cell % width, Math.floor(cell / width)]);
}
