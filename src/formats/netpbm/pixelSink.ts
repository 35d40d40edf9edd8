import { AssetError } from '../../asset/diagnostics';
import type { Surface } from '../../asset/texture';
import { OPAQUE } from '../../texture/rgba';
import { type Header, isBitmap } from './header';

export type Fault = 'above maxval' | 'negative' | 'fractional' | 'not a number' | 'infinite';

/** Above 8K video's size, pixels are allocated only once the file holds a byte for every 64 of them. */
const MAX_UNBACKED_PIXELS = 8192 * 4320;

/** The bits of a pixel's mask that each of its samples stands for, by the number of samples. */
const CHANNEL_BITS = [[7], [7, 8], [1, 2, 4], [1, 2, 4, 8]];

function packRgb(samples: Surface['data'], texels: Int32Array): void {
  for (let x = 0, from = 0; x < texels.length; x++, from += 3) {
    texels[x] = samples[from] | (samples[from + 1] << 8) | (samples[from + 2] << 16) | OPAQUE;
  }
}

/** Takes a raster's rows, and keeps count of its bad samples. */
export class PixelSink {
  readonly faults = new Map<Fault, number>();
  /** `at` is its index in the bytes that were read. */
  firstFault?: { x: number; y: number; at: number; text: string };
  mask?: Uint8Array;
  readonly written = new Map<number, Float64Array>();
  /** The value of full intensity. */
  readonly maxValue: number;
  private made?: Surface;

  constructor(
    private readonly header: Header,
    fileBytes: number,
  ) {
    const { width, height, maxval } = header;
    if (width * height > Math.max(MAX_UNBACKED_PIXELS, fileBytes * 64)) {
      const message = `The header declares ${width} × ${height} pixels, but the file is far too short for them.`;
      throw new AssetError(message, { offset: fileBytes, unfinished: true });
    }
    this.maxValue = isBitmap(header) ? 255 : maxval;
  }

  get surface(): Surface {
    const { width, height, coding } = this.header;
    const Samples = coding === 'f32' ? Float32Array : this.maxValue === 255 ? Uint8Array : Uint16Array;
    return (this.made ??= { width, height, data: new Samples(width * height * 4) });
  }

  /** `samples` are as the file has them, `depth` to a pixel. */
  putRow(y: number, samples: Surface['data']): void {
    const { data } = this.surface;
    const { width, depth } = this.header;
    const end = (y + 1) * width * 4;
    let to = y * width * 4;
    if (depth === 4) return data.set(samples, to);
    if (depth === 3 && data instanceof Uint8Array) return packRgb(samples, new Int32Array(data.buffer, to, width));
    const step = depth === 3 ? 1 : 0;
    for (let from = 0; to < end; from += depth, to += 4) {
      data[to] = samples[from];
      data[to + 1] = samples[from + step];
      data[to + 2] = samples[from + 2 * step];
      data[to + 3] = depth === 2 ? samples[from + 1] : this.maxValue;
    }
  }

  /** `sample` counts from the start of row `y`. */
  flag(fault: Fault, y: number, sample: number, at: number, value: number, text?: string): void {
    const { width, height, depth } = this.header;
    const x = Math.floor(sample / depth);
    this.mask ??= new Uint8Array(width * height);
    this.mask[y * width + x] |= CHANNEL_BITS[depth - 1][sample % depth];
    let row = this.written.get(y);
    if (!row) this.written.set(y, (row = new Float64Array(width * depth)));
    row[sample] = value;
    this.faults.set(fault, (this.faults.get(fault) ?? 0) + 1);
    this.firstFault ??= { x, y, at, text: text ?? String(value) };
  }
}
