// Resizes any surface. Unlike a Shrinker it fetches the rows that it needs, so it also makes a side longer.
import type { RgbaImage, Size, Surface } from '../asset/texture';
import { loadKernels } from './kernels/kernels';
import { type FilterOptions, finishRow, startFilter } from './mips';
import { normalise } from './normals';
import { blankImage, readRow, samplesLike, toLight, toSrgb } from './rgba';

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
      readRow(source as RgbaImage, first + tap, row);
      addSourceRow(row.byteOffset, source.width, weight, sums.byteOffset, size.width);
    }
    finishRow(result, y, options);
  }
  return result;
}

/** The kernel's tables are for bytes, so the curve and the weights of 16-bit and float values are applied here. */
function resampleDeep(source: Surface, { width, height }: Size, maxValue: number, options: FilterOptions): Surface {
  const { linear = options.normalMap, normalMap, isAlphaWeighted = !linear } = options;
  const { floats, sums, addFloatRow } = loadKernels();
  const data = samplesLike(source.data, 4 * width * height);
  const rounding = data instanceof Float32Array ? 0 : 0.5;
  const lights = linear ? undefined : new Float32Array(maxValue + 1).map((_, value) => toLight(value / maxValue));
  const length = 4 * source.width;
  for (const [y, { first, weights }] of tapsAlong(source.height, height).entries()) {
    sums.fill(0, 0, 4 * width);
    for (const [tap, weight] of weights.entries()) {
      floats.set(source.data.subarray((first + tap) * length, (first + tap + 1) * length));
      for (let at = 0; (lights || isAlphaWeighted) && at < length; at += 4) {
        const share = isAlphaWeighted ? (floats[at + 3] += HIDDEN_WEIGHT) : 1;
        for (let to = at; to < at + 3; to++) floats[to] = share * (lights ? lights[floats[to]] : floats[to]);
      }
      addFloatRow(floats.byteOffset, source.width, weight, sums.byteOffset, width);
    }
    for (let at = 0, start = 4 * width * y; at < 4 * width; at++) {
      const isColour = (at & 3) < 3;
      const mean = isColour && isAlphaWeighted ? sums[at] / sums[at | 3] : sums[at];
      data[start + at] = (isColour && lights ? toSrgb(mean) * maxValue : mean) + rounding;
    }
  }
  if (normalMap) normalise(data, maxValue);
  return { width, height, data };
}
