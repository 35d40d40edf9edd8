import type { Rect } from '../../asset/links';
import type { Size } from './messages';
import type { Plane } from './plane';

/** Four values for each pixel in `rect` of the plane, stretched to `size`. A bad sample is as written, not clamped. */
export function storedValues(plane: Plane, size: Size, rect: Rect): Float64Array {
  const values = new Float64Array(plane.stretched(size, rect).surface.data);
  const { badSamples, width, height, channels, isInkBitmap } = plane.format;
  const isWholeSize = (sides: Size): boolean => sides.width === width && sides.height === height;
  if (!badSamples || isInkBitmap || ![size, plane.surface].every(isWholeSize)) return values;
  const depth = channels.length;
  const sampleOfChannel = depth < 3 ? [0, 0, 0, 1] : [0, 1, 2, 3];
  for (let y = rect.y, to = 0; y < rect.y + rect.height; y++) {
    const row = badSamples.written.get(y);
    for (let x = rect.x; x < rect.x + rect.width; x++, to += 4) {
      sampleOfChannel.forEach((sample, channel) => {
        if (row && badSamples.mask[y * width + x] & (1 << channel)) values[to + channel] = row[x * depth + sample];
      });
    }
  }
  return values;
}
