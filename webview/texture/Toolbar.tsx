import type { VNode } from 'preact';
import { formatNumber } from '../../src/asset/description';
import { faceName, isBlockFormat } from '../../src/asset/texture';
import { levelSize } from '../../src/viewers/texture/messages';
import { Checkbox, Dropdown, Select, Separator, Slider, ToolButton } from '../shell/controls';
import { type Action, type Actions, chooseMip, type Controls } from './actions';
import { call } from './calls';
import { defaultGamma, MAX_EXPOSURE } from './options';

interface ToolbarProps {
  controls: Controls;
  actions: Actions;
}

function Toggle({ action: { label, pressed = false, disabled, onClick } }: { action: Action }): VNode | null {
  return disabled ? null : <Checkbox label={label} checked={pressed} onChange={onClick} />;
}

export function ActionLink({ action, text }: { action: Action; text: string }): VNode {
  return (
    <button class="link" title={`${action.label} (${action.shortcut})`} onClick={action.onClick}>
      {text}
    </button>
  );
}

function Display({ controls: { view, set }, actions }: ToolbarProps): VNode {
  const { exposure, gamma } = view.options;
  const shownGamma = gamma ?? defaultGamma(view.scene.picture.pixelFormat);
  return (
    <Dropdown label="Exposure, gamma and overlays" icon="color-mode" pressed={exposure !== 0 || gamma !== null}>
      <Slider
        label="Exposure"
        min={-MAX_EXPOSURE}
        max={MAX_EXPOSURE}
        step={0.25}
        value={exposure}
        text={`${exposure > 0 ? '+' : ''}${exposure.toFixed(1)}`}
        onChange={(value) => set({ exposure: value })}
      />
      <Slider
        label="Gamma"
        min={0.2}
        max={4}
        step={0.1}
        value={shownGamma}
        text={shownGamma.toFixed(1)}
        onChange={(value) => set({ gamma: value })}
      />
      <span class="links">
        <ActionLink action={actions.brightest} text="Fit brightest" />
        <ActionLink action={actions.resetTone} text="Reset" />
      </span>
      <Toggle action={actions.alpha} />
      <Toggle action={actions.values} />
      <Toggle action={actions.grid} />
    </Dropdown>
  );
}

function SurfacePickers({ controls, actions }: ToolbarProps): VNode {
  const { scene, options } = controls.view;
  const { picture } = scene;
  const mips = Array.from({ length: picture.mipCount }, (_, mip) => {
    const { width, height } = levelSize(picture, mip);
    return { value: mip, label: `Mip ${mip} · ${width} × ${height}` };
  });
  const faces = Array.from({ length: picture.faceCount }, (_, face) => ({
    value: face,
    label: faceName(picture, face),
  }));
  const chooseFace = (face: number): void => controls.set({ face, showsCross: false });
  return (
    <>
      {mips.length > 1 && (
        <Select label="Mip" value={options.mip} options={mips} onChange={(mip) => chooseMip(controls, mip)} />
      )}
      {faces.length > 1 && <Select label="Face" value={options.face} options={faces} onChange={chooseFace} />}
      {!actions.cross.disabled && <ToolButton {...actions.cross} />}
      {mips.length + faces.length > 2 && <Separator />}
    </>
  );
}

export function Toolbar({ controls, actions }: ToolbarProps): VNode {
  const { stage, view } = controls;
  const { picture, reference } = view.scene;
  const percent = stage.zoom * 100;
  return (
    <>
      <ToolButton {...actions.fit} />
      <ToolButton {...actions.zoomOut} />
      <span class="zoom">
        <ToolButton
          {...actions.actualSize}
          text={`${percent < 10 ? formatNumber(percent, 2) : Math.round(percent)}%`}
        />
      </span>
      <ToolButton {...actions.zoomIn} />
      <Separator />
      <SurfacePickers controls={controls} actions={actions} />
      {actions.channels.map((action) => (
        <ToolButton key={action.shortcut} {...action} />
      ))}
      <Display controls={controls} actions={actions} />
      <ToolButton {...actions.tiled} />
      {isBlockFormat(picture.pixelFormat) && <ToolButton {...actions.grid} />}
      {picture.badPixels && <ToolButton {...actions.faults} />}
      <Separator />
      {reference ? (
        [actions.split, actions.flip, actions.difference, actions.heat].map((action) => (
          <ToolButton key={action.shortcut} {...action} />
        ))
      ) : (
        <ToolButton label="Compare with…" icon="diff" onClick={() => void call('chooseComparison', undefined)} />
      )}
      <Separator />
      <ToolButton {...actions.copy} />
      <ToolButton {...actions.save} />
    </>
  );
}
