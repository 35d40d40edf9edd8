import { writtenSamples } from '../../asset/texture';
import type { Extent } from './messages';
import type { Plane } from './plane';

/** About this many pixels are looked at. */
const SAMPLED_PIXELS = 1 << 15;
/** A filter's ringing leaves a photo with small negative values. */
const NEGLIGIBLE = 0.02;

function sortedSamples({ format, surface }: Plane): { sorted: Float32Array; isGrey: boolean } {
  const { data } = writtenSamples(format, surface);
  const colourCount = format.channels === 'rg' ? 2 : 3;
  // Odd, so that it does not keep to the same columns.
  const step = 4 * (Math.floor(data.length / 4 / SAMPLED_PIXELS) | 1);
  const samples: number[] = [];
  let isGrey = true;
  for (let at = 0; at < data.length; at += step) {
    for (let channel = at; channel < at + colourCount; channel++) {
      if (!Number.isFinite(data[channel])) continue;
      isGrey &&= data[channel] === data[at];
      samples.push(data[channel] / format.maxValue);
    }
  }
  return { sorted: Float32Array.from(samples).sort(), isGrey };
}

/** A depth map's background is one value, such as 0 or 1e10, far from all the others. */
function withoutBackground(sorted: Float32Array): Float32Array {
  const [start, end] = [sorted.lastIndexOf(sorted[0]) + 1, sorted.indexOf(sorted[sorted.length - 1])];
  const far = start < end ? 4 * (sorted[end - 1] - sorted[start]) : 0;
  if (far === 0) return sorted;
  return sorted.subarray(
    sorted[start] - sorted[0] > far ? start : 0,
    sorted[end] - sorted[end - 1] > far ? end : undefined,
  );
}

/** It leaves out a background and lone extremes. Values that would show as plain white or black are taken as data. */
export function extentOf(plane: Plane): Extent | undefined {
  const { sorted: all, isGrey } = sortedSamples(plane);
  if (all.length === 0) return undefined;
  const sorted = withoutBackground(all);
  const at = (share: number): number => sorted[Math.round(share * (sorted.length - 1))];
  const span = at(0.99) - at(0.01) || Infinity;
  const low = at(0.01) - at(0) > span ? at(0.01) : at(0);
  const high = at(1) - at(0.99) > span ? at(0.99) : at(1);
  const isNegative = at(0.01) < 0 && -at(0.01) > NEGLIGIBLE * high;
  // Zero says nothing, as it is the usual background. Two channels are a vector, such as motion, and never light.
  const lit = sorted.subarray(sorted.findIndex((value) => value > 0));
  const share = plane.format.channels === 'rg' ? 0.99 : isGrey ? 0.5 : 0.05;
  const isData = isNegative || lit[Math.round(share * (lit.length - 1))] > 1;
  const look = isNegative && isGrey && high > 0 ? 'signed' : isData ? 'data' : 'light';
  // A flat picture has no range of its own.
  return low < high
    ? { low, high, look }
    : { low: Math.min(0, low), high: Math.max(0, high) || Number(low === 0), look };
}
