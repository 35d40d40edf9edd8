import type { RgbaImage } from '../../src/asset/texture';
import { loadKernels, loadStrip } from '../../src/texture/kernels/kernels';
import { type CompareOptions, ErrorTally, type MipQuality } from '../../src/texture/metrics';

export function compareImages(reference: RgbaImage, other: RgbaImage, options: CompareOptions = {}): MipQuality {
  const { width, height } = reference;
  if (other.width !== width || other.height !== height) {
    throw new Error(`A ${width} × ${height} image has no PSNR against one of ${other.width} × ${other.height}.`);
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
