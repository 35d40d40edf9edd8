// Stored values, for the readout and for printing in the pixels.
import { formatNumber } from '../../src/asset/description';
import { isFloatFormat } from '../../src/asset/texture';
import { type Scene, storedChannels, type ValueFormat, type Values } from '../../src/viewers/texture/messages';
import { shade } from '../../src/viewers/texture/tone';
import type { Rgba } from '../../src/texture/rgba';
import { call } from './calls';
import type { Texel, View } from './layout';
import { comparedChannels, toneOf } from './options';

/** A multiple of 4, so that a patch splits no block. */
const PATCH_SIDE = 32;
const MAX_PATCHES = 256;

/** R, G, B and A. */
export interface TexelValues {
  picture: number[];
  reference?: number[];
}

export interface ChannelText {
  name: string;
  index: number;
  text: string;
}

export class ValueCache {
  private readonly patches = new Map<string, { version: number; values?: Values }>();

  constructor(private readonly onAnswer: () => void) {}

  /** Undefined until the patch around the texel has arrived. An earlier version's values stand in meanwhile. */
  at({ scene, size, options: { mip } }: View, { face, x, y }: Texel): TexelValues | undefined {
    const { version } = scene;
    const [left, top] = [x - (x % PATCH_SIDE), y - (y % PATCH_SIDE)];
    const width = Math.min(PATCH_SIDE, size.width - left);
    const key = [size.width, size.height, face, mip, left, top].join();
    const known = this.patches.get(key);
    if (known?.version !== version) {
      if (this.patches.size >= MAX_PATCHES) this.patches.clear();
      const patch = { version, values: known?.values };
      this.patches.set(key, patch);
      const rect = { x: left, y: top, width, height: Math.min(PATCH_SIDE, size.height - top) };
      const receive = (values: Values | null): void => {
        patch.values = values ?? patch.values;
        this.onAnswer();
      };
      // A failure here also fails the tiles, which report it.
      call('values', { version, face, mip, rect }).then(receive, () => undefined);
    }
    if (!known?.values) return undefined;
    const start = ((y - top) * width + x - left) * 4;
    const { picture, reference } = known.values;
    return {
      picture: [...picture.subarray(start, start + 4)],
      reference: reference && [...reference.subarray(start, start + 4)],
    };
  }
}

/** With the fewest digits, up to `maxDigits`, that give the stored 32-bit value back. */
export function valueText(value: number, maxDigits = 9): string {
  if (!Number.isFinite(value) || (Number.isInteger(value) && Math.abs(value) < 1e6))
    return String(value).replace('inity', '');
  let digits = 1;
  while (digits < maxDigits && Math.fround(Number(value.toPrecision(digits))) !== value) digits++;
  return Math.abs(value) < 1e-3 || Math.abs(value) >= 1e6
    ? value.toExponential(digits - 1)
    : formatNumber(value, digits);
}

/** For values that stand beside others. A reference's may be filtered, and then its last digits say nothing. */
export const COMPARED_DIGITS = 5;

export function storedTexts(values: readonly number[], format: ValueFormat, maxDigits?: number): ChannelText[] {
  if (format.isInkBitmap) return [{ name: 'Bit', index: 0, text: values[0] === 0 ? '1' : '0' }];
  // A bad sample such as -2147483648 is known by its digits.
  const isInFull = (value: number): boolean =>
    !maxDigits && !isFloatFormat(format.pixelFormat) && Number.isFinite(value);
  const textOf = (value: number): string => (isInFull(value) ? String(value) : valueText(value, maxDigits));
  return storedChannels(format).map((channel) => ({ ...channel, text: textOf(values[channel.index]) }));
}

/** The picture's values less the reference's, in the picture's units. */
export function differenceTexts({ picture, reference }: TexelValues, scene: Scene): ChannelText[] {
  if (!reference || !scene.reference) return [];
  const scale = scene.picture.maxValue / scene.reference.maxValue;
  return comparedChannels(scene).map((channel) => {
    const difference = Math.fround(picture[channel.index] - reference[channel.index] * scale);
    return { ...channel, text: `${difference > 0 ? '+' : ''}${valueText(difference, 3)}` };
  });
}

/** Stored values as they are drawn: R, G, B and A from 0 to 255. */
export function shownColour(view: View, values: readonly number[], format: ValueFormat): Rgba {
  const tone = toneOf(view, format === view.scene.reference ? 'reference' : 'picture');
  return [...shade(values, format.maxValue, tone)] as Rgba;
}

export function cssColour([red, green, blue, alpha]: Rgba): string {
  return `rgb(${red} ${green} ${blue} / ${alpha / 255})`;
}

/** Whether dark text reads better on it than light. */
export function isLightColour([red, green, blue]: Rgba): boolean {
  return 0.3 * red + 0.59 * green + 0.11 * blue > 128;
}
