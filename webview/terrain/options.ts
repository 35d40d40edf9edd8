import type { Rect, Region } from '../../src/asset/links';
import type { Ground } from '../../src/homm5/viewer/messages';
import type { View } from './heatmaps';

/** The toolbar's state, which survives a reload of the window. */
export interface Options {
  view: View;
  layer: number;
  showsPassability: boolean;
  showsGrid: boolean;
  showsObjects: boolean;

  /** Selecting an object shows its XML beside the map. */
  followsXml: boolean;
}

export const DEFAULT_OPTIONS: Options = {
  view: 'ground',
  layer: 0,
  showsPassability: false,
  showsGrid: false,
  showsObjects: true,

  followsXml: true,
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
