// Which tiles a view is made of. They are independent of the GPU's size limit, and only those in sight are fetched.
import type { Rect } from '../../src/asset/links';
import {
  type Layer,
  levelSize,
  type Size,
  TILE_SIDE,
  type TileAddress,
  tileRect,
  topLevel,
} from '../../src/viewers/texture/messages';
import { onCanvas, type Placement, texelsWithin, type View } from './layout';

export interface PlannedTile extends TileAddress {
  key: string;
  /** On the canvas. */
  rect: Rect;
}

/** One layer of one placement, drawn within `clip`. */
export interface Pass {
  layer: Layer;
  clip: Rect;
  /** The whole surface in one tile, which is fetched first. */
  coarse: PlannedTile[];
  /** At the detail that the zoom calls for. */
  sharp: PlannedTile[];
  /** Other levels, worst first, to draw from while sharp tiles are missing. */
  standIns(): PlannedTile[];
}

/** @param size Of the surface, which a rewritten file may change. */
export function tileKey({ width, height }: Size, { layer, face, mip, level, column, row }: TileAddress): string {
  return [layer, width, height, face, mip, level, column, row].join();
}

function planPass(view: View, placement: Placement, layer: Layer): Pass {
  const { face, clip } = placement;
  const { mip } = view.options;
  const size: Size = (layer === 'reference' && view.scene.reference?.mips[mip]) || view.size;
  const tilesAt = (level: number): PlannedTile[] => {
    const levelSides = levelSize(size, level);
    const { x, y, width, height } = texelsWithin(placement, levelSides, clip);
    const tiles: PlannedTile[] = [];
    if (width <= 0 || height <= 0) return tiles;
    for (let row = Math.floor(y / TILE_SIDE); row * TILE_SIDE < y + height; row++) {
      for (let column = Math.floor(x / TILE_SIDE); column * TILE_SIDE < x + width; column++) {
        const address = { layer, face, mip, level, column, row };
        const rect = onCanvas(placement, levelSides, tileRect(levelSides, column, row));
        tiles.push({ ...address, key: tileKey(size, address), rect });
      }
    }
    return tiles;
  };
  const top = topLevel(size);
  const level = Math.min(top, Math.max(0, Math.floor(Math.log2(size.width / placement.width))));
  const others = Array.from({ length: top - level }, (_, step) => top - step).concat(level > 0 ? [level - 1] : []);
  const sharp = tilesAt(level);
  // The marks are blended over the picture, so they cannot be drawn twice.
  if (layer === 'faults') return { layer, clip, coarse: [], sharp, standIns: () => [] };
  return { layer, clip, coarse: tilesAt(top), sharp, standIns: () => others.flatMap(tilesAt) };
}

export function planPasses(view: View): Pass[] {
  const { placements, options, scene } = view;
  const marked =
    options.marksFaults && scene.picture.badPixels ? placements.filter(({ layer }) => layer === 'picture') : [];
  return [
    ...placements.map((placement) => planPass(view, placement, placement.layer)),
    ...marked.map((placement) => planPass(view, placement, 'faults')),
  ];
}
