import type { VNode } from 'preact';
import { formatNumber } from '../../src/asset/description';
import { faceName } from '../../src/asset/texture';
import { levelSize } from '../../src/viewers/texture/messages';
import { Checkbox, LabelledSelect, optionsOf, Select, Slider, ToolButton } from '../shell/controls';
import { Dropdown } from '../shell/Dropdown';
import type { ToolGroups } from '../shell/Toolbar';
import { ActionLink } from './ActionLink';
import { type Action, type Actions, chooseMip, type Controls } from './actions';
import { call } from './calls';
import {
  type CompareMode,
  gammaNumber,
  MAX_EXPOSURE,
  type Palette,
  paletteOf,
  PALETTES,
  TONE_MAP_LABELS,
  toneOf,
} from './options';

const MODE_LABELS: Record<CompareMode, string> = {
  off: 'Compare: off',
  split: 'Split',
  beside: 'Side by side',
  flip: 'Flip',
  difference: 'Difference',
  heat: 'Heat map',
};
const ALL_FACES = -1;

interface ToolbarProps {
  controls: Controls;
  actions: Actions;
}

function Toggle({ action: { label, pressed = false, whyNot, onClick } }: { action: Action }): VNode | null {
  return whyNot ? null : <Checkbox label={label} checked={pressed} onChange={onClick} />;
}

function Display({ controls: { view, set }, actions }: ToolbarProps): VNode {
  const { gamma, toneMap, isTiled } = view.options;
  const shownGamma = gammaNumber(toneOf(view, 'picture').gamma);
  const palette = paletteOf(view);
  const isChanged = gamma !== null || isTiled || toneMap !== 'clip' || palette !== 'plain';
  return (
    <Dropdown label="Colours, gamma and overlays" text="Display" pressed={isChanged}>
      <LabelledSelect<Palette>
        label="Colours"
        value={palette}
        options={optionsOf(PALETTES)}
        onChange={(value) => set({ palette: value })}
      />
      {palette === 'plain' && !actions.toneMap.whyNot && (
        <LabelledSelect
          label="Tone mapping"
          value={toneMap}
          options={optionsOf(TONE_MAP_LABELS)}
          onChange={(value) => set({ toneMap: value })}
        />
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
    </Dropdown>
  );
}

function surfacePickers({ controls, actions }: ToolbarProps): VNode[] {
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
  return [
    picture.layers && (
      <Select
        key="layer"
        label="Layer"
        value={picture.layers.shown}
        options={layers}
        onChange={(value) => set({ fileLayer: layers[value].label })}
      />
    ),
    mips.length > 1 && (
      <Select key="mip" label="Mip" value={mip} options={mips} onChange={(value) => chooseMip(controls, value)} />
    ),
    faces.length > 1 && (
      <Select key="face" label="Face" value={showsCross ? ALL_FACES : face} options={faces} onChange={chooseFace} />
    ),
  ].filter((picker) => !!picker);
}

function Exposure({ view, set }: Controls): VNode {
  const { exposure } = view.options;
  return (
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
  );
}

function Compare({ view, set }: Controls): VNode {
  return view.scene.reference ? (
    <Select
      label="Comparison (S, Y, P, D, H)"
      value={view.options.mode}
      options={optionsOf(MODE_LABELS)}
      onChange={(mode) => set({ mode })}
    />
  ) : (
    <ToolButton label="Compare with…" text="Compare…" onClick={() => void call('chooseComparison', undefined)} />
  );
}

const buttons = (...actions: Action[]): VNode[] =>
  actions.map((action) => <ToolButton key={action.shortcut} {...action} />);

export function toolGroups(props: ToolbarProps): ToolGroups {
  const { controls, actions } = props;
  const percent = controls.stage.zoom * 100;
  const zoom = { ...actions.actualSize, text: `${percent < 10 ? formatNumber(percent, 2) : Math.round(percent)}%` };
  const pickers = surfacePickers(props);
  return [
    { name: 'folder', priority: 2, tools: buttons(actions.previousImage, actions.nextImage) },
    { name: 'zoom', tools: buttons(actions.fit, zoom) },
    { name: 'zoomSteps', priority: 3, tools: buttons(actions.zoomOut, actions.zoomIn) },
    pickers.length > 0 && { name: 'surface', priority: 6, tools: pickers },
    actions.channels.length > 0 && { name: 'channels', priority: 5, tools: buttons(...actions.channels) },
    { name: 'exposure', priority: 9, tools: <Exposure {...controls} /> },
    { name: 'display', priority: 4, tools: <Display {...props} /> },
    { name: 'compare', priority: controls.view.scene.reference ? 8 : 3, tools: <Compare {...controls} /> },
    { name: 'png', priority: 1, tools: buttons(actions.copy, actions.save) },
  ];
}
