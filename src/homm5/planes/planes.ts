// What each exported image holds. A reimport compares the user's images with these, computed again from the original.
import { filledGrid } from '../ground/grid';
import { type Grid, heightRange, type Terrain, tileName } from '../terrain/terrain';

const MAX_HEIGHT_PIXEL = 65_535;

/** A pixel of height.png stands for the height (pixel − zero) ÷ stepsPerUnit. */
export interface HeightScale {
  stepsPerUnit: number;
  zero: number;
}

/** World units left free above the highest point, for the user to build in. */
const HEADROOM = 16;

/**
 * The finest scale that holds the terrain. Steps are a power of two, so whole heights, 0 and 2 among them, are exact.
 * Black is height 0, the sea bed, unless the terrain goes below it.
 */
export function chooseHeightScale(terrain: Pick<Terrain, 'heights'>): HeightScale {
  const [min, max] = heightRange(terrain);
  const [depth, highest] = [Math.max(0, Math.ceil(-min)), Math.max(2, max)];
  const stepsPerUnit = 2 ** Math.floor(Math.log2(MAX_HEIGHT_PIXEL / (depth + highest + HEADROOM)));
  return { stepsPerUnit, zero: depth * stepsPerUnit };
}

export function heightToPixel(height: number, { stepsPerUnit, zero }: HeightScale): number {
  return Math.max(0, Math.min(MAX_HEIGHT_PIXEL, Math.round(height * stepsPerUnit + zero))) || 0;
}

export function pixelToHeight(pixel: number, { stepsPerUnit, zero }: HeightScale): number {
  return (pixel - zero) / stepsPerUnit;
}

/** By the name of each one's PNG. */
type PlanePixels = {
  height: Grid<Uint16Array>;
  flags: Grid<Uint8Array>;
  river: Grid<Uint8Array>;
  passability: Grid<Uint8Array>;
};

export const PLANE_NAMES: (keyof PlanePixels)[] = ['height', 'flags', 'river', 'passability'];

/** A reimport knows the original's layers by these names, so entries may be reordered, copied or removed. */
export function layerImageName(index: number, tilePath: string): string {
  const words =
    tileName(tilePath)
      .toLowerCase()
      .match(/[a-z\d]+/g) ?? [];
  return `${['layer', String(index).padStart(2, '0'), ...words].join('-').slice(0, 60)}.png`;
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
