// What each exported image holds. A reimport compares the user's images with these, computed again from the original.
import { type Grid, type Terrain, tileName } from '../../asset/terrain';
import { type HeightScale, heightToPixel } from './heightScale';

export interface PlanePixels {
  height: Grid<Uint16Array>;
  flags: Grid<Uint8Array>;
  river: Grid<Uint8Array>;
  passability: Grid<Uint8Array>;
}

export const PLANE_NAMES = ['height', 'flags', 'river', 'passability'] as const;

export const planeImageName = (plane: keyof PlanePixels): string => `${plane}.png`;

/** A reimport knows the original's layers by these names, so entries may be reordered, copied or removed. */
export function layerImageName(index: number, tilePath: string): string {
  const words =
    tileName(tilePath)
      .toLowerCase()
      .match(/[a-z\d]+/g) ?? [];
  return `${['layer', String(index).padStart(2, '0'), ...words].join('-').slice(0, 60)}.png`;
}

export function filledGrid(width: number, height: number, value: number): Grid<Uint8Array> {
  return { width, height, cells: new Uint8Array(width * height).fill(value) };
}

export function planePixels(
  { tilesX, tilesY, heights, flags, river, passability }: Terrain,
  scale: HeightScale,
): PlanePixels {
  // The oldest files have an empty river plane of another size, which is no use for painting.
  const hasRiver = river !== undefined && river.cells.some((value) => value > 0);
  const open = passability ?? filledGrid(tilesX + 1, tilesY + 1, 1);
  return {
    height: {
      ...heights,
      cells: new Uint16Array(heights.cells.length).map((_, cell) => heightToPixel(heights.cells[cell], scale)),
    },
    flags,
    river: hasRiver ? river : filledGrid(2 * tilesX + 1, 2 * tilesY + 1, 0),
    passability: { ...open, cells: open.cells.map((value) => (value === 0 ? 0 : 255)) },
  };
}
