// What lies over the picture: the split's handle, the names of what is shown, and the state of the file.
import type { VNode } from 'preact';
import { formatCount } from '../../src/asset/description';
import type { Diagnostic } from '../../src/asset/diagnostics';
import { clamp } from '../../src/asset/numbers';
import type { Figures } from '../../src/viewers/texture/messages';
import { RAMPS } from '../../src/viewers/texture/tone';
import { Icon } from '../shell/controls';
import { settings } from '../shell/host';
import type { Controls } from './actions';
import type { View } from './layout';
import { figuresText } from './FiguresTable';
import { mainLayer, rangeOf, TONE_MAP_LABELS, toneOf } from './options';
import { valueText } from './values';

const SPLIT_KEY_STEP = 0.02;

function referenceName({ options: { comparison }, scene }: View): string {
  return comparison.kind === 'file' ? comparison.name : (scene.reference?.name ?? '');
}

/** On either side of the line between the two. */
function PaneNames({ view }: { view: View }): VNode {
  return (
    <>
      <span class="pill before">{referenceName(view)}</span>
      <span class="pill after">{view.options.comparison.kind === 'previous' ? 'Current' : settings.fileName}</span>
    </>
  );
}

function SplitHandle({ controls: { view, set } }: { controls: Controls }): VNode {
  const { split } = view.options;
  const moveTo = (fraction: number): void => set({ split: clamp(fraction, 0.01, 0.99) });
  return (
    <div
      class="split"
      style={{ left: `${split * 100}%` }}
      role="slider"
      aria-label="Split position"
      aria-valuenow={Math.round(split * 100)}
      tabIndex={0}
      onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
      onPointerMove={({ currentTarget, pointerId, clientX }) => {
        const stage = currentTarget.parentElement?.getBoundingClientRect();
        if (stage && currentTarget.hasPointerCapture(pointerId)) moveTo((clientX - stage.left) / stage.width);
      }}
      onKeyDown={(event) => {
        if (event.key !== 'ArrowLeft' && event.key !== 'ArrowRight') return;
        event.preventDefault();
        moveTo(split + (event.key === 'ArrowLeft' ? -SPLIT_KEY_STEP : SPLIT_KEY_STEP));
      }}
    >
      <PaneNames view={view} />
      <Icon name="arrow-both" />
    </div>
  );
}

function ModeBadge({ view }: { view: View }): VNode | null {
  const { mode } = view.options;
  if (mainLayer(view.options) === 'picture') return null;
  return (
    <span class="pill">
      {mode === 'flip' ? 'Showing' : 'Difference from'}: {referenceName(view)}
    </span>
  );
}

/** Which stored values the colours stand for, unless that is plain. */
function Legend({ view }: { view: View }): VNode | null {
  const layer = mainLayer(view.options);
  const { low, high, ramp, isError, toneMap = 'clip' } = toneOf(view, layer);
  if (toneMap !== 'clip') return <span class="pill">Tone mapping: {TONE_MAP_LABELS[toneMap]}</span>;
  if (!ramp && !isError && !rangeOf(view)) return null;
  const colours = (
    ramp
      ? RAMPS[ramp]
      : [
          [0, 0, 0],
          [255, 255, 255],
        ]
  ).map((colour) => `rgb(${colour.join(' ')})`);
  // Enough digits to tell the two ends apart.
  const digits = clamp(3 + Math.floor(Math.log10(Math.max(-low, high) / (high - low))), 3, 8);
  const text = (value: number): string => valueText(value * view.scene.picture.maxValue, digits);
  return (
    <span class="pill" aria-label="Legend">
      {isError && 'Error '}
      {text(low)} <span class="ramp" style={{ background: `linear-gradient(to right, ${colours.join()})` }} />{' '}
      {text(high)}
      {isError && ' or more'}
    </span>
  );
}

interface BadgesProps {
  controls: Controls;
  damage?: Figures;
  /** Why the file gives no newer picture yet. */
  waitingFor?: Diagnostic;
}

export function Badges({ controls, damage, waitingFor }: BadgesProps): VNode {
  const { view } = controls;
  const { picture, reference } = view.scene;
  const { finishedRows, height } = picture;
  const { mode } = view.options;
  return (
    <>
      {mode === 'split' && <SplitHandle controls={controls} />}
      {mode === 'beside' && (
        <div class="split fixed">
          <PaneNames view={view} />
        </div>
      )}
      <div class="pills" role="status">
        {waitingFor && (
          <span class="pill">
            <Icon name="history" /> Showing the last version. {waitingFor.message}
          </span>
        )}
        {finishedRows && !waitingFor && (
          <span class="pill" title="The file ends early: it is still being written, or the writer stopped.">
            <Icon name="history" /> {formatCount(finishedRows.count)} of {formatCount(height)} rows written
          </span>
        )}
        <ModeBadge view={view} />
        <Legend view={view} />
        {damage && <span class="pill">{figuresText(damage, view.scene)}</span>}
        {mode !== 'off' && reference?.caution && (
          <span class="pill">
            <Icon name="warning" /> {reference.caution}
          </span>
        )}
      </div>
    </>
  );
}
