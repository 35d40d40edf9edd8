import type { VNode } from 'preact';
import { isBlockFormat } from '../../src/asset/texture';
import type { Comparison, Figures } from '../../src/viewers/texture/messages';
import { Select, Slider, ToolButton } from '../shell/controls';
import { Section } from '../shell/panel';
import { useAnswer } from '../shell/useAnswer';
import { ActionLink } from './ActionLink';
import { type Actions, type Controls, showBadPixel } from './actions';
import { BlockDetails } from './BlockDetails';
import { call } from './calls';
import { FiguresTable } from './FiguresTable';
import { HistogramChart } from './HistogramChart';

interface PanelProps {
  controls: Controls;
  actions: Actions;
  damage?: Figures[] | null;
}

/** The keys reach the rest. */
const MAX_FAULT_LINKS = 40;

function FaultLinks({ controls, actions }: PanelProps): VNode {
  const { badPixels = [] } = controls.view.scene.picture;
  return (
    <div class="panel-body">
      <p class="places">
        {badPixels.slice(0, MAX_FAULT_LINKS).map((pixel, index) => (
          <button
            key={index}
            class="link"
            title="Show this pixel, and its place in the file"
            onClick={() => showBadPixel(controls, pixel, false)}
          >
            {pixel.x}, {pixel.y}
          </button>
        ))}
        {badPixels.length > MAX_FAULT_LINKS && '…'}
      </p>
      <span class="links">
        <ActionLink action={actions.previousFault} text="Previous" />
        <ActionLink action={actions.nextFault} text="Next" />
      </span>
    </div>
  );
}

function CompareSection({ controls, damage }: PanelProps): VNode {
  const { view, set } = controls;
  const { comparison, mode, gain } = view.options;
  const choices: { value: Comparison['kind']; label: string }[] = [
    { value: 'previous', label: 'Previous version' },
    ...(view.scene.isCooked || comparison.kind === 'source' ? [{ value: 'source', label: 'Source' } as const] : []),
    ...(comparison.kind === 'file' ? [{ value: comparison.kind, label: comparison.name }] : []),
  ];
  const isDeep = [view.scene.picture, view.scene.reference].some((format) => format && format.maxValue !== 255);
  const absence = view.scene.problem ?? 'When the file changes, the version before is kept for comparison.';
  return (
    <div class="panel-body">
      <div class="against">
        <Select
          label="Compare against"
          value={comparison.kind}
          options={choices}
          onChange={(kind) => kind !== 'file' && set({ comparison: { kind } })}
        />
        <ToolButton
          label="Compare with another file…"
          icon="folder-opened"
          onClick={() => void call('chooseComparison', undefined)}
        />
      </div>
      {!view.scene.reference && <p class="muted">{absence}</p>}
      {view.scene.reference && mode === 'off' && (
        <p class="muted">P flips to it, D shows the difference and S splits the view.</p>
      )}
      {(mode === 'difference' || mode === 'heat') && (
        <Slider
          label="Amplify"
          min={isDeep ? -8 : 0}
          max={isDeep ? 16 : 8}
          step={1}
          value={Math.log2(gain)}
          text={gain < 1 ? `÷ ${1 / gain}` : `× ${gain}`}
          onChange={(doublings) => set({ gain: 2 ** doublings })}
        />
      )}
      {damage && <FiguresTable controls={controls} damage={damage} />}
    </div>
  );
}

export function Panel(props: PanelProps): VNode {
  const { controls, actions } = props;
  const { view, stage } = controls;
  const { version, picture } = view.scene;
  const { face, mip, pick } = view.options;
  const isBlocks = isBlockFormat(picture.pixelFormat);
  const surface = { version, face, mip };
  const corner = pick && isBlocks && { x: pick.x & ~3, y: pick.y & ~3 };
  const block = useAnswer(corner && ((stop) => call('block', { ...surface, ...corner }, stop)), [
    version,
    face,
    mip,
    JSON.stringify(corner),
  ]);
  const isSettled = stage.settledVersion === version;
  const histogram = useAnswer(isSettled && ((stop) => call('histogram', surface, stop)), [version, face, mip]);
  return (
    <>
      {pick && (isBlocks || !actions.reveal.whyNot) && (
        <Section title={corner ? `Block at ${corner.x}, ${corner.y}` : `Pixel ${pick.x}, ${pick.y}`}>
          {isBlocks && block && <BlockDetails block={block} pick={pick} view={view} />}
          {!actions.reveal.whyNot && (
            <div class="panel-body">
              <ActionLink action={actions.reveal} text="Show in the file" />
            </div>
          )}
        </Section>
      )}
      {picture.badPixels && (
        <Section title="Bad samples">
          <FaultLinks {...props} />
        </Section>
      )}
      <Section title="Histogram">{histogram && <HistogramChart histogram={histogram} controls={controls} />}</Section>
      <Section title="Compare">
        <CompareSection {...props} />
      </Section>
    </>
  );
}
