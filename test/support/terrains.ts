import type { Grid, Terrain } from '../../src/homm5/terrain/terrain';

type Paint = (x: number, y: number) => number;

export const tilePath = (name: string) => `/MapObjects/_(AdvMapTile)/${name}.xdb#xpointer(/AdvMapTile)`;

function gridOf<Cells>(
  Type: { from(values: number[]): Cells },
  width: number,
  height: number,
  paint: Paint,
): Grid<Cells> {
  const values = Array.from({ length: width * height }, (_, at) => paint(at % width, Math.floor(at / width)));
  return { width, height, cells: Type.from(values) };
}

export interface TerrainPlan {
  tilesX?: number;
  tilesY?: number;
  floor?: Terrain['floor'];
  flag?: Paint;
  /** By default that of unsculpted ground with the flag. */
  height?: Paint;
  /** These two get tile coordinates. */
  river?: Paint;
  passability?: Paint;
  /** By tile name, such as "Grass/Grass". */
  layers?: Record<string, Paint>;
}

export function makeTerrain(plan: TerrainPlan = {}): Terrain {
  const { tilesX = 16, tilesY = tilesX, flag = () => 16, height = (x, y) => flag(x, y) / 8, river = () => 0 } = plan;
  const bytes = (paint: Paint) => gridOf<Uint8Array>(Uint8Array, tilesX + 1, tilesY + 1, paint);
  return {
    kind: 'terrain',
    floor: plan.floor ?? 'surface',
    tilesX,
    tilesY,
    layers: Object.entries(plan.layers ?? { 'Grass/Grass': () => 255 }).map(([name, paint]) => ({
      path: tilePath(name),
      weights: bytes(paint),
    })),
    heights: gridOf<Float32Array>(Float32Array, tilesX + 1, tilesY + 1, height),
    flags: bytes(flag),
    rampMask: bytes(() => 0),
    river: gridOf<Uint8Array>(Uint8Array, 2 * tilesX + 1, 2 * tilesY + 1, (x, y) => river(x / 2, y / 2)),
    passability: plan.passability && bytes(plan.passability),
  };
}
