// What a texture's values need of a format.
import { countOf } from '../asset/description';
import { AssetError } from '../asset/diagnostics';
import type { Surface, Texture } from '../asset/texture';
import { MAX_HALF } from './half';
import { readSamples } from './rgba';

type TexelTest = (row: Surface['data'], at: number) => boolean;

export interface FloatRange {
  /** How many samples lie below 0, above 1, and beyond the largest half float. */
  negative: number;
  aboveOne: number;
  beyondHalf: number;
  /** The negative values are part of the picture, and not the ripples of a lossy file. */
  isSigned: boolean;
}

/** Each question is answered on first use, and stops at the first texel that settles it. */
export class Content {
  private readonly answers = new Map<string, boolean>();
  readonly floats?: FloatRange;

  /** `source` is not in blocks. Throws for values that a game must not get. */
  constructor(private readonly source: Texture) {
    const { badSamples, pixelFormat } = source;
    if (badSamples) throw notFinite(badSamples.count, badSamples.first);
    if (pixelFormat === 'rgba32f') this.floats = floatRangeOf(source);
  }

  private hasTexel(name: string, test: TexelTest): boolean {
    const hasIn = ([top]: Surface[]): boolean => {
      for (const row of readSamples(top)) for (let at = 0; at < row.length; at += 4) if (test(row, at)) return true;
      return false;
    };
    if (!this.answers.has(name)) this.answers.set(name, this.source.surfaces.some(hasIn));
    return this.answers.get(name)!;
  }

  get usesAlpha(): boolean {
    const { channels, maxValue } = this.source;
    return channels.endsWith('a') && this.hasTexel('alpha', (row, at) => row[at + 3] !== maxValue);
  }

  get isGrey(): boolean {
    const differs: TexelTest = (row, at) => row[at] !== row[at + 1] || row[at] !== row[at + 2];
    return this.source.channels.startsWith('l') || !this.hasTexel('colour', differs);
  }

  get usesBlue(): boolean {
    return this.source.channels !== 'rg' && this.hasTexel('blue', (row, at) => row[at + 2] !== 0);
  }

  /** More than a fifth of the normals point into the surface, as they do in object space. */
  get facesInwards(): boolean {
    const { width, height, maxValue, surfaces } = this.source;
    let allowed = (surfaces.length * width * height) / 5;
    return (
      this.usesBlue &&
      this.hasTexel('inwards', (row, at) => row[at + 2] > 0 && row[at + 2] < 0.45 * maxValue && --allowed < 0)
    );
  }
}

function notFinite(count: number, first: { x: number; y: number; offset?: number }): AssetError {
  const message = `The image has ${countOf(count, 'sample')} with no finite value, the first in pixel ${first.x}, ${first.y}.`;
  return new AssetError(`${message} Look for a division by zero.`, { offset: first.offset });
}

function floatRangeOf({ surfaces }: Texture): FloatRange {
  let negative = 0,
    aboveOne = 0,
    beyondHalf = 0,
    negativeSum = 0,
    positiveSum = 0;
  for (const { width, data } of surfaces.flat()) {
    for (let at = 0; at < data.length; at++) {
      const value = data[at];
      if (!Number.isFinite(value)) {
        const count = (data as Float32Array).filter((sample) => !Number.isFinite(sample)).length;
        throw notFinite(count, { x: (at >> 2) % width, y: Math.floor((at >> 2) / width) });
      }
      if (value < 0) {
        negative++;
        negativeSum -= value;
      } else if ((at & 3) < 3) {
        positiveSum += value;
      }
      if (value > 1) aboveOne++;
      if (Math.abs(value) > MAX_HALF) beyondHalf++;
    }
  }
  return { negative, aboveOne, beyondHalf, isSigned: negativeSum > positiveSum / 100 };
}
