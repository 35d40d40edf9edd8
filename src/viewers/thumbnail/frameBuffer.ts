import type { RgbaImage } from '../../asset/texture';

/** A square of samples, several to each pixel of the result. Colours are sRGB, premultiplied by their alpha. */
export class FrameBuffer {
  readonly side: number;
  /** Greater is nearer. */
  readonly depth: Float32Array;
  private readonly color: Uint8ClampedArray;

  /** @param samples Along each side of a pixel. */
  constructor(
    private readonly pixels: number,
    readonly samples: number,
  ) {
    this.side = pixels * samples;
    this.depth = new Float32Array(this.side ** 2).fill(-Infinity);
    this.color = new Uint8ClampedArray(this.side ** 2 * 4);
  }

  /** Lays `rgba` (from 0 to 1, not premultiplied) over a sample, of which it hides the share `cover`. */
  blend(sample: number, rgba: Float32Array, cover: number): void {
    const { color } = this;
    const at = sample * 4;
    const scale = rgba[3] * 255;
    const kept = 1 - cover;
    color[at] = rgba[0] * scale + color[at] * kept;
    color[at + 1] = rgba[1] * scale + color[at + 1] * kept;
    color[at + 2] = rgba[2] * scale + color[at + 2] * kept;
    color[at + 3] = cover * 255 + color[at + 3] * kept;
  }

  resolve(): RgbaImage {
    const { pixels, samples, side, color } = this;
    const data = new Uint8ClampedArray(pixels * pixels * 4);
    for (let pixel = 0; pixel < pixels * pixels; pixel++) {
      const corner = (Math.floor(pixel / pixels) * side + (pixel % pixels)) * samples;
      let red = 0;
      let green = 0;
      let blue = 0;
      let alpha = 0;
      for (let row = 0; row < samples; row++) {
        for (let at = (corner + row * side) * 4, end = at + samples * 4; at < end; at += 4) {
          red += color[at];
          green += color[at + 1];
          blue += color[at + 2];
          alpha += color[at + 3];
        }
      }
      if (alpha === 0) continue;
      data[pixel * 4] = (red * 255) / alpha;
      data[pixel * 4 + 1] = (green * 255) / alpha;
      data[pixel * 4 + 2] = (blue * 255) / alpha;
      data[pixel * 4 + 3] = alpha / (samples * samples);
    }
    return { width: pixels, height: pixels, data: new Uint8Array(data.buffer) };
  }
}
