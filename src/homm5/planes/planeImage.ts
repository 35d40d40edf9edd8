// A plane as a grey PNG. Planes start at the southern row and pictures at the northern one, so rows are reversed.
import { AssetError } from '../../asset/diagnostics';
import { expectKind, openAsset } from '../../catalog/open';
import { encodeGreyPng } from '../../formats/png/writer';
import type { FileSystem } from '../../io/fileSystem';
import { UNWATCHED_TASK } from '../../io/task';
import type { Grid } from '../terrain/terrain';

export type Pixels = Grid<Uint8Array | Uint16Array>;

export function encodePlane({ width, height, cells }: Pixels): Uint8Array {
  const rows = cells.slice();
  for (let y = 0; y < height; y++) rows.set(cells.subarray(y * width, (y + 1) * width), (height - 1 - y) * width);
  return encodeGreyPng({ width, height, data: rows });
}

/** "(3, 10)": where a cell is in the picture, as a paint program counts. */
export function pixelPlace({ width, height }: Grid<unknown>, cell: number): string {
  return `(${cell % width}, ${height - 1 - Math.floor(cell / width)})`;
}

/** Reads an image that must have the size and depth of `like`, however a paint program chose to store its grey. */
export async function readPlane<Plane extends Pixels>(files: FileSystem, path: string, like: Plane): Promise<Plane> {
  const refuse = (message: string): AssetError => new AssetError(message, { file: path });
  const opened = await openAsset(path, { files, task: UNWATCHED_TASK, gameData: [] });
  const fault = opened.diagnostics.find(({ severity }) => severity === 'error');
  if (fault) throw new AssetError(fault.message, { ...fault, file: path });
  const { width, height, maxValue, surfaces, pixelFormat } = expectKind(opened, 'texture');
  if (width !== like.width || height !== like.height) {
    throw refuse(
      `The image is ${width} × ${height}, but this plane is ${like.width} × ${like.height}. Paint it without resizing or cropping.`,
    );
  }
  const isDeep = like.cells instanceof Uint16Array;
  if (isDeep && pixelFormat !== 'rgba16') {
    throw refuse(
      'The image was reduced to 8 bits, which would terrace the whole map. Paint on the exported image and save it with 16 bits per channel.',
    );
  }

  const { data } = surfaces[0][0];
  const scale = (isDeep ? 0xffff : 0xff) / maxValue;
  const cells = like.cells.slice();
  for (let cell = 0; cell < cells.length; cell++) {
    const at = ((height - 1 - Math.floor(cell / width)) * width + (cell % width)) * 4;
    if (data[at + 3] !== maxValue)
      throw refuse(
        `The pixel ${pixelPlace(like, cell)} is transparent. Paint with black instead of erasing, or flatten the image.`,
      );
    if (data[at] !== data[at + 1] || data[at] !== data[at + 2]) {
      throw refuse(
        `The pixel ${pixelPlace(like, cell)} has the colour ${data.subarray(at, at + 3).join(', ')}. Planes are grey: paint with equal red, green and blue.`,
      );
    }
    cells[cell] = Math.round(data[at] * scale);
  }
  return { ...like, cells };
}
