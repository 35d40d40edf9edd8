import { AssetError } from '../asset/diagnostics';
import type { RgbaImage } from '../asset/texture';
import { loadKernels, loadStrip, strideOf } from './kernels/kernels';

export interface MipQuality {
  /** 10 log10(255² / MSE) in dB, over R, G and B, and over A too when either image uses it. Infinity for no error. */
  psnr: number;
  /** The top left pixel of the 4 x 4 block with the largest error, if there is any error. */
  worstBlock?: { x: number; y: number };
}

export interface CompareOptions {
  /** Counts no colour error where the reference is fully transparent. */
  skipHidden?: boolean;
}

/** Adds up the differences between the kernels' two strips, one row of blocks after another. */
export class ErrorTally {
  private error = 0;
  private usesAlpha = false;
  private worstError = 0;
  private worstBlock: MipQuality['worstBlock'];

  constructor(
    private readonly reference: RgbaImage,
    private readonly options: CompareOptions,
  ) {}

  addStrips(top: number): void {
    const { width, height } = this.reference;
    const kernels = loadKernels();
    const { source, other } = kernels;
    kernels.compareRow(
      source.byteOffset,
      other.byteOffset,
      4 * strideOf(width),
      width,
      Math.min(4, height - top),
      this.options.skipHidden ?? false,
    );
    this.addMeasuredRow(top);
  }

  /** Takes the errors that a kernel has left. */
  addMeasuredRow(top: number): void {
    const kernels = loadKernels();
    this.error += kernels.rowError.value;
    this.usesAlpha ||= kernels.rowUsesAlpha.value !== 0;
    if (kernels.rowWorstError.value <= this.worstError) return;
    this.worstError = kernels.rowWorstError.value;
    this.worstBlock = { x: 4 * kernels.rowWorstBlock.value, y: top };
  }

  result(): MipQuality {
    const samples = this.reference.width * this.reference.height * (this.usesAlpha ? 4 : 3);
    return { psnr: 10 * Math.log10((255 ** 2 * samples) / this.error), worstBlock: this.worstBlock };
  }
}

export function compareImages(reference: RgbaImage, other: RgbaImage, options: CompareOptions = {}): MipQuality {
  const { width, height } = reference;
  if (other.width !== width || other.height !== height) {
    throw new AssetError(`A ${width} × ${height} image has no PSNR against one of ${other.width} × ${other.height}.`);
  }
  const kernels = loadKernels();
  const tally = new ErrorTally(reference, options);
  for (let top = 0; top < height; top += 4) {
    loadStrip(reference, top, kernels.source);
    loadStrip(other, top, kernels.other);
    tally.addStrips(top);
  }
  return tally.result();
}
