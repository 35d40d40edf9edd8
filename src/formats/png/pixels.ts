// From a PNG's compressed stream to rows of RGBA.
import { countOf } from '../../asset/description';
import type { Diagnostic } from '../../asset/diagnostics';
import { damaged } from '../imageFaults';
import { inflate } from '../inflate';
import { kernelsOn } from '../kernels/kernels';
import { OUTPUT_BYTES, SCRATCH_GAP } from '../kernels/layout';
import { type Raster, type RowsWith, SAMPLES } from '../unpack';

export interface PngRaster extends Raster {
  pixelBits: number;
  isInterlaced: boolean;
}

/** Adam7: the first column and row of each pass, and its steps. */
const PASSES = [[0, 0, 8, 8], [4, 0, 8, 8], [0, 4, 4, 8], [2, 0, 4, 4], [0, 2, 2, 4], [1, 0, 2, 2], [0, 1, 1, 2]]; // prettier-ignore
/** Some writers add a row or two. A stream with more than this too many is not the picture that its header declares. */
const MAX_SPARE_BYTES = 1 << 20;

/** In place. The rows close up, as each loses the byte that named its filter. */
function unfilter(rows: Uint8Array, rowBytes: number, pixelBytes: number, offset: number): void {
  const height = rows.length / (rowBytes + 1);
  const step = 4 * Math.ceil(OUTPUT_BYTES / 4 / rowBytes);
  const scratch = (step + 1) * (rowBytes + 1);
  const kernels = kernelsOn(new Uint8Array(rowBytes), scratch + 5 * (rowBytes + SCRATCH_GAP));
  for (let y = 0; y < height; y += step) {
    const count = Math.min(step, height - y);
    if (y > 0) kernels.input.copyWithin(0, step * rowBytes, (step + 1) * rowBytes);
    kernels.input.set(rows.subarray(y * (rowBytes + 1), (y + count) * (rowBytes + 1)), rowBytes);
    const done = kernels.unfilter(count, rowBytes, pixelBytes, scratch);
    if (done < count) throw damaged('PNG', `row ${y + done} has no known filter`, offset);
    rows.set(kernels.input.subarray(rowBytes, (count + 1) * rowBytes), y * rowBytes);
  }
}

/** `offset` is where the stream starts in the file. */
export function rowsOf(stream: Uint8Array, offset: number, raster: PngRaster, diagnostics: Diagnostic[]): RowsWith {
  const { width, height, pixelBits, pixelFormat = 'rgba8', isInterlaced } = raster;
  let size = 0;
  const passes = (isInterlaced ? PASSES : [[0, 0, 1, 1]]).flatMap(([left, top, stepX, stepY]) => {
    const columns = Math.ceil((width - left) / stepX);
    if (columns <= 0) return [];
    const [start, rowBytes] = [size, Math.ceil((columns * pixelBits) / 8)];
    size += Math.ceil((height - top) / stepY) * (rowBytes + 1);
    return { left, top, stepX, stepY, columns, rowBytes, start, end: size };
  });
  const bytes = inflate(stream, size, 'PNG', offset, MAX_SPARE_BYTES);
  if (bytes.length > size) {
    const message = `The compressed pixels go on for ${countOf(bytes.length - size, 'byte')} after the last row. Check the header’s size.`;
    diagnostics.push({ severity: 'warning', message, offset });
  }
  for (const { start, end, rowBytes } of passes)
    unfilter(bytes.subarray(start, end), rowBytes, Math.ceil(pixelBits / 8), offset);

  const { words } = SAMPLES[pixelFormat];
  const sparse = new Int32Array(isInterlaced ? width * words : 0);
  return (unpack) => (y, target) => {
    for (const { left, top, stepX, stepY, columns, rowBytes, start } of passes) {
      if (y % stepY !== top) continue;
      unpack(bytes.subarray(start + ((y - top) / stepY) * rowBytes), stepX > 1 ? sparse : target, columns);
      if (stepX === 1) continue;
      for (let word = 0; word < words; word++)
        for (let x = 0; x < columns; x++) target[(left + x * stepX) * words + word] = sparse[x * words + word];
    }
  };
}
