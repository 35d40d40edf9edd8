// How stored values become colours on screen. webview/texture/tile.frag.glsl does the same on the GPU.
import type { RgbaImage, Surface } from '../../asset/texture';
import { toSrgb } from '../../texture/rgba';

/** Seven even steps each. In the first two the lightness rises all the way, so they read without colour vision. */
export const RAMPS = {
  heat: [[0, 0, 4], [50, 10, 94], [120, 28, 109], [188, 55, 84], [237, 105, 37], [251, 182, 26], [252, 255, 164]],
  false: [[68, 1, 84], [68, 57, 131], [49, 104, 142], [33, 145, 140], [53, 183, 121], [144, 215, 67], [253, 231, 37]],
  signed: [[33, 102, 172], [103, 169, 207], [209, 229, 240], [247, 247, 247], [253, 219, 199], [239, 138, 98], [178, 24, 43]],
}; // prettier-ignore

export const TONE_MAPS = ['clip', 'reinhard', 'aces'] as const;
export type ToneMap = (typeof TONE_MAPS)[number];

/** What 8-bit colour is taken to have, so that a stop doubles the light of an integer picture too. */
export const DISPLAY_GAMMA = 2.2;

/** With integers scaled to 0 to 1. */
export interface Range {
  low: number;
  high: number;
}

/** The range is what is shown from black to white, or along the ramp. */
export interface Tone extends Range {
  toneMap?: ToneMap;
  gamma: number | 'srgb';
  ramp?: keyof typeof RAMPS;
  /** The one channel that is shown, from 0 for red. */
  channel?: number;
  /** The values are differences. One in alpha shows in all three colours, and a ramp takes the largest. */
  isError?: boolean;
  ignoresAlpha?: boolean;
}

/** Floats are linear light, and integers are shown as they are stored. */
export function plainTone(isFloat: boolean, stops = 0): Tone {
  return { low: 0, high: 2 ** (isFloat ? -stops : -stops / DISPLAY_GAMMA), gamma: isFloat ? 'srgb' : 1 };
}

/** With 0 in the middle of its ramp. */
export function signedTone({ low, high }: Range, stops = 0): Tone {
  const reach = Math.max(-low, high) * 2 ** -stops;
  return { low: -reach, high: reach, gamma: 1, ramp: 'signed' };
}

function shownValue(value: number, { low, high, toneMap, gamma }: Tone): number {
  let light = Math.min(Math.max((value - low) / (high - low), 0), 1e4) || 0;
  if (toneMap === 'reinhard') light /= 1 + light;
  // Krzysztof Narkowicz's fit of the ACES curve.
  if (toneMap === 'aces') light = (light * (2.51 * light + 0.03)) / (light * (2.43 * light + 0.59) + 0.14);
  if (light >= 1) return 1;
  return gamma === 'srgb' ? toSrgb(light) : gamma === 1 ? light : light ** (1 / gamma);
}

/** The pixels of `data` as 8-bit RGBA. */
export function shade(data: ArrayLike<number>, maxValue: number, tone: Tone): Uint8Array {
  const { low, high, channel, isError, ignoresAlpha } = tone;
  const ramp = tone.ramp && RAMPS[tone.ramp];
  const shown = new Uint8ClampedArray(data.length);
  const rgb = [0, 0, 0];
  for (let at = 0; at < data.length; at += 4) {
    const hasAlpha = channel === undefined && !ignoresAlpha;
    const least = isError && hasAlpha ? data[at + 3] : -Infinity;
    for (let part = 0; part < 3; part++) rgb[part] = Math.max(least, data[at + (channel ?? part)]) / maxValue;
    shown[at + 3] = hasAlpha && !isError ? (255 * data[at + 3]) / maxValue : 255;
    if (!ramp) {
      for (let part = 0; part < 3; part++) shown[at + part] = 255 * shownValue(rgb[part], tone);
      continue;
    }
    const value = isError ? Math.max(...rgb) : 0.2126 * rgb[0] + 0.7152 * rgb[1] + 0.0722 * rgb[2];
    const place = 6 * Math.min(Math.max((value - low) / (high - low), 0), 1) || 0;
    const stop = Math.min(5, Math.floor(place));
    for (let part = 0; part < 3; part++)
      shown[at + part] = ramp[stop][part] + (ramp[stop + 1][part] - ramp[stop][part]) * (place - stop);
  }
  return new Uint8Array(shown.buffer);
}

export function shadedImage({ width, height, data }: Surface, maxValue: number, tone: Tone): RgbaImage {
  return { width, height, data: shade(data, maxValue, tone) };
}
