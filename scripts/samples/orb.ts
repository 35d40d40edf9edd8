// A riveted brass ball with chipped paint: a model with a metallic-roughness set of maps.
import { encodePng } from '../../src/formats/png/writer';
import { mix, noise, smoothstep } from './noise';
import { blend, type Paint, rasterise } from './paint';

const [COLUMNS, ROWS] = [40, 20];
const [WIDTH, HEIGHT] = [384, 192];
const PLATES = [8, 4];

/** From the nearest seam between plates, along u and along v, in plates. */
const seamDistances = (u: number, v: number) => [u, v].map((at, axis) => Math.abs(at * PLATES[axis] - Math.round(at * PLATES[axis])));

function height(u: number, v: number): number {
  const [across, down] = seamDistances(u, v);
  const rivet = Math.hypot((across - 0.17) * Math.sin(v * Math.PI), down - 0.15);
  return smoothstep(0.01, 0.06, Math.min(across, down)) + smoothstep(0.06, 0.02, rivet);
}

/** The paint has worn off the seams, the rivets and every other plate. */
function paintCover(u: number, v: number): number {
  const isPainted = (Math.floor(u * PLATES[0]) + Math.floor(v * PLATES[1])) % 2;
  const wear = noise(u, v, 12, 7, 3) - Math.min(...seamDistances(u, v)) * 1.6 + Math.abs(height(u, v) - 1);
  return isPainted * smoothstep(0.4, 0.34, wear);
}

const grey = (value: number) => Array<number>(3).fill(value * 255);

const MAPS: Record<string, [keyword: string, paint: Paint]> = {
  color: ['map_Kd', (u, v) => blend(blend([96, 72, 40], [236, 192, 104], Math.min(1, height(u, v))), [24, 110, 122], paintCover(u, v))],
  roughness: ['map_Pr', (u, v) => grey(mix(mix(0.18, 0.4, noise(u, v, 6, 3, 2)), 0.6, paintCover(u, v)))],
  metallic: ['map_Pm', (u, v) => grey(1 - paintCover(u, v))],
  normal: [
    'norm',
    (u, v) => {
      const slope = [height(u - 1 / WIDTH, v) - height(u + 1 / WIDTH, v), height(u, v + 1 / HEIGHT) - height(u, v - 1 / HEIGHT), 1.2];
      return slope.map((part) => (part / Math.hypot(...slope) + 1) * 127.5);
    },
  ],
};

function sphereText(): string {
  const lines = ['mtllib orb.mtl', 'usemtl brass'];
  for (let row = 0; row <= ROWS; row++) {
    for (let column = 0; column <= COLUMNS; column++) {
      const [turn, tilt] = [(column / COLUMNS) * 2 * Math.PI, (row / ROWS) * Math.PI];
      const place = [Math.sin(turn) * Math.sin(tilt), Math.cos(tilt), Math.cos(turn) * Math.sin(tilt)].map((value) => +value.toFixed(4)).join(' ');
      lines.push(`v ${place}`, `vn ${place}`, `vt ${column / COLUMNS} ${+(1 - row / ROWS).toFixed(2)}`);
      if (row === 0 || column === 0) continue;
      const last = row * (COLUMNS + 1) + column + 1;
      // At a pole, two corners of the quad are one point.
      const corners = [last - COLUMNS - 2, row < ROWS && last - 1, last, row > 1 && last - COLUMNS - 1].filter(Boolean);
      lines.push(`f ${corners.map((index) => `${index}/${index}/${index}`).join(' ')}`);
    }
  }
  return `${lines.join('\n')}\n`;
}

export function* orbFiles(): Iterable<[string, string | Uint8Array]> {
  const mapLines = Object.entries(MAPS).map(([name, [keyword]]) => `${keyword} orb_${name}.png\n`);
  yield ['orb.obj', sphereText()];
  yield ['orb.mtl', `newmtl brass\nKd 1 1 1\nPr 1\nPm 1\n${mapLines.join('')}`];
  for (const [name, [, paint]] of Object.entries(MAPS)) yield [`orb_${name}.png`, encodePng(rasterise(WIDTH, HEIGHT, paint))];
}
