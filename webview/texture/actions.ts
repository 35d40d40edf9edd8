// What the user can do. The toolbar and the keys both come from here.
import { clamp } from '../../src/asset/numbers';
import type { Report } from '../../src/asset/report';
import { isBlockFormat } from '../../src/asset/texture';
import { levelSize, type Point } from '../../src/viewers/texture/messages';
import { callShell } from '../shell/host';
import type { IconName } from '../shell/icons';
import type { KeyBinding } from '../shell/keys';
import { call } from './calls';
import type { View } from './layout';
import {
  type CompareMode,
  defaultGamma,
  DISPLAY_GAMMA,
  MAX_EXPOSURE,
  type SetOptions,
  storedChannels,
} from './options';
import type { Stage } from './stage';

export interface Controls {
  stage: Stage;
  view: View;
  set: SetOptions;
}

/** The props of its button. */
export interface Action {
  label: string;
  shortcut: string;
  icon?: IconName;
  text?: string;
  pressed?: boolean;
  disabled?: boolean;
  onClick: () => void;
}

/** In CSS pixels. */
const FOCUS_TEXEL_SIDE = 48;
const PAN_STEP = 60;
const ARROWS: Record<string, Point> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};
const CHANNEL_NAMES: Record<string, string> = { R: 'Red', G: 'Green', B: 'Blue', A: 'Alpha', L: 'Grey' };

/** Picks a pixel and zooms in on it, far enough to read its value. */
export function focusOn({ stage, set }: Omit<Controls, 'view'>, { mip, x, y }: Point & { mip: number }): void {
  const { view } = stage;
  const isBlocks = view !== undefined && isBlockFormat(view.scene.picture.pixelFormat);
  set({ mip, pick: { x, y } });
  // The split goes to the block's left edge, which leaves all of the block on the picture's side.
  if (isBlocks)
    set({
      showsGrid: true,
      split: Math.max(0.01, 0.5 - (2 * FOCUS_TEXEL_SIDE * devicePixelRatio) / view.canvas.width),
    });
  stage.reveal(
    isBlocks ? { x: x & ~3, y: y & ~3, width: 4, height: 4 } : { x, y, width: 1, height: 1 },
    FOCUS_TEXEL_SIDE,
  );
}

export function revealPick(view?: View, report?: Report): void {
  if (!view?.options.pick || !report?.format?.canLocate) return;
  const { face, mip, pick } = view.options;
  void callShell('revealPick', { pick: { kind: 'pixel', face, mip, ...pick } });
}

/** The pick stays on the same part of the picture. */
export function chooseMip({ view, set }: Controls, wanted: number): void {
  const { picture } = view.scene;
  const { pick } = view.options;
  const mip = clamp(wanted, 0, picture.mipCount - 1);
  const { width, height } = levelSize(picture, mip);
  const moved = pick && {
    x: Math.floor((pick.x * width) / view.size.width),
    y: Math.floor((pick.y * height) / view.size.height),
  };
  set({ mip, pick: moved });
}

function movePick({ stage, view, set }: Controls, step: Point): void {
  const { width, height } = view.size;
  const from = view.options.pick ?? { x: width >> 1, y: height >> 1 };
  const pick = { x: clamp(from.x + step.x, 0, width - 1), y: clamp(from.y + step.y, 0, height - 1) };
  stage.setCursor();
  set({ pick });
  stage.reveal({ ...pick, width: 1, height: 1 });
}

async function exposeForBrightest({ view: { scene, options }, set }: Controls): Promise<void> {
  const histogram = await call('histogram', { version: scene.version, face: options.face, mip: options.mip });
  const brightest = Math.max(0, ...(histogram?.channels.slice(0, 3).map(({ max }) => max) ?? []));
  if (brightest === 0) return;
  const { maxValue, pixelFormat } = scene.picture;
  const stops = (Math.log2(maxValue / brightest) * DISPLAY_GAMMA) / defaultGamma(pixelFormat);
  set({ exposure: clamp(stops, -MAX_EXPOSURE, MAX_EXPOSURE) });
}

async function showWorstBlock(controls: Controls): Promise<void> {
  const {
    scene,
    options: { face, mip },
  } = controls.view;
  const block = (await call('damage', { version: scene.version, face }))?.[mip].worstBlock;
  if (block) focusOn(controls, { mip, ...block });
}

/** The clipboard takes a promise, which keeps the key press or click valid while the PNG is made. */
export function copyPng({ scene: { version }, options: { face, mip } }: View): Promise<void> {
  const png = call('png', { version, face, mip }).then((bytes) => {
    if (!bytes) throw new Error('The file changed meanwhile.');
    return new Blob([bytes.slice()], { type: 'image/png' });
  });
  return navigator.clipboard.write([new ClipboardItem({ 'image/png': png })]);
}

type ActionName =
  | 'fit' | 'actualSize' | 'zoomIn' | 'zoomOut' | 'alpha' | 'tiled' | 'cross' | 'grid' | 'values' | 'faults'
  | 'brightest' | 'resetTone' | 'worstBlock' | 'reveal' | 'copy' | 'save' | Exclude<CompareMode, 'off'>; // prettier-ignore

export type Actions = Record<ActionName, Action> & { channels: Action[] };

export function actionsOf(controls: Controls, report: Report | undefined, copy: () => void): Actions {
  const { stage, view, set } = controls;
  const { options, scene } = view;
  const { picture, reference } = scene;
  const toggle = (
    name: 'showsAlpha' | 'isTiled' | 'showsGrid' | 'showsValues' | 'marksFaults',
  ): Pick<Action, 'pressed' | 'onClick'> => ({
    pressed: options[name],
    onClick: () => set({ [name]: !options[name] }),
  });
  const mode = (name: CompareMode): Pick<Action, 'pressed' | 'disabled' | 'onClick'> => ({
    pressed: options.mode === name,
    disabled: !reference,
    onClick: () => set({ mode: options.mode === name ? 'off' : name }),
  });
  const doublings = Math.log2(stage.zoom);
  const stored = storedChannels(picture);
  return {
    fit: { label: 'Fit', shortcut: 'F', icon: 'screen-full', pressed: stage.isFitted, onClick: () => stage.fit() },
    actualSize: { label: 'Actual size', shortcut: '1', onClick: () => stage.zoomTo(1) },
    zoomIn: {
      label: 'Zoom in',
      shortcut: '+',
      icon: 'zoom-in',
      onClick: () => stage.zoomTo(2 ** Math.floor(doublings + 1.01)),
    },
    zoomOut: {
      label: 'Zoom out',
      shortcut: '-',
      icon: 'zoom-out',
      onClick: () => stage.zoomTo(2 ** Math.ceil(doublings - 1.01)),
    },
    channels: (stored.length > 1 ? stored : []).map(({ name, index }) => ({
      label: `${CHANNEL_NAMES[name]} alone`,
      shortcut: name,
      text: name,
      pressed: options.channel === index,
      onClick: () => set({ channel: options.channel === index ? null : index }),
    })),
    alpha: {
      label: 'Alpha over a checkerboard',
      shortcut: 'K',
      disabled: !picture.channels.endsWith('a'),
      ...toggle('showsAlpha'),
    },
    tiled: { label: 'Tiling preview', shortcut: 'T', text: '3×3', ...toggle('isTiled') },
    cross: {
      label: 'All six faces',
      shortcut: 'X',
      icon: 'package',
      pressed: options.showsCross,
      disabled: !picture.isCube || picture.faceCount !== 6,
      onClick: () => set({ showsCross: !options.showsCross, isTiled: false }),
    },
    grid: { label: '4 × 4 grid', shortcut: 'Shift+G', icon: 'table', ...toggle('showsGrid') },
    values: { label: 'Values in the pixels', shortcut: 'V', ...toggle('showsValues') },
    faults: {
      label: 'Highlight bad samples',
      shortcut: 'M',
      icon: 'bug',
      disabled: !picture.badPixels,
      ...toggle('marksFaults'),
    },
    brightest: {
      label: 'Expose for the brightest value',
      shortcut: 'N',
      onClick: () => void exposeForBrightest(controls),
    },
    resetTone: { label: 'Reset exposure and gamma', shortcut: '0', onClick: () => set({ exposure: 0, gamma: null }) },
    split: { label: 'Split', shortcut: 'S', icon: 'split-horizontal', ...mode('split') },
    flip: {
      label: options.comparison.kind === 'previous' ? 'Flip to the previous version' : 'Flip to the reference',
      shortcut: 'P',
      icon: 'arrow-swap',
      ...mode('flip'),
    },
    difference: { label: 'Difference', shortcut: 'D', icon: 'diff', ...mode('difference') },
    heat: { label: 'Error heat map', shortcut: 'H', icon: 'symbol-color', ...mode('heat') },
    worstBlock: {
      label: 'Go to the worst block',
      shortcut: 'W',
      icon: 'target',
      disabled: !reference,
      onClick: () => void showWorstBlock(controls),
    },
    reveal: {
      label: 'Show the pixel in the file',
      shortcut: 'Enter',
      disabled: !options.pick || !report?.format?.canLocate,
      onClick: () => revealPick(view, report),
    },
    copy: { label: 'Copy as PNG', shortcut: 'C', icon: 'copy', onClick: copy },
    save: {
      label: 'Save as PNG…',
      shortcut: 'Shift+S',
      icon: 'save',
      onClick: () => void call('savePng', { face: options.face, mip: options.mip }),
    },
  };
}

export function keysOf(controls: Controls, actions: Actions): KeyBinding[] {
  const { stage, view, set } = controls;
  const {
    options,
    scene: { picture },
  } = view;
  const bind = (...list: Action[]): KeyBinding[] =>
    list.map(({ shortcut, label, disabled, onClick }) => ({
      keys: [shortcut],
      label,
      run: disabled ? undefined : onClick,
    }));
  const usable = (...list: Action[]): KeyBinding[] => bind(...list.filter(({ disabled }) => !disabled));
  const pair = (keys: [string, string], label: string, step: (direction: number) => void): KeyBinding => ({
    keys,
    label,
    run: (key) => step(key === keys[0] ? -1 : 1),
  });
  const { channels } = actions;
  const isolate = (key: string): void => channels.find(({ shortcut }) => shortcut === key)?.onClick();
  const arrows = Object.keys(ARROWS);
  const panStep = -PAN_STEP * devicePixelRatio;
  const expose = (direction: number): void =>
    set({ exposure: clamp(options.exposure + direction / 2, -MAX_EXPOSURE, MAX_EXPOSURE) });
  const stepFace = (direction: number): void =>
    set({ face: (options.face + direction + picture.faceCount) % picture.faceCount, showsCross: false });
  return [
    {
      keys: ['Drag', ...arrows],
      label: 'Pan',
      run: (key) => stage.pan(ARROWS[key].x * panStep, ARROWS[key].y * panStep),
    },
    {
      keys: ['Wheel', '+', '=', '-'],
      label: 'Zoom',
      run: (key) => actions[key === '-' ? 'zoomOut' : 'zoomIn'].onClick(),
    },
    { keys: ['F', 'Home'], label: actions.fit.label, run: actions.fit.onClick },
    ...bind(actions.actualSize),
    ...(picture.mipCount > 1
      ? [pair(['[', ']'], 'Larger, smaller mip', (step) => chooseMip(controls, options.mip + step))]
      : []),
    ...(picture.faceCount > 1 ? [pair([',', '.'], 'Previous, next face', stepFace)] : []),
    ...usable(actions.cross),
    ...(channels.length > 0
      ? [{ keys: channels.map(({ shortcut }) => shortcut), label: 'One channel alone', run: isolate }]
      : []),
    ...usable(actions.alpha),
    pair(['Shift+E', 'E'], 'Darker, brighter', expose),
    ...usable(actions.brightest, actions.resetTone, actions.tiled, actions.grid, actions.values, actions.faults),
    ...bind(actions.flip, actions.difference, actions.split, actions.heat, actions.worstBlock),
    { keys: ['Click'], label: 'Pick a pixel' },
    {
      keys: arrows.map((key) => `Shift+${key}`),
      label: 'Move the pick',
      run: (key) => movePick(controls, ARROWS[key.replace('Shift+', '')]),
    },
    ...bind(actions.reveal).map((binding) => ({ ...binding, keys: ['Double-click', ...binding.keys] })),
    { keys: ['Escape'], label: 'Clear the selection', run: () => set({ pick: null }) },
    ...bind(actions.copy, actions.save),
  ];
}
