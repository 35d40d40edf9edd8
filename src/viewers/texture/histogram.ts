import { isBlockFormat, type Texture, writtenSamples } from '../../asset/texture';
import { type Extent, type Histogram, storedChannels } from './messages';
import { type Plane, planesOf } from './plane';

const BINS = 256;
/** Endpoints of five bits would make a comb of finer bins. */
const BLOCK_BINS = 32;
/** How far below its brightest value the axis of a high-range image starts. */
const LOGARITHMIC_STOPS = 16;
const CHANNELS = [0, 1, 2, 3];

function integerHistogram(data: Uint8Array | Uint16Array, maxValue: number, binCount: number): Histogram {
  const counts = new Uint32Array(4 * (maxValue + 1));
  for (let at = 0; at < data.length; at += 4) {
    counts[data[at] * 4]++;
    counts[data[at + 1] * 4 + 1]++;
    counts[data[at + 2] * 4 + 2]++;
    counts[data[at + 3] * 4 + 3]++;
  }
  const channels = CHANNELS.map((channel) => {
    const bins = new Uint32Array(Math.min(binCount, maxValue + 1));
    let [min, max, sum] = [maxValue, 0, 0];
    for (let value = 0; value <= maxValue; value++) {
      const count = counts[value * 4 + channel];
      if (count === 0) continue;
      bins[Math.floor((value * bins.length) / (maxValue + 1))] += count;
      [min, max, sum] = [Math.min(min, value), value, sum + value * count];
    }
    return { bins, min, max, mean: sum / (data.length / 4) };
  });
  return { low: 0, high: maxValue, isLogarithmic: false, channels };
}

function floatRange(data: Float32Array, channel: number): { min: number; max: number; mean: number } {
  let [min, max, sum, count] = [Infinity, -Infinity, 0, 0];
  for (let at = channel; at < data.length; at += 4) {
    const value = data[at];
    if (!Number.isFinite(value)) continue;
    if (value < min) min = value;
    if (value > max) max = value;
    sum += value;
    count++;
  }
  return count === 0 ? { min: 0, max: 0, mean: 0 } : { min, max, mean: sum / count };
}

function floatHistogram(data: Float32Array, extent?: Extent): Histogram {
  const ranges = CHANNELS.map((channel) => floatRange(data, channel));
  const isData = extent !== undefined && extent.look !== 'light';
  const high = isData ? extent.high : Math.max(1, ...ranges.map(({ max }) => max));
  const isLogarithmic = !isData && high > 2;
  const least = isData ? extent.low : Math.min(0, ...ranges.map(({ min }) => min));
  const low = isLogarithmic ? high / 2 ** LOGARITHMIC_STOPS : least;
  const channels = ranges.map((range, channel) => {
    const bins = new Uint32Array(BINS);
    for (let at = channel; at < data.length; at += 4) {
      if (!Number.isFinite(data[at])) continue;
      const value = Math.max(data[at], low);
      const fraction = isLogarithmic ? Math.log2(value / low) / LOGARITHMIC_STOPS : (value - low) / (high - low);
      bins[Math.min(BINS - 1, Math.floor(fraction * BINS))]++;
    }
    return { bins, ...range };
  });
  return { low, high, isLogarithmic, channels };
}

export function histogramOf(plane: Plane, extent?: Extent): Histogram {
  const { surface, format } = plane.decoded();
  const { data } = writtenSamples(format, surface);
  if (data instanceof Float32Array) return floatHistogram(data, extent);
  return integerHistogram(data, format.maxValue, isBlockFormat(plane.format.pixelFormat) ? BLOCK_BINS : BINS);
}

/** The mean of each stored channel over mip 0 of the first face, as stored, without values that are not finite. */
export function meansOf(texture: Texture): number[] {
  const { channels } = histogramOf(planesOf(texture)[0][0]);
  return storedChannels(texture).map(({ index }) => channels[index].mean);
}
