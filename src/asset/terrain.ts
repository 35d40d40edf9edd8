import type { Description } from './description';
import type { Vec3 } from './model';

/** Cell (x, y) is `cells[y * width + x]`. Row 0 is the southern edge. */
export interface Grid<Cells> {
  width: number;
  height: number;
  cells: Cells;
}

/** What a layer's `AdvMapTile` document says. */
export interface Tile {
  documentPath: string;
  /** Such as `TT_GRASS`. */
  type: string;
  minimapColor?: Vec3;
  texturePath?: string;
}

export interface TerrainLayer {
  /** Exactly as stored. */
  path: string;
  weights: Grid<Uint8Array>;
  /** Absent where the tile document was not found. */
  tile?: Tile;
}

export type Floor = 'surface' | 'underground';

export interface Terrain {
  kind: 'terrain';
  floor: Floor;
  tilesX: number;
  tilesY: number;
  layers: TerrainLayer[];
  heights: Grid<Float32Array>;
  flags: Grid<Uint8Array>;
  rampMask?: Grid<Uint8Array>;
  river?: Grid<Uint8Array>;
  passability?: Grid<Uint8Array>;
}

export function describeTerrain({ tilesX, tilesY }: Terrain): Description {
  return { kind: 'terrain', summary: `${tilesX} × ${tilesY} tiles`, facts: [], data: { tilesX, tilesY } };
}
