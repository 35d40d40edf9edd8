import type { PicturePick, Rect, Region } from '../../src/asset/links';
import { cellNear, type Spot } from '../../src/homm5/ground/shape';
import type { Ground } from '../../src/homm5/viewer/messages';
import type { View } from './heatmaps';

/** The toolbar's state, which survives a reload of the window. */
export interface Options {
  view: View;
  layer: number;
  showsPassability: boolean;
  showsGrid: boolean;
  showsObjects: boolean;
}

export const DEFAULT_OPTIONS: Options = {
  view: 'ground',
  layer: 0,
  showsPassability: false,
  showsGrid: false,
  showsObjects: true,
};

export type PlaneRegion = Extract<Region, { kind: 'plane' }>;

/** The options that show the plane which the inspector has selected. */
export function optionsFor({ plane, layer = 0 }: PlaneRegion): Partial<Options> {
  return plane === 'passability' ? { view: 'ground', showsPassability: true } : { view: plane, layer };
}

/** In tiles. A passability cell is a tile, while a cell of another plane is the ground around its sample. */
export function tilesOfRegion({ plane, rect }: PlaneRegion, { tilesX, tilesY, river }: Ground): Rect | undefined {
  if (!rect || plane === 'passability') return rect;
  const isRiver = plane === 'river' && river;
  const [stepX, stepY] = isRiver
    ? [tilesX / Math.max(1, river.width - 1), tilesY / Math.max(1, river.height - 1)]
    : [1, 1];
  return {
    x: (rect.x - 0.5) * stepX,
    y: (rect.y - 0.5) * stepY,
    width: rect.width * stepX,
    height: rect.height * stepY,
  };
}

/** The stored cell at a spot, of the plane that the view shows. */
export function pickAt(ground: Ground, { x, y }: Spot, { view, layer, showsPassability }: Options): PicturePick {
  if (view === 'ground' && showsPassability && ground.passability)
    return { kind: 'cell', plane: 'passability', x: Math.floor(x), y: Math.floor(y) };
  const plane = view === 'ground' ? 'height' : view;
  const [column, row] = cellNear(ground, (plane === 'river' && ground.river) || ground.flags, x, y);
  return { kind: 'cell', plane, layer: plane === 'layer' ? layer : undefined, x: column, y: row };
}
