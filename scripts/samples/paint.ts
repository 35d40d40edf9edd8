// The samples' textures, each a function from a place in the unit square to a colour.
import type { RgbaImage } from '../../src/asset/texture';
import { cobbles, hash, mix, noise, smoothstep } from './noise';

/** sRGB from 0 to 255, and optionally alpha. */
export type Color = number[];
export type Paint = (u: number, v: number) => Color;

export const blend = (from: Color, to: Color, amount: number): Color => from.map((value, channel) => mix(value, to[channel], amount));
const shade = (color: Color, light: number): Color => color.map((value) => value * light);

export function rasterise(width: number, height: number, paint: Paint): RgbaImage {
  const pixels = new Uint8ClampedArray(width * height * 4).fill(255);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) pixels.set(paint((x + 0.5) / width, (y + 0.5) / height), (y * width + x) * 4);
  }
  return { width, height, data: new Uint8Array(pixels.buffer) };
}

const mottled = (dark: Color, light: Color, seed: number, grain = 0.25): Paint => (u, v) =>
  shade(blend(dark, light, smoothstep(0.25, 0.75, noise(u, v, 5, seed, 4))), 1 + grain * (noise(u, v, 48, seed + 9, 2) - 0.5));

const stones = (dark: Color, light: Color, cells: number, seed: number): Paint => (u, v) => {
  const { edge, id } = cobbles(u, v, cells, seed);
  return shade(blend(dark, light, id), mix(0.62, 1, smoothstep(0, 0.16, edge)) * mix(0.82, 1.15, noise(u, v, 12, seed)));
};

/** How bright a wall of staggered courses is at a place. */
function masonry(u: number, v: number, columns: number, rows: number): number {
  const row = Math.floor(v * rows);
  const along = u * columns + (row % 2) / 2;
  const isJoint = v * rows - row < 0.16 || along % 1 < 0.09;
  return (isJoint ? 0.8 : mix(0.93, 1.03, hash(Math.floor(along) % columns, row))) * mix(0.92, 1.05, noise(u, v, 6, 3));
}

/** Paints a framed opening with a round top over `wall`. Distances are in pixels of a 256-pixel texture. */
function opening(wall: Color, across: number, down: number, radius: number, height: number, fill: Color): Color {
  const distance = Math.max(Math.hypot(across, Math.min(0, down)) - radius, down - height);
  return distance < 0 ? fill : distance < 2 ? [92, 84, 78] : wall;
}

const tower: Paint = (u, v) => {
  let color = shade(Math.floor(v * 5) % 2 ? [196, 52, 44] : [240, 234, 220], masonry(u, v, 24, 40));
  for (const [column, row] of [[0.75, 0.09], [0.25, 0.09], [0.75, 0.49], [0.25, 0.49], [0, 0.29], [1, 0.29], [0.5, 0.29], [0, 0.69], [1, 0.69]]) {
    color = opening(color, (u - column) * 256, (v - row) * 256, 6, 11, [38, 58, 84]);
  }
  return opening(color, (u - 0.75) * 256, (v - 0.87) * 256, 10, 40, shade([112, 72, 40], Math.floor(u * 64) % 2 ? 1 : 0.85));
};

const meadow: Paint = (u, v) => {
  const { edge, id } = cobbles(u, v, 20, 5);
  return edge > 0.62 && id > 0.6 ? (id > 0.85 ? [240, 236, 214] : [232, 200, 84]) : mottled([104, 146, 58], [140, 170, 72], 4)(u, v);
};

export const PAINTS = {
  tower,
  meadow,
  rock: stones([112, 108, 102], [150, 143, 130], 6, 11),
  road: stones([150, 134, 108], [186, 170, 140], 14, 21),
  grass: mottled([70, 118, 46], [104, 146, 58], 1, 0.4),
  moss: mottled([44, 84, 44], [70, 108, 48], 31, 0.5),
  sand: mottled([214, 194, 142], [230, 214, 166], 41, 0.12),
  water: mottled([40, 112, 150], [64, 146, 176], 51, 0.1),
  lava: mottled([170, 40, 12], [255, 160, 40], 61),
  cave: stones([78, 68, 66], [104, 92, 84], 9, 71),
  needles: mottled([30, 76, 48], [58, 112, 62], 81, 0.7),
  leaves: mottled([66, 122, 44], [138, 172, 62], 91, 0.7),
  bark: mottled([78, 54, 36], [112, 82, 54], 101, 0.6),
  plaster: (u, v) => (Math.min((u * 4) % 1, (v * 2) % 1) < 0.09 ? [96, 66, 42] : shade([232, 220, 194], mix(0.9, 1.04, noise(u, v, 6, 5)))),
  roof: (u, v) => shade([184, 84, 54], masonry(u, v, 10, 8) ** 1.6),
} satisfies Record<string, Paint>;

export type PaintName = keyof typeof PAINTS;

/** A sun with soft edges: a texture that needs its alpha. */
export const sunDecal: Paint = (u, v) => {
  const [radius, angle] = [Math.hypot(u - 0.5, v - 0.5), Math.atan2(v - 0.5, u - 0.5)];
  const reach = 0.3 + 0.18 * Math.abs(Math.cos(angle * 6)) ** 6;
  return [...blend([255, 232, 130], [240, 110, 30], smoothstep(0.05, 0.42, radius)), 255 * smoothstep(reach + 0.015, reach - 0.03, radius)];
};
