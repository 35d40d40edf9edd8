// Keeps a cutout as solid in its mips as at full size. Averaged alpha alone lets thin leaves fade away.
import type { Surface } from '../asset/texture';
import { readSamples } from './rgba';

/** No alpha is left this near the cutoff, in 255ths, since block compression could move it across. */
const MARGIN = 16;

/** How many texels have each alpha, in 255ths. */
function alphaCounts(surface: Surface, maxValue: number): Float64Array {
  const counts = new Float64Array(256);
  for (const row of readSamples(surface))
    for (let at = 3; at < row.length; at += 4) counts[levelOf(row[at], maxValue)]++;
  return counts;
}

function levelOf(alpha: number, maxValue: number): number {
  return maxValue === 255 ? alpha : Math.max(0, Math.min(255, Math.round((255 * alpha) / maxValue)));
}

/** The share of texels whose alpha is above `cutoff`. */
export function coverageOf(surface: Surface, maxValue: number, cutoff: number): number {
  const above = alphaCounts(surface, maxValue).subarray(Math.floor(255 * cutoff) + 1);
  return above.reduce((sum, count) => sum + count, 0) / (surface.width * surface.height);
}

/** A copy in which the most opaque texels, `coverage` of them all, are above the cutoff. 0 and full alpha stay. */
export function withCoverage(surface: Surface, maxValue: number, cutoff: number, coverage: number): Surface {
  const counts = alphaCounts(surface, maxValue);
  let wanted = Math.round(coverage * surface.width * surface.height);
  let edge = 255;
  while (edge > 0 && wanted > counts[edge]) wanted -= counts[edge--];
  const below = Math.max(0, Math.floor(255 * cutoff) - MARGIN);
  const above = Math.min(255, Math.floor(255 * cutoff) + 1 + MARGIN);
  const rounding = surface.data instanceof Float32Array ? 0 : 0.5;
  const data = surface.data.slice();
  // Only `wanted` of the texels at the edge may pass, and those are spread evenly.
  for (let at = 3, owed = counts[edge] / 2; at < data.length; at += 4) {
    const level = levelOf(data[at], maxValue);
    if (level === edge) owed += wanted;
    const passes = level > edge || (level === edge && owed >= counts[edge]);
    if (passes && level === edge) owed -= counts[edge];
    const moved = passes
      ? 255 - ((255 - level) * (255 - above)) / Math.max(1, 255 - edge)
      : (level * below) / Math.max(1, edge);
    data[at] = (moved * maxValue) / 255 + rounding;
  }
  return { width: surface.width, height: surface.height, data };
}
