// What a texture's values need of a format.
import { countOf } from '../asset/description';
import { AssetError } from '../asset/diagnostics';
import type { Surface, Texture } from '../asset/texture';
import { MAX_HALF } from './half';
import { readSamples } from './rgba';

type RowTest = (row: Surface['data']) => boolean;

/** The range of red, and the farthest that green or blue lies from it. */
interface Red {
  low: number;
  high: number;
  tint: number;
}

const MAX_TINT = 8;

interface FloatRange {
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
  private readonly red: Red = { low: Infinity, high: -Infinity, tint: 0 };
  readonly floats?: FloatRange;

  /** `source` is not in blocks. Throws for values that a game must not get. */
  constructor(private readonly source: Texture) {
    const { badSamples, pixelFormat } = source;
    if (badSamples) throw notFinite(badSamples.count, badSamples.first);
    if (pixelFormat === 'rgba32f') this.floats = floatRangeOf(source);
  }

  private hasRow(name: string, test: RowTest): boolean {
    const hasIn = ([top]: Surface[]): boolean => {
      for (const row of readSamples(top)) if (test(row)) return true;
      return false;
    };
    if (!this.answers.has(name)) this.answers.set(name, this.source.surfaces.some(hasIn));
    return this.answers.get(name)!;
  }

  get usesAlpha(): boolean {
    const { channels, maxValue } = this.source;
    return channels.endsWith('a') && this.hasRow('alpha', (row) => differsFrom(row, 3, maxValue));
  }

  /** An 8-bit image may have a faint tint, as grey JPEGs often do, if that is small beside the range of its red. */
  get isGrey(): boolean {
    const { channels, maxValue } = this.source;
    if (channels.startsWith('l')) return true;
    const { red } = this;
    const isColoured = this.hasRow('colour', (row) => measureRed(row, red) > (maxValue === 255 ? MAX_TINT : 0));
    return !isColoured && 8 * red.tint <= red.high - red.low;
  }

  get usesBlue(): boolean {
    return this.source.channels !== 'rg' && this.hasRow('blue', (row) => differsFrom(row, 2, 0));
  }

  /** Normal maps of two channels leave blue at 0, or near it after JPEG. */
  get hasZ(): boolean {
    const { channels, maxValue } = this.source;
    return (
      channels !== 'rg' && this.hasRow('z', (row) => row.some((value, at) => at % 4 === 2 && value > maxValue / 8))
    );
  }

  /** More than a fifth of the normals point into the surface, as they do in object space. */
  get facesInwards(): boolean {
    const { width, height, maxValue, surfaces } = this.source;
    let allowed = (surfaces.length * width * height) / 5;
    return this.hasZ && this.hasRow('inwards', (row) => (allowed -= countInwards(row, maxValue)) < 0);
  }
}

function differsFrom(row: Surface['data'], channel: number, value: number): boolean {
  for (let at = channel; at < row.length; at += 4) if (row[at] !== value) return true;
  return false;
}

/** Adds a row to `red`, and gives the tint so far. */
function measureRed(row: Surface['data'], red: Red): number {
  let { low, high, tint } = red;
  for (let at = 0; at < row.length; at += 4) {
    const value = row[at];
    low = Math.min(low, value);
    high = Math.max(high, value);
    tint = Math.max(tint, Math.abs(value - row[at + 1]), Math.abs(value - row[at + 2]));
  }
  return Object.assign(red, { low, high, tint }).tint;
}

/** A blue of 0 is an empty part of an atlas. */
function countInwards(row: Surface['data'], maxValue: number): number {
  let count = 0;
  for (let at = 2; at < row.length; at += 4) if (row[at] > 0 && row[at] < 0.45 * maxValue) count++;
  return count;
}

function notFinite(count: number, first: { x: number; y: number; offset?: number }): AssetError {
  const message = `The image has ${countOf(count, 'sample')} with no finite value, the first in pixel ${first.x}, ${first.y}.`;
  return new AssetError(`${message} Look for a division by zero.`, { offset: first.offset });
}

function notFiniteIn({ width, data }: Surface): AssetError {
  const isBad = (sample: number): boolean => !Number.isFinite(sample);
  const texel = data.findIndex(isBad) >> 2;
  return notFinite(data.filter(isBad).length, { x: texel % width, y: Math.floor(texel / width) });
}

/** Looks closer only at the rare samples that are negative or huge, and counts the rest with no branch. */
function floatRangeOf({ surfaces }: Texture): FloatRange {
  let [negative, aboveOne, beyondHalf, negativeSum, positiveSum] = [0, 0, 0, 0, 0];
  const addRow = (row: Surface['data'], surface: Surface): void => {
    let bright = 0;
    let sum = 0;
    for (let at = 0; at < row.length; at++) {
      const value = row[at];
      bright += +(value > 1);
      if ((at & 3) < 3) sum += value;
      if (value >= 0 && value <= MAX_HALF) continue;
      if (!Number.isFinite(value)) throw notFiniteIn(surface);
      if (Math.abs(value) > MAX_HALF) beyondHalf++;
      if (value > 0) continue;
      negative++;
      negativeSum -= value;
      if ((at & 3) < 3) sum -= value;
    }
    aboveOne += bright;
    positiveSum += sum;
  };
  for (const surface of surfaces.flat()) for (const row of readSamples(surface)) addRow(row, surface);
  return { negative, aboveOne, beyondHalf, isSigned: negativeSum > positiveSum / 100 };
}
