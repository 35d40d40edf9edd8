import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import { clamp } from '../../src/asset/numbers';
import { type Histogram, storedChannels } from '../../src/viewers/texture/messages';
import type { Range } from '../../src/viewers/texture/tone';
import { isDrag } from '../shell/clicks';
import type { Controls } from './actions';
import { rangeOf } from './options';
import { valueText } from './values';

/** The outline of the bins in a box of 1 by 1, with y running down. */
function outline(bins: Uint32Array, tallest: number): string {
  const steps = Array.from(
    bins,
    (count, bin) => `V${(1 - Math.min(1, count / tallest)).toFixed(3)}H${(bin + 1) / bins.length}`,
  );
  return `M0 1${steps.join('')}V1Z`;
}

interface HistogramProps {
  histogram: Histogram;
  controls: Controls;
}

/** The two ends of the range, in stored units. */
function RangeInputs({ controls: { view, set } }: Pick<HistogramProps, 'controls'>): VNode {
  const { maxValue } = view.scene.picture;
  const range = rangeOf(view) ?? { low: 0, high: 1 };
  const input = (end: keyof Range, label: string): VNode => (
    <input
      type="text"
      inputMode="decimal"
      aria-label={label}
      title={label}
      value={valueText(Math.fround(range[end] * maxValue), 6)}
      onChange={({ currentTarget }) => {
        const next = {
          low: range.low,
          high: range.high,
          [end]: parseFloat(currentTarget.value.replace(',', '.')) / maxValue,
        };
        set(next.low < next.high && Number.isFinite(next.high - next.low) ? { range: next, exposure: 0 } : {});
      }}
    />
  );
  return (
    <div class="range">
      <span class="muted">Show</span>
      {input('low', 'Lowest value shown')}
      <span class="muted">to</span>
      {input('high', 'Highest value shown')}
    </div>
  );
}

export function HistogramChart({ histogram, controls }: HistogramProps): VNode {
  const { view, set } = controls;
  const { low, high, isLogarithmic, channels } = histogram;
  const { maxValue } = view.scene.picture;
  const range = rangeOf(view);
  const press = useRef<PointerEvent>(undefined);
  const placeOf = (unit: number): number => {
    const value = clamp(unit * maxValue, low, high);
    return isLogarithmic ? Math.log(value / low) / Math.log(high / low) : (value - low) / (high - low);
  };
  const drag = (event: PointerEvent & { currentTarget: Element }): void => {
    if (!press.current || !isDrag(press.current, event)) return;
    const { left, width } = event.currentTarget.getBoundingClientRect();
    const ends = [press.current, event].map(({ clientX }) => {
      const place = clamp((clientX - left) / width, 0, 1);
      return (isLogarithmic ? low * (high / low) ** place : low + place * (high - low)) / maxValue;
    });
    if (ends[0] !== ends[1]) set({ range: { low: Math.min(...ends), high: Math.max(...ends) }, exposure: 0 });
  };
  const { channel } = view.options;
  const stored = storedChannels(view.scene.picture);
  const drawn = stored.filter(({ index }) => (channel === null ? index < 3 : index === channel));
  // A flat background would dwarf all else, so the few tallest bins of a varied picture are cut off.
  const counts = drawn.flatMap(({ index }) => [...channels[index].bins].filter(Boolean)).sort((a, b) => b - a);
  const tallest = Math.min(counts.at(0) ?? 1, 1.5 * (counts.at(Math.floor(counts.length / 50)) ?? 1));
  return (
    <div class="panel-body">
      <svg
        class="histogram"
        viewBox="0 0 1 1"
        preserveAspectRatio="none"
        role="img"
        aria-label="Histogram"
        onPointerDown={(event) => event.currentTarget.setPointerCapture((press.current = event).pointerId)}
        onPointerMove={drag}
        onLostPointerCapture={() => (press.current = undefined)}
        onDblClick={() => set({ range: null })}
      >
        <title>Drag across the values to show. A double click resets them.</title>
        {range && <rect x={placeOf(range.low)} width={placeOf(range.high) - placeOf(range.low)} height={1} />}
        {drawn.map(({ name, index }) => (
          <path key={name} class={`channel-${name}`} d={outline(channels[index].bins, tallest)} />
        ))}
      </svg>
      <div class="axis muted">
        <span>{valueText(low, 4)}</span>
        {isLogarithmic && <span>logarithmic</span>}
        <span>{valueText(high, 4)}</span>
      </div>
      <RangeInputs controls={controls} />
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
