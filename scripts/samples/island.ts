// The sample map's design, in tiles: an island with two plateaus, a ramp, a river and a cave below.
import { hash, mix, noise, smoothstep } from './noise';
import type { PaintName } from './paint';
import type { ShapeName } from './shapes';

export const TILES = 72;

type Point = [x: number, y: number];
type Field = (x: number, y: number) => number;

export interface FloorDesign {
  flag: Field;
  height: Field;
  /** From 0 to 1, like each layer's weight. */
  river: Field;
  layers: [tile: PaintName, weight: Field][];
}

export interface Placement {
  shape: ShapeName;
  name?: string;
  x: number;
  y: number;
  rotation: number;
  scale: number;
  floor: 0 | 1;
}

const wobble = (x: number, y: number, cells: number, seed: number) => noise(x / TILES, y / TILES, cells, seed) - 0.5;

/** Tiles inside the edge of a ragged ellipse; negative outside. */
const inside = (x: number, y: number, [centreX, centreY]: Point, [radiusX, radiusY]: Point, ragged: number, seed: number) =>
  (1 - Math.hypot((x - centreX) / radiusX, (y - centreY) / radiusY)) * Math.min(radiusX, radiusY) + ragged * wobble(x, y, 7, seed);

function distanceTo(path: Point[], x: number, y: number): number {
  return Math.min(
    ...path.slice(1).map(([toX, toY], index) => {
      const [fromX, fromY] = path[index];
      const [alongX, alongY] = [toX - fromX, toY - fromY];
      const t = Math.max(0, Math.min(1, ((x - fromX) * alongX + (y - fromY) * alongY) / (alongX ** 2 + alongY ** 2)));
      return Math.hypot(x - mix(fromX, toX, t), y - mix(fromY, toY, t));
    }),
  );
}

const RIVER: Point[] = [[46, 37], [48, 32], [45, 27], [47, 22], [52, 19], [53, 14], [57, 8]];
const ROAD: Point[] = [[16, 20], [21, 23], [27, 23], [31, 27], [31, 38], [27, 41], [21, 41]];
const RAMP = { x: 31, y: 34, halfWidth: 1 };

const land: Field = (x, y) => Math.max(inside(x, y, [36, 36], [29, 26], 12, 3), inside(x, y, [62, 61], [5, 4], 4, 8));
const plateau: Field = (x, y) => (Math.abs(x - RAMP.x) <= 3 && Math.abs(y - RAMP.y) <= 3 ? y - RAMP.y + 0.5 : inside(x, y, [32, 46], [18, 12], 7, 12));
const peak: Field = (x, y) => inside(x, y, [37, 49], [8, 5], 4, 20);
const river: Field = (x, y) => smoothstep(0.3, 1.2, land(x, y) + 0.6) * smoothstep(1.7, 0.6, Math.min(distanceTo(RIVER, x, y), Math.hypot(x - 46, y - 35.5) - 1.4) + wobble(x, y, 16, 2)) * smoothstep(-0.3, -1.3, plateau(x, y));
const road: Field = (x, y) => smoothstep(1.5, 0.5, distanceTo(ROAD, x, y));
const forest: Field = (x, y) => smoothstep(0.02, 0.14, wobble(x, y, 6, 33) + 0.002 * (y - 36));

function surfaceFlag(x: number, y: number): number {
  if (land(x, y) < 0) return 0;
  if (y === RAMP.y && Math.abs(x - RAMP.x) <= RAMP.halfWidth) return 24;
  if (plateau(x, y) > 0) return peak(x, y) > 0 ? 48 : 32;
  return land(x, y) < 1.5 && y < 44 ? 8 : 16;
}

function surfaceHeight(x: number, y: number): number {
  const flag = surfaceFlag(x, y);
  if (flag <= 8) return flag === 0 ? 0 : mix(1, 1.8, land(x, y) / 1.5);
  if (flag === 24) return 4;
  const hills = 3.4 * Math.max(0, wobble(x, y, 8, 5) + 0.18) * smoothstep(2, 7, Math.min(land(x, y), distanceTo(RIVER, x, y), distanceTo(ROAD, x, y) + 2));
  if (flag === 16) return 2 + hills * smoothstep(0, -4, plateau(x, y)) - 0.4 * river(x, y);
  return flag === 32 ? 6 + hills * 0.4 : 10 + hills * 0.6;
}

export const SURFACE: FloorDesign = {
  flag: surfaceFlag,
  height: surfaceHeight,
  river,
  layers: [
    ['grass', () => 1],
    ['meadow', (x, y) => smoothstep(0, 0.15, wobble(x, y, 9, 44))],
    ['moss', forest],
    ['sand', (x, y) => Math.max(smoothstep(y < 44 ? 4.5 : 1, y < 44 ? 2.2 : -0.5, land(x, y)), 0.7 * smoothstep(2.8, 1.4, distanceTo(RIVER, x, y)))],
    ['road', road],
    ['water', river],
  ],
};

const TUNNEL: Point[] = [[20, 22], [28, 34], [44, 38], [52, 52]];
const LAVA: Point[] = [[36, 43], [40, 38], [41, 31]];
const cave: Field = (x, y) => Math.max(4 - distanceTo(TUNNEL, x, y) + 4 * wobble(x, y, 10, 9), inside(x, y, [38, 37], [12, 11], 6, 2), inside(x, y, [20, 21], [9, 8], 5, 6));
const caveFlag: Field = (x, y) => [16, 19, 24, 28, 32][Math.max(0, Math.min(4, Math.ceil(-cave(x, y) * 1.5)))];
const lava: Field = (x, y) => smoothstep(2.2, 0.8, distanceTo(LAVA, x, y) + 2 * wobble(x, y, 14, 1));

export const UNDERGROUND: FloorDesign = {
  flag: caveFlag,
  height: (x, y) => 2 + (caveFlag(x, y) - 16) * 1.125 - 0.4 * lava(x, y),
  river: lava,
  layers: [['cave', () => 1], ['road', (x, y) => smoothstep(1.4, 0.4, distanceTo(TUNNEL, x, y))], ['lava', lava]],
};

export function placements(): Placement[] {
  const landmarks: Placement[] = [
    { shape: 'Lighthouse', name: 'Lighthouse', x: 19, y: 42, rotation: 1.2, scale: 1.7, floor: 0 },
    { shape: 'Cottage', name: 'Inn', x: 23, y: 25, rotation: 0, scale: 1.5, floor: 0 },
    { shape: 'Cottage', name: 'Smithy', x: 27, y: 20, rotation: 3.1, scale: 1.2, floor: 0 },
    { shape: 'Cottage', name: 'Boathouse', x: 18, y: 24, rotation: 0.6, scale: 1.1, floor: 0 },
    { shape: 'Cottage', name: 'Farm', x: 34, y: 26, rotation: 1.6, scale: 1.3, floor: 0 },
  ];
  const scattered = Array.from({ length: TILES * TILES }, (_, tile): Placement[] => {
    const [x, y] = [tile % TILES, Math.floor(tile / TILES)];
    const place = (shape: ShapeName, floor: 0 | 1): Placement[] => [{ shape, x, y, floor, rotation: Math.round(hash(x, y, 2) * 628) / 100, scale: 0.8 + Math.round(hash(x, y, 3) * 50) / 100 }];
    if (cave(x, y) > 1.5 && lava(x, y) === 0 && hash(x, y, 9) < 0.03) return place('Boulder', 1);
    const isLevel = [[0, 0], [1, 0], [0, 1], [1, 1]].every(([right, up]) => surfaceFlag(x + right, y + up) === surfaceFlag(x, y));
    const isTaken = landmarks.some((landmark) => Math.hypot(landmark.x - x, landmark.y - y) < 3.5) || Math.min(distanceTo(ROAD, x, y), distanceTo(RIVER, x, y) - 1.5) < 2;
    if (!isLevel || isTaken || land(x, y) < 1.8) return [];
    if (hash(x, y, 7) < 0.012) return place('Boulder', 0);
    const isWooded = land(x, y) > 3 && hash(x, y, 1) < 0.008 + 0.22 * forest(x, y);
    return isWooded ? place(surfaceFlag(x, y) > 16 || y > 44 ? 'Pine' : 'Oak', 0) : [];
  });
  return [...landmarks, ...scattered.flat()];
}
