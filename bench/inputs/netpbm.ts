import { writeFileSync } from 'node:fs';
import type { RgbaImage } from '../../src/asset/texture';
import { cached } from '../suite';
import { photoLike } from './photo';

export type Size = [width: number, height: number];

/** Ten times 1080p. */
export const LARGE_PICTURE: Size = [5120, 4096];

/** A P6. With a maxval of 65535 each byte is written twice, which scales it exactly. */
export function binaryPpm({ width, height, data }: RgbaImage, maxval: 255 | 65_535 = 255): Uint8Array {
  const header = Buffer.from(`P6\n${width} ${height}\n${maxval}\n`);
  const file = Buffer.alloc(header.length + width * height * (maxval === 255 ? 3 : 6));
  for (let from = 0, to = header.copy(file); from < data.length; from++) {
    if (from % 4 === 3) continue;
    file[to++] = data[from];
    if (maxval !== 255) file[to++] = data[from];
  }
  return file;
}

/** A P3 with a pixel on each line, as most ray tracers print it. */
export function plainPpm({ width, height, data }: RgbaImage, lineEnd = '\n'): Uint8Array {
  const rows = Array.from({ length: height }, (_, y) => {
    let row = '';
    for (let at = y * width * 4; at < (y + 1) * width * 4; at += 4)
      row += `${data[at]} ${data[at + 1]} ${data[at + 2]}${lineEnd}`;
    return Buffer.from(row);
  });
  return Buffer.concat([Buffer.from(['P3', `${width} ${height}`, '255', ''].join(lineEnd)), ...rows]);
}

/** The path of a photo-like picture, as `encode` writes it. */
export function pictureFile(
  name: string,
  [width, height]: Size,
  encode: (image: RgbaImage) => Uint8Array | Promise<Uint8Array>,
): Promise<string> {
  return cached(`${width}x${height}-${name}`, async (path) =>
    writeFileSync(path, await encode(photoLike(width, height))),
  );
}

/** The path of a square, photo-like P6. */
export function photoPpm(side: number): Promise<string> {
  return cached(`photo-${side}.ppm`, (path) => writeFileSync(path, binaryPpm(photoLike(side, side))));
}
