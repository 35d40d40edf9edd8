import type { RgbaImage, Size, Surface, Texture } from '../asset/texture';
import { loadFloatStrip, loadKernels, loadStrip, strideOf } from './kernels/kernels';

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

/** Where a row of blocks has its figures, after each channel's sum of squares. */
const [ANGLES, USES_ALPHA, WORST_ERROR, WORST_BLOCK, ROW_LENGTH] = [4, 5, 6, 7, 8];

/**
 * Measures the differences between the kernels' two strips, for one row of blocks after another in any order. Against a
 * result of floats, which may pass 1, both sides are first brought below it, as x / (1 + |x|).
 */
export class ErrorTally {
  readonly rows: Float64Array;

  constructor(
    private readonly reference: Size,
    readonly options: CompareOptions,
  ) {
    this.rows = new Float64Array(ROW_LENGTH * Math.ceil(reference.height / 4));
  }

  private extentOf(top: number): [width: number, rows: number, skipsHidden: boolean, channels: number] {
    const { width, height } = this.reference;
    const mask = -1 >>> (32 - 8 * channelCount(this.options));
    return [width, Math.min(4, height - top), this.options.skipHidden ?? false, mask];
  }

  addStrips(top: number): void {
    const { compareRow, source, other } = loadKernels();
    compareRow(source.byteOffset, other.byteOffset, 4 * strideOf(this.reference.width), ...this.extentOf(top));
    this.addMeasuredRow(top);
    this.addAngles(top);
  }

  addFloatStrips(top: number, referenceMax: number, otherMax: number): void {
    const { compareFloatRow, floats, otherFloats } = loadKernels();
    const stride = 16 * strideOf(this.reference.width);
    compareFloatRow(floats.byteOffset, otherFloats.byteOffset, stride, ...this.extentOf(top), referenceMax, otherMax);
    this.addMeasuredRow(top);
  }

  /** Of a normal map, from the strips of bytes. */
  addAngles(top: number): void {
    const { sumAngles, source, other } = loadKernels();
    const [width, rows] = this.extentOf(top);
    const { isNormalMap, channels } = this.options;
    for (let y = 0, at = 0; isNormalMap && y < rows; y++, at += 4 * strideOf(width))
      this.rows[(ROW_LENGTH * top) / 4 + ANGLES] += sumAngles(
        source.byteOffset + at,
        other.byteOffset + at,
        width,
        channels === 'rg',
      );
  }

  /** Takes the errors that a kernel has left. */
  addMeasuredRow(top: number): void {
    const { rowErrors, rowUsesAlpha, rowWorstError, rowWorstBlock } = loadKernels();
    const at = (ROW_LENGTH * top) / 4;
    this.rows.set(rowErrors, at);
    this.rows[at + USES_ALPHA] = rowUsesAlpha.value;
    this.rows[at + WORST_ERROR] = rowWorstError.value;
    this.rows[at + WORST_BLOCK] = rowWorstBlock.value;
  }

  /** Takes the `rows` of another tally, which measured a band from `top` on. */
  addBand(rows: Float64Array, top: number): void {
    this.rows.set(rows, (ROW_LENGTH * top) / 4);
  }

  result(): MipQuality {
    const { rows, options } = this;
    const sums = new Float64Array(USES_ALPHA + 1);
    let worst = 0;
    for (let at = 0; at < rows.length; at += ROW_LENGTH) {
      for (let figure = 0; figure < sums.length; figure++) sums[figure] += rows[at + figure];
      if (rows[at + WORST_ERROR] > rows[worst + WORST_ERROR]) worst = at;
    }
    const texels = this.reference.width * this.reference.height;
    const errors = sums.subarray(0, Math.min(channelCount(options), sums[USES_ALPHA] > 0 ? 4 : 3));
    const psnrOf = (error: number, channels: number): number => 10 * Math.log10((255 ** 2 * texels * channels) / error);
    const worstBlock = { x: 4 * rows[worst + WORST_BLOCK], y: (4 * worst) / ROW_LENGTH };
    return {
      worstBlock: rows[worst + WORST_ERROR] > 0 ? worstBlock : undefined,
      psnr: psnrOf(
        errors.reduce((total, error) => total + error),
        errors.length,
      ),
      channelPsnr: psnrOf(Math.max(...errors), 1),
      ...(options.isNormalMap && { angle: sums[ANGLES] / texels }),
    };
  }
}

/** For two images of one size. */
export function compareImages(reference: RgbaImage, image: RgbaImage, options: CompareOptions = {}): MipQuality {
  const { source, other } = loadKernels();
  const tally = new ErrorTally(reference, options);
  for (let top = 0; top < reference.height; top += 4) {
    loadStrip(reference, top, source);
    loadStrip(image, top, other);
    tally.addStrips(top);
  }
  return tally.result();
}

/** For a reference of 16-bit values or floats, and a result that is not in blocks. */
export function compareDeep(
  reference: Surface,
  referenceMax: number,
  other: Surface,
  otherMax: number,
  options: CompareOptions,
): MipQuality {
  const { floats, otherFloats } = loadKernels();
  const tally = new ErrorTally(reference, options);
  for (let top = 0; top < reference.height; top += 4) {
    loadFloatStrip(reference, top, floats);
    loadFloatStrip(other, top, otherFloats);
    tally.addFloatStrips(top, referenceMax, otherMax);
  }
  return tally.result();
}
