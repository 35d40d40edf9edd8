import type { VNode } from 'preact';
import { formatNumber } from '../../src/asset/description';
import { faceName } from '../../src/asset/texture';
import { levelSize } from '../../src/viewers/texture/messages';
import type { ToneMap } from '../../src/viewers/texture/tone';
import { Checkbox, Dropdown, Select, Separator, Slider, ToolButton } from '../shell/controls';
import { type Action, type Actions, chooseMip, type Controls } from './actions';
import { call } from './calls';
import { type CompareMode, gammaNumber, MAX_EXPOSURE, type Palette, paletteOf, PALETTES, toneOf } from './options';

export const TONE_MAP_LABELS: Record<ToneMap, string> = { clip: 'Clip at white', reinhard: 'Reinhard', aces: 'ACES' };
const MODE_LABELS: Record<CompareMode, string> = {
  off: 'Compare: off',
  split: 'Split',
  flip: 'Flip',
  difference: 'Difference',
  heat: 'Heat map',
};
const ALL_FACES = -1;

const choicesOf = <Value extends string>(labels: Record<Value, string>): { value: Value; label: string }[] =>
  Object.entries<string>(labels).map(([value, label]) => ({ value: value as Value, label }));

interface ToolbarProps {
  controls: Controls;
  actions: Actions;
}

function Toggle({ action: { label, pressed = false, whyNot, onClick } }: { action: Action }): VNode | null {
  return whyNot ? null : <Checkbox label={label} checked={pressed} onChange={onClick} />;
}

export function ActionLink({ action, text }: { action: Action; text: string }): VNode {
  return (
    <button class="link" title={`${action.label} (${action.shortcut})`} onClick={action.onClick}>
      {text}
    </button>
  );
}

function Display({ controls: { view, set }, actions }: ToolbarProps): VNode {
  const { gamma, toneMap, isTiled } = view.options;
  const shownGamma = gammaNumber(toneOf(view, 'picture').gamma);
  const palette = paletteOf(view);
  const isChanged = gamma !== null || isTiled || toneMap !== 'clip' || palette !== 'plain';
  return (
    <Dropdown label="Colours, gamma and overlays" icon="color-mode" pressed={isChanged}>
      <label class="choice">
        Colours
        <Select<Palette>
          label="Colours"
          value={palette}
          options={choicesOf(PALETTES)}
          onChange={(value) => set({ palette: value })}
        />
      </label>
      {palette === 'plain' && !actions.toneMap.whyNot && (
        <label class="choice">
          Highlights
          <Select
            label="Tone mapping"
            value={toneMap}
            options={choicesOf(TONE_MAP_LABELS)}
            onChange={(value) => set({ toneMap: value })}
          />
        </label>
      )}
      {palette === 'plain' && (
        <Slider
          label="Gamma"
          min={0.2}
          max={4}
          step={0.1}
          value={shownGamma}
          text={shownGamma.toFixed(1)}
          onChange={(value) => set({ gamma: value })}
        />
      )}
      <Toggle action={actions.fitRange} />
      <span class="links">
        <ActionLink action={actions.brightest} text="Expose for the brightest" />
        <ActionLink action={actions.resetTone} text="Reset" />
      </span>
      {[actions.alpha, actions.values, actions.grid, actions.tiled, actions.faults].map((action) => (
        <Toggle key={action.shortcut} action={action} />
      ))}
      <span class="links">
        <ActionLink action={actions.copy} text={actions.copy.label} />
        <ActionLink action={actions.save} text={actions.save.label} />
      </span>
    </Dropdown>
  );
}

function SurfacePickers({ controls, actions }: ToolbarProps): VNode {
  const { view, set } = controls;
  const { picture } = view.scene;
  const { mip, face, showsCross } = view.options;
  const layers = picture.layers?.names.map((label, value) => ({ value, label })) ?? [];
  const mips = Array.from({ length: picture.mipCount }, (_, value) => {
    const { width, height } = levelSize(picture, value);
    return { value, label: `Mip ${value} · ${width} × ${height}` };
  });
  const faces = Array.from({ length: picture.faceCount }, (_, value) => ({ value, label: faceName(picture, value) }));
  if (!actions.cross.whyNot) faces.unshift({ value: ALL_FACES, label: 'All faces' });
  const chooseFace = (value: number): void =>
    set(value === ALL_FACES ? { showsCross: true, isTiled: false } : { face: value, showsCross: false });
  return (
    <>
      {picture.layers && (
        <Select
          label="Layer"
          value={picture.layers.shown}
          options={layers}
          onChange={(value) => set({ fileLayer: layers[value].label })}
        />
      )}
      {mips.length > 1 && (
        <Select label="Mip" value={mip} options={mips} onChange={(value) => chooseMip(controls, value)} />
      )}
      {faces.length > 1 && (
        <Select label="Face" value={showsCross ? ALL_FACES : face} options={faces} onChange={chooseFace} />
      )}
    </>
  );
}

/** It keeps to one line. What a narrow editor hides has a key, and the wheel or the Colours menu does it too. */
export function Toolbar({ controls, actions }: ToolbarProps): VNode {
  const { stage, view, set } = controls;
  const { exposure, mode } = view.options;
  const percent = stage.zoom * 100;
  return (
    <>
      <span class="when-wide">
        <ToolButton {...actions.previousImage} />
        <ToolButton {...actions.nextImage} />
        <Separator />
      </span>
      <ToolButton {...actions.fit} />
      <span class="when-wide">
        <ToolButton {...actions.zoomOut} />
      </span>
      <span class="zoom">
        <ToolButton
          {...actions.actualSize}
          text={`${percent < 10 ? formatNumber(percent, 2) : Math.round(percent)}%`}
        />
      </span>
      <span class="when-wide">
        <ToolButton {...actions.zoomIn} />
        <Separator />
      </span>
      <SurfacePickers controls={controls} actions={actions} />
      {actions.channels.map((action) => (
        <ToolButton key={action.shortcut} {...action} />
      ))}
      <span
        class="exposure"
        title="Exposure in stops (E, Shift+E). A double click resets it."
        onDblClick={() => set({ exposure: 0 })}
      >
        <Slider
          label="Exposure"
          min={-MAX_EXPOSURE}
          max={MAX_EXPOSURE}
          step={0.25}
          value={exposure}
          text={`${exposure > 0 ? '+' : ''}${exposure.toFixed(1)} EV`}
          onChange={(value) => set({ exposure: value })}
        />
      </span>
      <Display controls={controls} actions={actions} />
      {view.scene.reference ? (
        <Select
          label="Comparison (S, P, D, H)"
          value={mode}
          options={choicesOf(MODE_LABELS)}
          onChange={(value) => set({ mode: value })}
        />
      ) : (
        <ToolButton label="Compare with…" text="Compare…" onClick={() => void call('chooseComparison', undefined)} />
      )}
      <span class="when-wide">
        <Separator />
        <ToolButton {...actions.copy} />
        <ToolButton {...actions.save} />
      </span>
    </>
  );
}
