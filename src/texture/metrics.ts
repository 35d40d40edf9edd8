import type { Size, Surface, Texture } from '../asset/texture';
import { loadKernels, strideOf } from './kernels/kernels';
import { sumAngles } from './normals';

export interface MipQuality {
  /** 10 log10(peak² / MSE) in dB, over the channels that are kept, and of alpha only where it is used. Infinity for no error. */
  psnr: number;
  /** The same for the worst of those channels alone. */
  channelPsnr: number;
  /** The top left pixel of the 4 x 4 block with the largest error, if there is any error. */
  worstBlock?: { x: number; y: number };
  /** For a normal map: the mean angle between the source's normals and the result's, in degrees. */
  angle?: number;
}

export interface CompareOptions {
  /** Counts no colour error where the reference is fully transparent. */
  skipHidden?: boolean;
  /** Those that the result keeps. All four by default. */
  channels?: Texture['channels'];
  isNormalMap?: boolean;
}

/** The kept channels are the first ones. */
function channelCount({ channels = 'rgba' }: CompareOptions): number {
  return channels === 'la' ? 4 : channels.length;
}

/** `errors` are each channel's sum of squares, and `peak` is the sum that would give 0 dB. */
function psnrsOf(errors: ArrayLike<number>, peak: number, options: CompareOptions, usesAlpha: boolean): MipQuality {
  const kept = Array.from(errors).slice(0, Math.min(channelCount(options), usesAlpha ? 4 : 3));
  const sum = kept.reduce((total, error) => total + error);
  return { psnr: 10 * Math.log10((peak * kept.length) / sum), channelPsnr: 10 * Math.log10(peak / Math.max(...kept)) };
}

/** All that is known of some rows' errors. They add up to the same in any order. */
export interface ErrorSums {
  /** Each channel's sum of squares. */
  errors: number[] | Float64Array;
  angles: number;
  usesAlpha: boolean;
  worstError: number;
  worstBlock?: MipQuality['worstBlock'];
}

/** Whole multiples of it add up exactly. */
const ANGLE_UNIT = 2 ** -12;

/** Adds up the differences between the kernels' two strips, one row of blocks after another. */
export class ErrorTally {
  readonly sums: ErrorSums = { errors: [0, 0, 0, 0], angles: 0, usesAlpha: false, worstError: 0 };

  constructor(
    private readonly reference: Size,
    readonly options: CompareOptions,
  ) {}

  addStrips(top: number): void {
    const { width, height } = this.reference;
    const kernels = loadKernels();
    const { source, other } = kernels;
    const rows = Math.min(4, height - top);
    kernels.compareRow(
      source.byteOffset,
      other.byteOffset,
      4 * strideOf(width),
      width,
      rows,
      this.options.skipHidden ?? false,
      -1 >>> (32 - 8 * channelCount(this.options)),
    );
    let angles = 0;
    for (let y = 0; this.options.isNormalMap && y < rows; y++)
      angles += sumAngles(source, other, y * strideOf(width), width, this.options.channels === 'rg');
    this.addMeasuredRow(top, Math.round(angles / ANGLE_UNIT) * ANGLE_UNIT);
  }

  /** Takes the errors that a kernel has left. */
  addMeasuredRow(top: number, angles = 0): void {
    const { rowErrors: errors, rowUsesAlpha, rowWorstError, rowWorstBlock } = loadKernels();
    const worstBlock = { x: 4 * rowWorstBlock.value, y: 0 };
    this.add({ errors, angles, usesAlpha: rowUsesAlpha.value !== 0, worstError: rowWorstError.value, worstBlock }, top);
  }

  /** Of rows that start at `top`. Of blocks that are equally bad, the first is the worst. */
  add({ errors, angles, usesAlpha, worstError, worstBlock }: ErrorSums, top: number): void {
    const { sums } = this;
    for (let channel = 0; channel < 4; channel++) sums.errors[channel] += errors[channel];
    sums.angles += angles;
    sums.usesAlpha ||= usesAlpha;
    const order = worstError - sums.worstError || (sums.worstBlock?.y ?? 0) - top;
    if (!worstBlock || order <= 0) return;
    sums.worstError = worstError;
    sums.worstBlock = { x: worstBlock.x, y: worstBlock.y + top };
  }

  result(): MipQuality {
    const { errors, angles, usesAlpha, worstBlock } = this.sums;
    const texels = this.reference.width * this.reference.height;
    const psnrs = psnrsOf(errors, 255 ** 2 * texels, this.options, usesAlpha);
    return { worstBlock, ...psnrs, ...(this.options.isNormalMap && { angle: angles / texels }) };
  }
}

/** For a reference of 16-bit values or floats. Floats that may pass 1 are first brought below it, as x / (1 + |x|). */
export function compareDeep(
  reference: Surface,
  referenceMax: number,
  other: Surface,
  otherMax: number,
  options: CompareOptions,
): MipQuality {
  const { width, height, data: a } = reference;
  const b = other.data;
  const channels = channelCount(options);
  const isUnbounded = otherMax === 1;
  const blockErrors = new Float64Array(Math.ceil(width / 4));
  const errors = new Float64Array(4);
  let worstError = 0,
    usesAlpha = false;
  let worstBlock: MipQuality['worstBlock'];
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++, at += 4) {
      usesAlpha ||= a[at + 3] !== referenceMax || b[at + 3] !== otherMax;
      for (let channel = options.skipHidden && a[at + 3] === 0 ? 3 : 0; channel < channels; channel++) {
        const one = a[at + channel] / referenceMax;
        const two = b[at + channel] / otherMax;
        const difference = isUnbounded ? one / (1 + Math.abs(one)) - two / (1 + Math.abs(two)) : one - two;
        blockErrors[x >> 2] += difference * difference;
        errors[channel] += difference * difference;
      }
    }
    if (y % 4 < 3 && y < height - 1) continue;
    for (const [block, blockError] of blockErrors.entries()) {
      if (blockError > worstError) [worstError, worstBlock] = [blockError, { x: 4 * block, y: y & ~3 }];
    }
    blockErrors.fill(0);
  }
  return { ...psnrsOf(errors, width * height, options, usesAlpha), worstBlock };
}
