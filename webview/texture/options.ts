import { isFloatFormat } from '../../src/asset/texture';
import {
  type Comparison,
  type Layer,
  type Point,
  type Scene,
  storedChannels,
  type ValueFormat,
} from '../../src/viewers/texture/messages';
import {
  DISPLAY_GAMMA,
  plainTone,
  type Range,
  signedTone,
  type Tone,
  type ToneMap,
} from '../../src/viewers/texture/tone';

export type CompareMode = 'off' | 'split' | 'beside' | 'flip' | 'difference' | 'heat';

export const PALETTES = { plain: 'As stored', false: 'False colour', signed: 'Signed' };
export type Palette = keyof typeof PALETTES;

export const TONE_MAP_LABELS: Record<ToneMap, string> = { clip: 'Clip at white', reinhard: 'Reinhard', aces: 'ACES' };

/** All that the user has chosen, but for the camera. It is saved with the page. */
export interface Options {
  /** One of the picture's `layers`, by name. */
  fileLayer?: string;
  face: number;
  mip: number;
  isTiled: boolean;
  /** A cube's six faces, unfolded. */
  showsCross: boolean;
  /** The one channel that is shown, from 0 for red. */
  channel: number | null;
  showsAlpha: boolean;
  /** In stops. */
  exposure: number;
  /** These three are null for what suits the picture. */
  gamma: number | null;
  palette: Palette | null;
  /** `fit` follows the values of each version, and `full` is 0 to 1. */
  range: Range | 'fit' | 'full' | null;
  toneMap: ToneMap;
  showsValues: boolean;
  showsGrid: boolean;
  marksFaults: boolean;
  comparison: Comparison;
  mode: CompareMode;
  /** Where the split lies, from 0 to 1 across the view. */
  split: number;
  /** Multiplies a difference. */
  gain: number;
  /** In the shown face and mip. */
  pick: Point | null;
}

export type SetOptions = (changes: Partial<Options>) => void;

export const DEFAULT_TONE = { exposure: 0, gamma: null, palette: null, range: null, toneMap: 'clip' } as const;

export const DEFAULT_OPTIONS: Options = {
  face: 0,
  mip: 0,
  isTiled: false,
  showsCross: true,
  channel: null,
  showsAlpha: true,
  ...DEFAULT_TONE,
  showsValues: true,
  showsGrid: false,
  marksFaults: true,
  comparison: { kind: 'previous' },
  mode: 'off',
  split: 0.5,
  gain: 8,
  pick: null,
};

export const MAX_EXPOSURE = 16;

interface Shown {
  options: Options;
  scene: Scene;
}

export function paletteOf({ options, scene }: Shown): Palette {
  return options.palette ?? (scene.picture.extent?.look === 'signed' ? 'signed' : 'plain');
}

/** Nothing for the full range. */
export function rangeOf(shown: Shown): Range | undefined {
  const { extent } = shown.scene.picture;
  const range = shown.options.range ?? (extent?.look !== 'light' || paletteOf(shown) !== 'plain' ? 'fit' : 'full');
  return range === 'fit' ? extent : range === 'full' ? undefined : range;
}

export function gammaNumber(gamma: Tone['gamma']): number {
  return gamma === 'srgb' ? DISPLAY_GAMMA : gamma;
}

export function toneOf(shown: Shown, layer: Layer): Tone {
  const { channel, showsAlpha, gain, mode, exposure, gamma, toneMap } = shown.options;
  const { picture, reference } = shown.scene;
  const channels = { channel: channel ?? undefined, ignoresAlpha: !showsAlpha };
  if (layer === 'difference')
    return { ...channels, low: 0, high: 1 / gain, gamma: 1, isError: true, ramp: mode === 'heat' ? 'heat' : undefined };

  const [palette, range] = [paletteOf(shown), rangeOf(shown)];
  const plainOf = ({ pixelFormat }: ValueFormat = picture): Tone => {
    const tone = plainTone(isFloatFormat(pixelFormat), exposure);
    return range ? { low: range.low, high: range.low + (range.high - range.low) * tone.high, gamma: 1 } : tone;
  };
  const plain = plainOf(layer === 'reference' ? reference : picture);
  if (palette === 'signed') return { ...channels, ...signedTone(range ?? { low: 0, high: 1 }, exposure) };
  if (palette === 'false') return { ...channels, ...plain, ramp: palette };
  // A float reference and an 8-bit picture each keep their own default, and the slider moves both.
  const moved = gamma === null ? plain.gamma : (gamma * gammaNumber(plain.gamma)) / gammaNumber(plainOf().gamma);
  return { ...channels, ...plain, gamma: moved, toneMap };
}

/** The layer that fills the view, or its right part. */
export function mainLayer({ mode }: Options): Layer {
  return mode === 'flip' ? 'reference' : mode === 'difference' || mode === 'heat' ? 'difference' : 'picture';
}

/** Those of either picture, so that grey against colour shows red, green and blue. */
export function comparedChannels({ picture, reference }: Scene): ReturnType<typeof storedChannels> {
  const both = picture.channels + (reference?.channels ?? '');
  const colours = /r/.test(both) ? (/[bl]/.test(both) ? 'rgb' : 'rg') : 'l';
  return storedChannels({ channels: (both.includes('a') ? `${colours}a` : colours) as Scene['picture']['channels'] });
}

/** The options as they apply to a scene, which may have fewer mips or faces than the one that they were chosen for. */
export function fitOptions(options: Options, scene: Scene): Options {
  const { picture, reference } = scene;
  const mip = Math.min(options.mip, picture.mipCount - 1);
  const { pick, channel } = options;
  const isInside = pick && pick.x < Math.max(1, picture.width >> mip) && pick.y < Math.max(1, picture.height >> mip);
  return {
    ...options,
    mip,
    face: Math.min(options.face, picture.faceCount - 1),
    showsCross: options.showsCross && picture.isCube === true && picture.faceCount === 6 && !options.isTiled,
    channel: comparedChannels(scene).some(({ index }) => index === channel) ? channel : null,
    mode: reference ? options.mode : 'off',
    pick: isInside ? pick : null,
  };
}
