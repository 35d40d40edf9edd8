import type { Comparison, PictureInfo, Point, Scene } from '../../src/viewers/texture/messages';

export type CompareMode = 'off' | 'split' | 'flip' | 'difference' | 'heat';

/** All that the user has chosen, but for the camera. It is saved with the page. */
export interface Options {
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
  /** Null for what suits the pixel format. */
  gamma: number | null;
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

export const DEFAULT_OPTIONS: Options = {
  face: 0,
  mip: 0,
  isTiled: false,
  showsCross: true,
  channel: null,
  showsAlpha: true,
  exposure: 0,
  gamma: null,
  showsValues: true,
  showsGrid: false,
  marksFaults: true,
  comparison: { kind: 'previous' },
  mode: 'off',
  split: 0.5,
  gain: 8,
  pick: null,
};

export const DISPLAY_GAMMA = 2.2;
export const MAX_EXPOSURE = 16;

/** Floats are linear light, and everything else is shown as it is stored. */
export function defaultGamma(pixelFormat: string): number {
  return pixelFormat === 'rgba32f' ? DISPLAY_GAMMA : 1;
}

/** Values of `pixelFormat`, from 0 to 1, are shown as (value × gain) ^ (1 / gamma). */
export function toneOf(
  { exposure, gamma }: Options,
  { picture }: Scene,
  pixelFormat: string,
): { gain: number; gamma: number } {
  const own = defaultGamma(pixelFormat);
  return {
    // A stop doubles the light, which is less than double the value unless the values are linear.
    gain: 2 ** ((exposure * own) / DISPLAY_GAMMA),
    // A float reference and an 8-bit picture each keep their own default, and the slider moves both.
    gamma: gamma === null ? own : (own * gamma) / defaultGamma(picture.pixelFormat),
  };
}

/** The channels that a file stores, as indices into RGBA. Grey is in the first. */
export function storedChannels({ channels }: Pick<PictureInfo, 'channels'>): { name: string; index: number }[] {
  return [...channels].map((letter) => ({ name: letter.toUpperCase(), index: Math.max(0, 'rgba'.indexOf(letter)) }));
}

/** The options as they apply to a scene, which may have fewer mips or faces than the one that they were chosen for. */
export function fitOptions(options: Options, { picture, reference }: Scene): Options {
  const mip = Math.min(options.mip, picture.mipCount - 1);
  const { pick, channel } = options;
  const isInside = pick && pick.x < Math.max(1, picture.width >> mip) && pick.y < Math.max(1, picture.height >> mip);
  return {
    ...options,
    mip,
    face: Math.min(options.face, picture.faceCount - 1),
    showsCross: options.showsCross && picture.isCube === true && picture.faceCount === 6 && !options.isTiled,
    channel: storedChannels(picture).some(({ index }) => index === channel) ? channel : null,
    mode: reference ? options.mode : 'off',
    pick: isInside ? pick : null,
  };
}
