// Resizes any surface. Unlike a Shrinker it fetches the rows that it needs, so it also makes a side longer.
import type { Size, Surface } from '../asset/texture';
import { loadKernels } from './kernels/kernels';
import { type FilterOptions, finishRow, startFilter } from './mips';
import { normalise } from './normals';
import { blankImage, readRow, sampleArrayOf, sampleRows, toLight, toSrgb } from './rgba';

/** For each row of the result, the first source row that it draws on, and the weights from there on. */
function tapsAlong(from: number, to: number): { first: number; weights: number[] }[] {
  const scale = from / to;
  return Array.from({ length: to }, (_, at) => {
    if (to > from) {
      const centre = Math.max(0, Math.min(from - 1, (at + 0.5) * scale - 0.5));
      const first = Math.floor(centre);
      return { first, weights: centre > first ? [first + 1 - centre, centre - first] : [1] };
    }
    // In units that make both grids whole.
    const [start, end] = [at * from, (at + 1) * from];
    const first = Math.floor(start / to);
    const weights = Array.from(
      { length: Math.ceil(end / to) - first },
      (_, tap) => (Math.min(end, (first + tap + 1) * to) - Math.max(start, (first + tap) * to)) / from,
    );
    return { first, weights };
  });
}

/** The weight of a fully transparent texel, whose colour then only counts where nothing is visible. */
const HIDDEN_WEIGHT = 1e-15;

/** A side that shrinks gets the mean of the area that each texel covers, and one that grows is interpolated linearly. */
export function resample(source: Surface, size: Size, maxValue: number, options: FilterOptions): Surface {
  if (maxValue !== 255) return resampleDeep(source, size, maxValue, options);
  const { source: row, sums, addSourceRow } = loadKernels();
  const result = blankImage(size.width, size.height);
  startFilter(size, options);
  for (const [y, { first, weights }] of tapsAlong(source.height, size.height).entries()) {
    for (const [tap, weight] of weights.entries()) {
      readRow(source, first + tap, row);
      addSourceRow(row.byteOffset, source.width, weight, sums.byteOffset, size.width);
    }
    finishRow(result, y, options);
  }
  return result;
}

let lights = new Float32Array(0);

/** Each value's light. Every mip of a texture asks for the same. */
function lightsUpTo(maxValue: number): Float32Array {
  if (lights.length !== maxValue + 1)
    lights = new Float32Array(maxValue + 1).map((_, value) => toLight(value / maxValue));
  return lights;
}

/** The sRGB curve is nearly straight against the root of the light, so a line between these is right to 16 bits. */
const CURVE_STEPS = 4096;
let curve: Float64Array | undefined;

function lightsToSrgb(sums: Float32Array, length: number, maxValue: number): void {
  const values = (curve ??= new Float64Array(CURVE_STEPS + 2).map((_, step) => toSrgb((step / CURVE_STEPS) ** 2)));
  for (let texel = 0; texel < length; texel += 4) {
    for (let at = texel; at < texel + 3; at++) {
      const place = Math.sqrt(sums[at]) * CURVE_STEPS;
      const step = place | 0;
      sums[at] = maxValue * (values[step] + (place - step) * (values[step + 1] - values[step]));
    }
  }
}

function lookUpColours(row: Surface['data'], table: Float32Array, floats: Float32Array): void {
  for (let at = 0; at < row.length; at += 4) {
    floats[at] = table[row[at]];
    floats[at + 1] = table[row[at + 1]];
    floats[at + 2] = table[row[at + 2]];
    floats[at + 3] = row[at + 3];
  }
}

/** Multiplies the colours by their alpha, or with `undoes` divides them. */
function weigh(floats: Float32Array, length: number, undoes: boolean): void {
  for (let at = 0; at < length; at += 4) {
    const weight = undoes ? 1 / floats[at + 3] : (floats[at + 3] += HIDDEN_WEIGHT);
    floats[at] *= weight;
    floats[at + 1] *= weight;
    floats[at + 2] *= weight;
  }
}

/** The kernel's tables are for bytes, so the curve and the weights of 16-bit and float values are applied here. */
function resampleDeep(source: Surface, { width, height }: Size, maxValue: number, options: FilterOptions): Surface {
  const { linear = options.normalMap, normalMap, isAlphaWeighted = !linear } = options;
  const { floats, sums, addFloatRow } = loadKernels();
  const data = new (sampleArrayOf(source))(4 * width * height);
  const rowAt = sampleRows(source);
  const rounding = data instanceof Float32Array ? 0 : 0.5;
  const length = 4 * source.width;
  for (const [y, { first, weights }] of tapsAlong(source.height, height).entries()) {
    sums.fill(0, 0, 4 * width);
    for (const [tap, weight] of weights.entries()) {
      const row = rowAt(first + tap);
      if (linear) floats.set(row);
      else lookUpColours(row, lightsUpTo(maxValue), floats);
      if (isAlphaWeighted) weigh(floats, length, false);
      addFloatRow(floats.byteOffset, source.width, weight, sums.byteOffset, width);
    }
    if (isAlphaWeighted) weigh(sums, 4 * width, true);
    if (!linear) lightsToSrgb(sums, 4 * width, maxValue);
    for (let at = 0, start = 4 * width * y; at < 4 * width; at++) data[start + at] = sums[at] + rounding;
  }
  if (normalMap) normalise(data, maxValue);
  return { width, height, data };
}
