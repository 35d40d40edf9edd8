import { readFileSync, writeFileSync } from 'node:fs';
import { decode, encode } from 'fast-png';

const CHANNELS = { 0: [0], 2: [0, 1, 2], 4: [0, 3], 6: [0, 1, 2, 3] };

/**
 * Stands in for a paint program, with another PNG library than the product's. A stroke is the plane's x and y, then a
 * grey or an RGBA colour. Gives the function that undoes the save.
 */
export function paintPlane(
  path: string,
  strokes: number[][],
  save: { colorType?: number; bitDepth?: number; palette?: boolean } = {},
) {
  const before = readFileSync(path);
  const { width, height, data, depth, channels } = decode(before);
  const { colorType = 0, bitDepth = depth } = save;
  const opaque = 2 ** bitDepth - 1;
  const pixels = Array.from({ length: width * height }, (_, pixel) => [
    ...Array(3).fill(Math.round((data[pixel * channels] * opaque) / (2 ** depth - 1))),
    opaque,
  ]);
  for (const [x, y, ...color] of strokes)
    pixels[(height - 1 - y) * width + x] = color.length > 1 ? color : [...Array(3).fill(color[0]), opaque];

  const kept = CHANNELS[colorType];
  const samples = pixels.flatMap((pixel) =>
    kept.map((channel) => (save.palette ? 255 - pixel[channel] : pixel[channel])),
  );
  const palette = save.palette ? Array.from({ length: 256 }, (_, index) => Array(3).fill(255 - index)) : undefined;
  writeFileSync(
    path,
    encode({
      width,
      height,
      depth: bitDepth,
      channels: kept.length,
      palette,
      data: (bitDepth === 16 ? Uint16Array : Uint8Array).from(samples),
    }),
  );
  return () => writeFileSync(path, before);
}
