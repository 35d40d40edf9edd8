import { startsWith } from '../../asset/format';
import type { ImageRows } from '../../texture/rgba';
import { LF } from '../ascii';
import { expandRgb } from './convert';
import { readHeader } from './header';
import { textOf } from './text';

/** The rows of a faultless 8-bit P6, read in place. Any other file is for `decodeImage`, which explains its faults. */
export function rgbRowsOf(file: Uint8Array): ImageRows | undefined {
  if (!startsWith(file, 'P6\n') && !startsWith(file, 'P6 ')) return undefined;
  const { width, height, maxval, end } = readHeader(textOf(file));
  const raster = file.subarray(end + 1);
  const rowBytes = 3 * width;
  if (maxval !== 255 || file[end] !== LF || raster.length !== rowBytes * height) return undefined;
  const readRow = (y: number, target: Int32Array): void =>
    expandRgb(raster.subarray(y * rowBytes, (y + 1) * rowBytes), target, false);
  return { width, height, readRow };
}
