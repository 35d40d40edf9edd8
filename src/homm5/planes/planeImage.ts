// A plane as a grey PNG. Planes start at the southern row and pictures at the northern one, so rows are reversed.
import { PNG } from 'pngjs';
import { AssetError, type Diagnostic, hasErrors, toDiagnostic } from '../../asset/diagnostics';
import type { Grid } from '../../asset/terrain';
import type { Texture } from '../../asset/texture';
import { decodeImage } from '../../formats/decodeImage';
import { readOnDisk } from '../../io/disk';

export type Pixels = Grid<Uint8Array | Uint16Array>;

const GREY = 0;

export function encodePlane({ width, height, cells }: Pixels): Uint8Array {
  const rows = cells.slice();
  for (let y = 0; y < height; y++) rows.set(cells.subarray(y * width, (y + 1) * width), (height - 1 - y) * width);
  const image = { width, height, data: Buffer.from(rows.buffer) } as PNG;
  const bitDepth = cells instanceof Uint16Array ? 16 : 8;
  return PNG.sync.write(image, {
    bitDepth,
    colorType: GREY,
    inputColorType: GREY,
    inputHasAlpha: false,
    filterType: 1,
  });
}

/** "(3, 10)": where a cell is in the picture, as a paint program counts. */
export function pixelPlace({ width, height }: Grid<unknown>, cell: number): string {
  return `(${cell % width}, ${height - 1 - Math.floor(cell / width)})`;
}

function readTexture(path: string): Texture {
  try {
    const diagnostics: Diagnostic[] = [];
    const texture = decodeImage(readOnDisk(path), path, diagnostics);
    if (hasErrors(diagnostics)) throw new AssetError(diagnostics[0].message, diagnostics[0]);
    return texture;
  } catch (error) {
    const diagnostic = toDiagnostic(error);
    throw new AssetError(diagnostic.message, { ...diagnostic, file: path });
  }
}

/** Reads an image that must have the size and depth of `like`, however a paint program chose to store its grey. */
export function readPlane<Plane extends Pixels>(path: string, like: Plane): Plane {
  const refuse = (message: string): AssetError => new AssetError(message, { file: path });
  const { width, height, maxValue, surfaces, pixelFormat } = readTexture(path);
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
