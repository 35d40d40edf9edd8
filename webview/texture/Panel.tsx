import type { VNode } from 'preact';
import type { Report } from '../../src/asset/report';
import { isBlockFormat } from '../../src/asset/texture';
import { type Comparison, levelSize, type Figures } from '../../src/viewers/texture/messages';
import { FileSection, Section, Select, Slider, ToolButton } from '../shell/controls';
import { type Actions, chooseMip, type Controls, focusOn } from './actions';
import { BlockDetails } from './BlockDetails';
import { call } from './calls';
import { HistogramChart } from './HistogramChart';
import { ActionLink } from './Toolbar';
import { useAnswer } from './useAnswer';

interface PanelProps {
  controls: Controls;
  actions: Actions;
  report?: Report;
  damage?: Figures[] | null;
}

function DamageTable({ controls, damage }: { controls: Controls; damage: Figures[] }): VNode {
  const { scene, options } = controls.view;
  return (
    <>
      <table class="numbers" aria-label="PSNR by mip">
        <thead>
          <tr>
            <th>Mip</th>
            <th>PSNR</th>
            <th title="The 4 × 4 block with the largest error">Worst</th>
          </tr>
        </thead>
        <tbody>
          {damage.map(({ psnr, worstBlock }, mip) => {
            const { width, height } = levelSize(scene.picture, mip);
            return (
              <tr key={mip} class={mip === options.mip && damage.length > 1 ? 'current' : undefined}>
                <th>
                  <button onClick={() => chooseMip(controls, mip)}>
                    {mip} · {width} × {height}
                  </button>
                </th>
                <td>{psnr === null ? 'identical' : `${psnr.toFixed(2)} dB`}</td>
                <td>
                  {worstBlock && (
                    <button class="link" onClick={() => focusOn(controls, { mip, ...worstBlock })}>
                      {worstBlock.x}, {worstBlock.y}
                    </button>
                  )}
                </td>
              </tr>
            );
          })}
        </tbody>
      </table>
      <p class="muted">
        PSNR = 10 log₁₀(255² / MSE), with the mean squared error taken over the 8-bit R, G and B values, and A where it
        is used.
      </p>
    </>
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
          min={0}
          max={8}
          step={1}
          value={Math.log2(gain)}
          text={`× ${gain}`}
          onChange={(doublings) => set({ gain: 2 ** doublings })}
        />
      )}
      {damage && <DamageTable controls={controls} damage={damage} />}
    </div>
  );
}

export function Panel(props: PanelProps): VNode {
  const { controls, actions, report } = props;
  const { view, stage } = controls;
  const { version, picture } = view.scene;
  const { face, mip, pick } = view.options;
  const isBlocks = isBlockFormat(picture.pixelFormat);
  const block = useAnswer(
    'block',
    pick && isBlocks ? { version, face, mip, x: pick.x & ~3, y: pick.y & ~3 } : undefined,
  );
  const histogram = useAnswer('histogram', { version, face, mip }, stage.settledVersion === version);
  return (
    <>
      {pick && !actions.reveal.disabled && (
        <Section title={isBlocks ? `Block at ${pick.x & ~3}, ${pick.y & ~3}` : `Pixel ${pick.x}, ${pick.y}`}>
          {block && <BlockDetails block={block} pick={pick} view={view} />}
          <div class="panel-body">
            <ActionLink action={actions.reveal} text="Show in the file" />
          </div>
        </Section>
      )}
      <Section title="Histogram">{histogram && <HistogramChart histogram={histogram} view={view} />}</Section>
      <Section title="Compare">
        <CompareSection {...props} />
      </Section>
      {report && <FileSection report={report} />}
    </>
  );
}
