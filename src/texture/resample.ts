// The filter for what the kernels' Shrinker cannot do: 16-bit and float values, and sides that grow.
import type { Size, Surface } from '../asset/texture';
import type { FilterOptions } from './mips';
import { normalise } from './normals';
import { samplesLike, toLight, toSrgb } from './rgba';

/** For each texel of the result, the first source texel that it draws on, and the weights from there on. */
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
export function resample(source: Surface, { width, height }: Size, maxValue: number, options: FilterOptions): Surface {
  const { linear = options.normalMap, normalMap, isAlphaWeighted = !linear } = options;
  const from = source.data;
  const data = samplesLike(from, 4 * width * height);
  const rounding = from instanceof Float32Array ? 0 : 0.5;
  const lights = linear ? undefined : new Float32Array(maxValue + 1).map((_, value) => toLight(value / maxValue));
  const columns = tapsAlong(source.width, width);
  const sums = new Float64Array(4 * source.width);
  for (const [y, { first, weights }] of tapsAlong(source.height, height).entries()) {
    sums.fill(0);
    for (const [tap, weight] of weights.entries()) {
      for (let at = (first + tap) * sums.length, to = 0; to < sums.length; at += 4, to += 4) {
        const alpha = from[at + 3] + (isAlphaWeighted ? HIDDEN_WEIGHT : 0);
        const share = isAlphaWeighted ? weight * alpha : weight;
        for (let channel = 0; channel < 3; channel++)
          sums[to + channel] += share * (lights ? lights[from[at + channel]] : from[at + channel]);
        sums[to + 3] += weight * alpha;
      }
    }
    for (let x = 0, to = 4 * width * y; x < width; x++, to += 4) {
      const taps = columns[x].weights;
      let alpha = 0;
      for (let channel = 3; channel >= 0; channel--) {
        let sum = 0;
        for (let tap = 0, at = 4 * columns[x].first + channel; tap < taps.length; tap++, at += 4)
          sum += taps[tap] * sums[at];
        if (channel === 3) alpha = sum;
        else if (isAlphaWeighted) sum /= alpha;
        data[to + channel] = (lights && channel < 3 ? toSrgb(sum) * maxValue : sum) + rounding;
      }
    }
  }
  if (normalMap) normalise(data, maxValue);
  return { width, height, data };
}
