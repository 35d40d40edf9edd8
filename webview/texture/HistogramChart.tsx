import type { VNode } from 'preact';
import type { Histogram } from '../../src/viewers/texture/messages';
import type { View } from './layout';
import { storedChannels } from './options';
import { valueText } from './values';

/** The outline of the bins in a box of 1 by 1, with y running down. */
function outline(bins: Uint32Array, tallest: number): string {
  const steps = Array.from(
    bins,
    (count, bin) => `V${(1 - Math.min(1, count / tallest)).toFixed(3)}H${(bin + 1) / bins.length}`,
  );
  return `M0 1${steps.join('')}V1Z`;
}

export function HistogramChart({ histogram, view }: { histogram: Histogram; view: View }): VNode {
  const { low, high, isLogarithmic, channels } = histogram;
  const { channel } = view.options;
  const stored = storedChannels(view.scene.picture);
  const drawn = stored.filter(({ index }) => (channel === null ? index < 3 : index === channel));
  // A flat background would dwarf all else, so the few tallest bins of a varied picture are cut off.
  const counts = drawn.flatMap(({ index }) => [...channels[index].bins].filter(Boolean)).sort((a, b) => b - a);
  const tallest = Math.min(counts.at(0) ?? 1, 1.5 * (counts.at(Math.floor(counts.length / 50)) ?? 1));
  return (
    <div class="panel-body">
      <svg class="histogram" viewBox="0 0 1 1" preserveAspectRatio="none" role="img" aria-label="Histogram">
        {drawn.map(({ name, index }) => (
          <path key={name} class={`channel-${name}`} d={outline(channels[index].bins, tallest)} />
        ))}
      </svg>
      <div class="axis muted">
        <span>{valueText(low, 3)}</span>
        {isLogarithmic && <span>logarithmic</span>}
        <span>{valueText(high, 3)}</span>
      </div>
      <table class="numbers">
        <thead>
          <tr>
            <td />
            <th>Min</th>
            <th>Mean</th>
            <th>Max</th>
          </tr>
        </thead>
        <tbody>
          {stored.map(({ name, index }) => (
            <tr key={name}>
              <th>{name}</th>
              {(['min', 'mean', 'max'] as const).map((key) => (
                <td key={key}>{valueText(channels[index][key], Math.abs(channels[index][key]) < 10_000 ? 4 : 5)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
