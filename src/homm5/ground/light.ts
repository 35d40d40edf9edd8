// What is worked out once from the heights, per vertex: slopes, shadows and the lie of the sea.
import { clamp } from '../../asset/numbers';
import { type Grid, TILE_SIZE } from '../terrain/terrain';
import type { Rect } from '../../asset/links';
import type { Vec3 } from '../../asset/model';
import { crop, pastePart, widen } from './grid';
import { SUN } from './look';
import { findCuts, GROUND_FLAG, type Relief } from './shape';

/** Real heights stay within a few hundred. Wilder ones would leave nothing to see. */
const MAX_DRAWN_HEIGHT = 10_000;

export function drawnHeights(heights: Grid<Float32Array>): Grid<Float32Array> {
  const cells = new Float32Array(heights.cells.length);
  for (let at = 0; at < cells.length; at++) {
    const height = heights.cells[at];
    if (Number.isFinite(height)) cells[at] = clamp(height, -MAX_DRAWN_HEIGHT, MAX_DRAWN_HEIGHT);
  }
  return { ...heights, cells };
}

/** A box blur along x that also transposes, so that calling it twice blurs both ways. */
function blurRows(cells: Float32Array, width: number, height: number, radius: number): Float32Array {
  const result = new Float32Array(cells.length);
  for (let y = 0, row = 0; y < height; y++, row += width) {
    let sum = 0;
    for (let x = -radius; x <= radius; x++) sum += cells[row + clamp(x, 0, width - 1)];
    for (let x = 0; x < width; x++) {
      result[x * height + y] = sum / (2 * radius + 1);
      sum += cells[row + Math.min(x + radius + 1, width - 1)] - cells[row + Math.max(x - radius, 0)];
    }
  }
  return result;
}

function blur({ width, height, cells }: Grid<Float32Array>, radius: number): Float32Array {
  return blurRows(blurRows(cells, width, height, radius), height, width, radius);
}

/** x, y, z and a spare byte. A neighbour across a cut is left out, so that a plateau stays flat up to its rim. */
export function bakeNormals({ floor, heights: { width, height, cells }, flags: { cells: flags } }: Relief): Int8Array {
  const normals = new Int8Array(cells.length * 4);
  const joined = (at: number, other: number): number =>
    floor === 'surface' && Math.abs(flags[at] - flags[other]) >= GROUND_FLAG ? at : other;
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++, at++) {
      const west = x > 0 ? joined(at, at - 1) : at;
      const east = x < width - 1 ? joined(at, at + 1) : at;
      const south = y > 0 ? joined(at, at - width) : at;
      const north = y < height - 1 ? joined(at, at + width) : at;
      const towardsX = (cells[west] - cells[east]) / (TILE_SIZE * (east - west || 1));
      const towardsY = ((cells[south] - cells[north]) * width) / (TILE_SIZE * (north - south || 1));
      const scale = 127 / Math.sqrt(towardsX * towardsX + towardsY * towardsY + 1);
      normals[at * 4] = Math.round(towardsX * scale);
      normals[at * 4 + 1] = Math.round(towardsY * scale);
      normals[at * 4 + 2] = Math.round(scale);
    }
  }
  return normals;
}

/** Four bytes: how much sun arrives, how much sky, whether it lies under the sea, and how open the sea is there. */
export function bakeLight({ floor, heights, flags }: Relief, toSun = SUN): Uint8Array {
  const { width, height, cells } = heights;
  const light = new Uint8ClampedArray(cells.length * 4);
  const surroundings = blur(heights, 2);
  const sea = new Float32Array(cells.length);
  if (floor === 'surface') for (let at = 0; at < sea.length; at++) sea[at] = flags.cells[at] < GROUND_FLAG ? 1 : 0;
  const openSea = sea.includes(1) ? blur({ width, height, cells: blur({ width, height, cells: sea }, 3) }, 2) : sea;

  // One sweep away from the sun carries the height of the shadow's upper edge along.
  const shadowTop = new Float32Array(cells.length);
  const [stepX, stepY] = [toSun[0] > 0 ? -1 : 1, toSun[1] > 0 ? -1 : 1];
  const [acrossX, acrossY] = [Math.abs(toSun[0]), Math.abs(toSun[1])];
  const [isAlongX, along] = [acrossX >= acrossY, Math.max(acrossX, acrossY, 1e-6)];
  const sideways = Math.min(acrossX, acrossY) / along;
  const drop = (TILE_SIZE * toSun[2]) / along;
  const isCave = floor === 'underground';
  for (let row = 0; row < height; row++) {
    let at = (stepY > 0 ? row : height - 1 - row) * width + (stepX > 0 ? 0 : width - 1);
    for (let column = 0; column < width; column++, at += stepX) {
      const straight = at - (isAlongX ? stepX : stepY * width);
      const diagonal = row > 0 && column > 0 ? at - stepX - stepY * width : straight;
      const isAtEdge = (isAlongX ? column : row) === 0;
      const top = isAtEdge
        ? -Infinity
        : shadowTop[straight] + (shadowTop[diagonal] - shadowTop[straight]) * sideways - drop;
      shadowTop[at] = Math.max(top, cells[at]);
      light[at * 4] = isCave ? 255 : 255 * (1 - (top - cells[at] + 0.9) / 1.1);
      light[at * 4 + 1] = 255 * clamp(1 - (surroundings[at] - cells[at]) * (isCave ? 0.05 : 0.3), 0.55, 1);
      light[at * 4 + 2] = 255 * sea[at];
      light[at * 4 + 3] = 255 * openSea[at];
    }
  }
  return new Uint8Array(light.buffer);
}

/** All that follows from the heights and the flags. */
export interface Baked {
  cuts: Uint8Array;
  normals: Int8Array;
  light: Uint8Array;
}

export function bake(relief: Relief, toSun?: Vec3): Baked {
  return { cuts: findCuts(relief), normals: bakeNormals(relief), light: bakeLight(relief, toSun) };
}

/** In vertices: how far the open sea is felt, and the shadow of a hill 16 high falls. */
const BAKED_REACH = 8;

/** Bakes anew around vertices that changed, and gives the vertices that it covered. */
export function rebake(relief: Relief, baked: Baked, changed: Rect, toSun?: Vec3): Rect {
  const { floor, heights, flags } = relief;
  const [kept, read] = [1, 2].map((reaches) => widen(changed, reaches * BAKED_REACH, flags));
  const size = { tilesX: read.width - 1, tilesY: read.height - 1 };
  const part = bake({ ...size, floor, heights: crop(heights, read), flags: crop(flags, read) }, toSun);
  for (const name of ['cuts', 'normals', 'light'] as const)
    pastePart(part[name], read, kept, baked[name], flags, name === 'cuts' ? 1 : 0);
  return kept;
}
