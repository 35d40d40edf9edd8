// Pictures that are stored turned or mirrored, as a camera's are.
import type { Fact } from '../asset/description';
import type { Size, Surface } from '../asset/texture';
import { type Raster, SAMPLES, surfaceOfRows } from './unpack';

const ORIENTATION_TAG = 0x112;
const ENTRY_BYTES = 12;
/** What is done to the stored picture, from orientation 2 on. */
const TURNS = [
  'Mirrored',
  'Turned upside down',
  'Flipped',
  'Turned right and mirrored',
  'Turned right',
  'Turned left and mirrored',
  'Turned left',
];

/** From 1, for upright, to 8. A damaged EXIF block counts as upright, as it does in a browser. */
export function exifOrientation(block?: Buffer): number {
  const exif = block?.subarray(block.toString('latin1', 0, 4) === 'Exif' ? 6 : 0);
  if (!exif) return 1;
  const read = (at: number, size: number): number =>
    at + size > exif.length ? 0 : exif[0] === 0x49 ? exif.readUIntLE(at, size) : exif.readUIntBE(at, size);
  const directory = read(4, 4);
  for (let entry = 0, at = directory + 2; entry < read(directory, 2); entry++, at += ENTRY_BYTES)
    if (read(at, 2) === ORIENTATION_TAG && read(at + 8, 2) <= 8) return read(at + 8, 2) || 1;
  return 1;
}

export function orientationFact(orientation: number): Fact {
  return { label: 'Orientation', value: `${TURNS[orientation - 2]}, as the file asks` };
}

export function turnedSize({ width, height }: Raster, orientation = 1): Size {
  return orientation > 4 ? { width: height, height: width } : { width, height };
}

export function turned({ data }: Surface, stored: Raster, orientation: number): Surface {
  const { width, height, pixelFormat = 'rgba8' } = stored;
  const { words } = SAMPLES[pixelFormat];
  const source = new Int32Array(data.buffer, data.byteOffset, width * height * words);
  // The steps in the stored picture that lead away from the corner which is shown at the top left.
  const across = [2, 3, 7, 8].includes(orientation) ? -1 : 1;
  const down = [3, 4, 6, 7].includes(orientation) ? -width : width;
  const corner = (across < 0 ? width - 1 : 0) + (down < 0 ? (height - 1) * width : 0);
  const [stepX, stepY] = orientation > 4 ? [down, across] : [across, down];
  const shown = { ...turnedSize(stored, orientation), pixelFormat };
  return surfaceOfRows(shown, (y, target) => {
    for (let word = 0; word < words; word++)
      for (let x = 0; x < shown.width; x++)
        target[x * words + word] = source[(corner + y * stepY + x * stepX) * words + word];
  });
}
