// What the user can do. The toolbar and the keys both come from here.
import { clamp } from '../../src/asset/numbers';
import type { Report } from '../../src/asset/report';
import { isBlockFormat, isFloatFormat } from '../../src/asset/texture';
import { levelSize, type PngRequest, type Point } from '../../src/viewers/texture/messages';
import { DISPLAY_GAMMA, type Range, TONE_MAPS } from '../../src/viewers/texture/tone';
import { callShell } from '../shell/host';
import type { IconName } from '../shell/icons';
import { call } from './calls';
import type { View } from './layout';
import {
  comparedChannels,
  type CompareMode,
  DEFAULT_TONE,
  mainLayer,
  MAX_EXPOSURE,
  type Palette,
  paletteOf,
  PALETTES,
  rangeOf,
  type SetOptions,
  toneOf,
} from './options';
import type { Stage } from './stage';

export interface Controls {
  stage: Stage;
  view: View;
  set: SetOptions;
  report?: Report;
}

/** The props of its button. */
export interface Action {
  label: string;
  shortcut: string;
  icon?: IconName;
  text?: string;
  pressed?: boolean;
  /** Why it cannot act on this picture. */
  whyNot?: string | false;
  onClick: () => void;
}

/** In CSS pixels. */
const FOCUS_TEXEL_SIDE = 48;
const CHANNEL_NAMES: Record<string, string> = { R: 'Red', G: 'Green', B: 'Blue', A: 'Alpha', L: 'Grey' };

/** Picks a pixel and zooms in on it, far enough to read its value. */
export function focusOn({ stage, set }: Omit<Controls, 'view'>, { mip, x, y }: Point & { mip: number }): void {
  const { view } = stage;
  const isBlocks = view !== undefined && isBlockFormat(view.scene.picture.pixelFormat);
  set({ mip, pick: { x, y }, ...(isBlocks && { showsGrid: true }) });
  // A split would show each of these pixels in only one of its two versions.
  if (stage.options.mode === 'split') set({ mode: 'beside' });
  stage.reveal(
    isBlocks ? { x: x & ~3, y: y & ~3, width: 4, height: 4 } : { x, y, width: 1, height: 1 },
    FOCUS_TEXEL_SIDE,
  );
}

export function revealPick(view?: View, report?: Report, opensNothing = false): void {
  if (!view?.options.pick || !report?.format?.canLocate) return;
  const { face, mip, pick } = view.options;
  void callShell('revealPick', { pick: { kind: 'pixel', face, mip, ...pick }, opensNothing });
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

/** Of the shown colour channels, with integers scaled to 0 to 1. */
async function valueRange({ scene, options: { face, mip, channel } }: View): Promise<Range | undefined> {
  const histogram = await call('histogram', { version: scene.version, face, mip });
  const shown = histogram?.channels.filter((_, index) => (channel === null ? index < 3 : index === channel)) ?? [];
  const [low, high] = [Math.min(...shown.map(({ min }) => min)), Math.max(...shown.map(({ max }) => max))];
  return high > 0 ? { low: low / scene.picture.maxValue, high: high / scene.picture.maxValue } : undefined;
}

async function exposeForBrightest({ view, set }: Controls): Promise<void> {
  const range = await valueRange(view);
  if (!range) return;
  const stops = -Math.log2(range.high) * (isFloatFormat(view.scene.picture.pixelFormat) ? 1 : DISPLAY_GAMMA);
  set({ exposure: clamp(stops, -MAX_EXPOSURE, MAX_EXPOSURE), range: 'full' });
}

async function toggleRange({ view, set }: Controls): Promise<void> {
  if (rangeOf(view)) return set({ range: 'full', exposure: 0 });
  const range = view.scene.picture.extent ? 'fit' : await valueRange(view);
  if (range === 'fit' || (range && range.low < range.high)) set({ range, exposure: 0 });
}

async function showWorst(controls: Controls): Promise<string | void> {
  const { scene, options } = controls.view;
  const figures = (await call('damage', { version: scene.version, face: options.face }))?.[options.mip];
  if (!figures) return 'Only two finished pictures of one size have a worst place.';
  const worst = isBlockFormat(scene.picture.pixelFormat) ? figures.worstBlock : figures.worstPixel;
  return worst ? focusOn(controls, { mip: options.mip, ...worst }) : 'The two pictures are identical.';
}

/** Zooms in on a bad sample, and shows its line or its bytes. */
export function showBadPixel(controls: Controls, pixel: Point, opensNothing: boolean): void {
  focusOn(controls, { mip: 0, ...pixel });
  revealPick(controls.stage.view, controls.report, opensNothing);
}

function pngRequest(view: View): PngRequest {
  const { face, mip } = view.options;
  const layer = mainLayer(view.options);
  return { version: view.scene.version, face, mip, layer, tone: toneOf(view, layer) };
}

/** The clipboard takes a promise, which keeps the key press or click valid while the PNG is made. */
function copyPng(view: View): Promise<string> {
  const png = call('png', pngRequest(view)).then((bytes) => {
    if (!bytes) throw new Error('The file changed meanwhile.');
    return new Blob([bytes.slice()], { type: 'image/png' });
  });
  return navigator.clipboard.write([new ClipboardItem({ 'image/png': png })]).then(
    () => 'Copied as PNG',
    (error: Error) => `Not copied. ${error.message}`,
  );
}

const after = <Item>(items: readonly Item[], item: Item): Item => items[(items.indexOf(item) + 1) % items.length];

type ActionName =
  | 'fit' | 'actualSize' | 'zoomIn' | 'zoomOut' | 'alpha' | 'tiled' | 'cross' | 'grid' | 'values' | 'faults'
  | 'brightest' | 'fitRange' | 'palette' | 'toneMap' | 'resetTone' | 'worst' | 'nextFault' | 'previousFault'
  | 'nextImage' | 'previousImage' | 'reveal' | 'copy' | 'save' | Exclude<CompareMode, 'off'>; // prettier-ignore

export type Actions = Record<ActionName, Action> & { channels: Action[] };

/** @param attempt Shows what an action gives, or its failure, as a passing message. */
export function actionsOf(controls: Controls, attempt: (action: () => Promise<string | void>) => void): Actions {
  const { stage, view, set, report } = controls;
  const { options, scene } = view;
  const { picture, reference } = scene;
  const toggle = (
    name: 'showsAlpha' | 'isTiled' | 'showsGrid' | 'showsValues' | 'marksFaults',
  ): Pick<Action, 'pressed' | 'onClick'> => ({
    pressed: options[name],
    onClick: () => set({ [name]: !options[name] }),
  });
  const noReference =
    !reference &&
    (scene.problem ??
      'There is nothing to compare with yet. Choose a file with Compare, or wait for this one to change.');
  const noFaults = !picture.badPixels && 'This picture has no bad samples.';
  const stepFault = (step: number) => () =>
    attempt(async () => {
      const pixel = await call('badPixel', { version: scene.version, from: options.pick, step });
      if (pixel) showBadPixel(controls, pixel, true);
    });
  const stepImage = (step: number) => () =>
    attempt(() => call('openNeighbour', { step, view: { options: stage.options, camera: stage.camera } }));
  const mode = (name: CompareMode): Pick<Action, 'pressed' | 'whyNot' | 'onClick'> => ({
    pressed: options.mode === name,
    whyNot: noReference,
    onClick: () => set({ mode: options.mode === name ? 'off' : name }),
  });
  const doublings = Math.log2(stage.zoom);
  const stored = comparedChannels(options.mode === 'off' ? { ...scene, reference: undefined } : scene);
  return {
    fit: {
      label: 'Fit',
      shortcut: 'F',
      icon: 'screen-full',
      pressed: stage.camera === null,
      onClick: () => (stage.camera = null),
    },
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
      whyNot: !picture.channels.endsWith('a') && 'This picture has no alpha channel.',
      ...toggle('showsAlpha'),
    },
    tiled: { label: 'Tiling preview', shortcut: 'T', ...toggle('isTiled') },
    cross: {
      label: 'All six faces',
      shortcut: 'X',
      pressed: options.showsCross,
      whyNot: !(picture.isCube && picture.faceCount === 6) && 'This texture is not a single cube map.',
      onClick: () => set({ showsCross: !options.showsCross, isTiled: false }),
    },
    grid: { label: '4 × 4 grid', shortcut: 'Shift+G', ...toggle('showsGrid') },
    values: { label: 'Values in the pixels', shortcut: 'V', ...toggle('showsValues') },
    faults: {
      label: 'Highlight bad samples',
      shortcut: 'M',
      whyNot: noFaults,
      ...toggle('marksFaults'),
    },
    brightest: {
      label: 'Expose for the brightest value',
      shortcut: 'N',
      onClick: () => void exposeForBrightest(controls),
    },
    nextFault: { label: 'Next bad sample', shortcut: 'J', whyNot: noFaults, onClick: stepFault(1) },
    previousFault: { label: 'Previous bad sample', shortcut: 'Shift+J', whyNot: noFaults, onClick: stepFault(-1) },
    fitRange: {
      label: 'Fit the range to the values',
      shortcut: 'Shift+N',
      pressed: rangeOf(view) !== undefined,
      onClick: () => void toggleRange(controls),
    },
    palette: {
      label: 'False colour, signed, as stored',
      shortcut: 'O',
      onClick: () => set({ palette: after(Object.keys(PALETTES) as Palette[], paletteOf(view)) }),
    },
    toneMap: {
      label: 'Tone mapping',
      shortcut: 'Shift+T',
      whyNot: !isFloatFormat(picture.pixelFormat) && 'Only floats have values above white to bring down.',
      onClick: () => set({ toneMap: after(TONE_MAPS, options.toneMap) }),
    },
    resetTone: { label: 'Reset exposure, range and colours', shortcut: '0', onClick: () => set(DEFAULT_TONE) },
    previousImage: {
      label: 'Previous image in the folder',
      shortcut: 'PageUp',
      icon: 'chevron-left',
      onClick: stepImage(-1),
    },
    nextImage: {
      label: 'Next image in the folder',
      shortcut: 'PageDown',
      icon: 'chevron-right',
      onClick: stepImage(1),
    },
    split: { label: 'Split', shortcut: 'S', ...mode('split') },
    beside: { label: 'Side by side', shortcut: 'Y', ...mode('beside') },
    flip: {
      label: options.comparison.kind === 'previous' ? 'Flip to the previous version' : 'Flip to the reference',
      shortcut: 'P',
      ...mode('flip'),
    },
    difference: { label: 'Difference', shortcut: 'D', ...mode('difference') },
    heat: { label: 'Error heat map', shortcut: 'H', ...mode('heat') },
    worst: {
      label: `Go to the worst ${isBlockFormat(picture.pixelFormat) ? 'block' : 'pixel'}`,
      shortcut: 'W',
      whyNot: noReference,
      onClick: () => attempt(() => showWorst(controls)),
    },
    reveal: {
      label: 'Show the pixel in the file',
      shortcut: 'Enter',
      whyNot: !report?.format?.canLocate
        ? 'A pixel of this format has no bytes of its own.'
        : !options.pick && 'Click a pixel first.',
      onClick: () => revealPick(view, report),
    },
    copy: { label: 'Copy as PNG', shortcut: 'C', icon: 'copy', onClick: () => attempt(() => copyPng(view)) },
    save: {
      label: 'Save as PNG…',
      shortcut: 'Shift+S',
      icon: 'save',
      onClick: () => attempt(() => call('savePng', pngRequest(view))),
    },
  };
}
