import { countOf, type Description, formatNumber } from '../../asset/description';
import { documentName } from '../xdb/documentName';
import type { Vec3 } from '../../asset/model';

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
  /** Land layers are sorted by it. */
  priority?: number;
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

export const FLOORS = ['surface', 'underground'] as const;
export type Floor = (typeof FLOORS)[number];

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

/** World units along a tile's side. */
export const TILE_SIZE = 2;

/** Tiles a side, of the maps that the game's editor makes. */
export const MAP_SIZES = [72, 96, 136, 176, 216, 256, 320];

export const FLOOR_LABELS: Record<Floor, string> = { surface: 'Surface', underground: 'Underground' };

/** "Dark Grass" for "/MapObjects/_(AdvMapTile)/Grass/Dark_Grass.xdb#xpointer(/AdvMapTile)". */
export function tileName(path: string): string {
  return documentName(path).replaceAll('_', ' ').trim() || 'Unnamed';
}

/** Of the finite heights. */
export function heightRange({ heights: { cells } }: Pick<Terrain, 'heights'>): [number, number] {
  let [min, max] = [Infinity, -Infinity];
  for (let index = 0; index < cells.length; index++) {
    const height = cells[index];
    if (!Number.isFinite(height)) continue;
    if (height < min) min = height;
    if (height > max) max = height;
  }
  return min <= max ? [min, max] : [0, 0];
}

/** How many cells hold each of the 256 values. */
export function valueCounts(grid: Grid<Uint8Array> | undefined): Uint32Array {
  const counts = new Uint32Array(256);
  const cells = grid?.cells ?? [];
  for (let index = 0; index < cells.length; index++) counts[cells[index]]++;
  return counts;
}

export function formatShare(share: number): string {
  return share > 0 && share < 0.001 ? '<0.1%' : `${(share * 100).toFixed(share < 0.1 && share > 0 ? 1 : 0)}%`;
}

export function describeTerrain(terrain: Terrain): Description {
  const { tilesX, tilesY, floor, layers, flags, river, passability } = terrain;
  const size = `${tilesX} × ${tilesY} tiles`;
  const range = heightRange(terrain);
  const flagCounts = valueCounts(flags);
  const ground =
    floor === 'surface'
      ? { label: 'Sea', value: formatShare(flagCounts[0] / flags.cells.length) }
      : { label: 'Cave floor', value: formatShare(flagCounts[16] / flags.cells.length) };
  return {
    kind: 'terrain',
    summary: `${size} · ${countOf(layers.length, 'layer')}`,
    facts: [
      { label: 'Size', value: size },
      { label: 'Floor', value: FLOOR_LABELS[floor] },
      { label: 'Layers', value: String(layers.length) },
      { label: 'Heights', value: range.map((height) => formatNumber(height, 4)).join(' to ') },
      ground,
      { label: 'River', value: river ? formatShare(1 - valueCounts(river)[0] / river.cells.length) : 'no plane' },
      { label: 'Blocked by hand', value: passability ? countOf(valueCounts(passability)[0], 'tile') : 'no plane' },
    ],
    data: {
      tilesX,
      tilesY,
      floor,
      layers: layers.map(({ path }) => path),
      heightRange: range,
      flagCounts: Object.fromEntries([...flagCounts.entries()].filter(([, count]) => count > 0)),
    },
  };
}
