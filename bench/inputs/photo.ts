import type { RgbaImage } from '../../src/asset/texture';

/** A repeatable value from -1 to 1 for each grid point and seed. */
function hash(x: number, y: number, seed: number): number {
  let bits = Math.imul(x, 0x27d4eb2d) ^ Math.imul(y, 0x165667b1) ^ Math.imul(seed, 0x9e3779b1);
  bits = Math.imul(bits ^ (bits >>> 15), 0x85ebca6b);
  return Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35) / 2 ** 31;
}

/** Row `y` of smooth noise, summed over octaves that are each a cell size in pixels and an amplitude. */
function noiseRow(
  width: number,
  y: number,
  seed: number,
  ...octaves: [cell: number, amplitude: number][]
): Float32Array {
  const row = new Float32Array(width);
  for (const [cell, amplitude] of octaves) {
    const gridY = Math.floor(y / cell);
    const down = y / cell - gridY;
    const column = (gridX: number) =>
      amplitude * (hash(gridX, gridY, seed + cell) * (1 - down) + hash(gridX, gridY + 1, seed + cell) * down);
    for (let x = 0, gridX = 1, left = column(0); x < width; gridX++) {
      const right = column(gridX);
      for (let step = 0; step < cell && x < width; step++) row[x++] += left + ((right - left) * step) / cell;
      left = right;
    }
  }
  return row;
}

/** An opaque picture with what makes photos hard to compress: gradients, hard edges between colours, and grain. */
export function photoLike(width: number, height: number): RgbaImage {
  const data = new Uint8ClampedArray(width * height * 4);
  for (let y = 0, at = 0; y < height; y++) {
    const light = noiseRow(width, y, 1000, [211, 55], [47, 25]);
    const detail = noiseRow(width, y, 2000, [11, 26], [3, 26]);
    const roughness = noiseRow(width, y, 3000, [131, 1]);
    const shapes = noiseRow(width, y, 4000, [89, 2], [19, 0.6]);
    const warmth = noiseRow(width, y, 5000, [157, 35], [7, 5]);
    for (let x = 0; x < width; x++, at += 4) {
      const shape = Math.floor(shapes[x]);
      const grain = detail[x] + 22 * hash(x, y, 1);
      const grey = 122 + light[x] + 35 * hash(shape, 1, 2) + grain * Math.max(0.04, roughness[x] + 0.55);
      data[at] = grey + warmth[x] + 30 * hash(shape, 2, 2);
      data[at + 1] = grey;
      data[at + 2] = grey - warmth[x] + 30 * hash(shape, 3, 2);
      data[at + 3] = 255;
    }
  }
  return { width, height, data: new Uint8Array(data.buffer) };
}
