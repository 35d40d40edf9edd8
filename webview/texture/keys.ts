import { clamp } from '../../src/asset/numbers';
import type { Point } from '../../src/viewers/texture/messages';
import type { KeyBinding } from '../shell/keys';
import { type Action, type Actions, chooseMip, type Controls, revealPick } from './actions';
import { MAX_EXPOSURE } from './options';

/** In CSS pixels. */
const PAN_STEP = 60;
const ARROWS: Record<string, Point> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

function movePick({ stage, view, set, report }: Controls, step: Point): void {
  const { width, height } = view.size;
  const from = view.options.pick ?? { x: width >> 1, y: height >> 1 };
  const pick = { x: clamp(from.x + step.x, 0, width - 1), y: clamp(from.y + step.y, 0, height - 1) };
  stage.setCursor();
  set({ pick });
  stage.reveal({ ...pick, width: 1, height: 1 });
  revealPick(stage.view, report, true);
}

export function keysOf(controls: Controls, actions: Actions): KeyBinding[] {
  const { stage, view, set } = controls;
  const {
    options,
    scene: { picture },
  } = view;
  const bind = (...list: Action[]): KeyBinding[] =>
    list.map(({ shortcut, label, whyNot, onClick }) => ({ keys: [shortcut], label, whyNot, run: onClick }));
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
    pair(['PageUp', 'PageDown'], 'Previous, next image in the folder', (step) =>
      actions[step < 0 ? 'previousImage' : 'nextImage'].onClick(),
    ),
    {
      ...pair(['[', ']'], 'Larger, smaller mip', (step) => chooseMip(controls, options.mip + step)),
      whyNot: picture.mipCount === 1 && 'This picture has no mips.',
    },
    {
      ...pair([',', '.'], 'Previous, next face', stepFace),
      whyNot: picture.faceCount === 1 && 'This picture has only one face.',
    },
    ...bind(actions.cross),
    ...(channels.length > 0
      ? [{ keys: channels.map(({ shortcut }) => shortcut), label: 'One channel alone', run: isolate }]
      : []),
    {
      keys: [...'RGBAL'],
      label: 'A channel that is missing',
      whyNot: `This picture stores only ${[...picture.channels.toUpperCase()].join(', ').replace('L', 'grey')}.`,
    },
    ...bind(actions.alpha),
    pair(['Shift+E', 'E'], 'Darker, brighter', expose),
    ...bind(actions.brightest, actions.fitRange, actions.palette, actions.toneMap, actions.resetTone),
    ...bind(actions.tiled, actions.grid, actions.values, actions.faults, actions.nextFault, actions.previousFault),
    ...bind(actions.flip, actions.difference, actions.split, actions.beside, actions.heat, actions.worst),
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
