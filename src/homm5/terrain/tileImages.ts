import type { Asset } from '../../asset/asset';
import type { Diagnostic } from '../../asset/diagnostics';
import type { Vec3 } from '../../asset/model';
import type { Terrain } from './terrain';
import { layerLook, MAX_TEXTURED_LAYERS } from '../ground/look';
import type { RgbaImage } from '../../asset/texture';
import { fitWithin } from '../../texture/pixels';

/** A tile's texture. All of one terrain's are squares of one size, so that they fit one array texture. */
export interface TileImage extends RgbaImage {
  mean: Vec3;
}

type Open = (path: string) => Promise<{ asset?: Asset; diagnostics: Diagnostic[] }>;

export function toSquare({ width, height, data }: RgbaImage, side: number): TileImage {
  const square = new Uint8Array(side * side * 4);
  const sums: Vec3 = [0, 0, 0];
  for (let y = 0, at = 0; y < side; y++) {
    const row = Math.floor((y * height) / side) * width;
    for (let x = 0; x < side; x++, at += 4) {
      const from = (row + Math.floor((x * width) / side)) * 4;
      sums[0] += square[at] = data[from];
      sums[1] += square[at + 1] = data[from + 1];
      sums[2] += square[at + 2] = data[from + 2];
      square[at + 3] = 255;
    }
  }
  return { width: side, height: side, data: square, mean: sums.map((sum) => sum / side / side / 255) as Vec3 };
}

/** By layer, the textures of the land tiles that resolved. One that cannot be read is named in `diagnostics`. */
export async function loadTileImages(
  { layers }: Terrain,
  open: Open,
  diagnostics: Diagnostic[] = [],
): Promise<(TileImage | undefined)[]> {
  const wanted = [...layers.entries()]
    .flatMap(([index, layer]) =>
      layer.tile?.texturePath && !layerLook(layer).liquid ? { index, path: layer.tile.texturePath } : [],
    )
    .slice(0, MAX_TEXTURED_LAYERS);
  // Many textures cross to the page smaller, which keeps them within 16 MB.
  const maxSide = wanted.length > 8 ? 256 : 512;
  const fitted = new Map<number, RgbaImage>();
  for (const { index, path } of wanted) {
    const { asset, diagnostics: faults } = await open(path);
    if (asset?.kind === 'texture') {
      fitted.set(index, fitWithin(asset, maxSide));
    } else {
      const message = `The tile texture ${path} is drawn as a colour. ${faults.at(0)?.message ?? 'It is not a picture.'}`;
      diagnostics.push({ severity: 'warning', message });
    }
  }
  const side = Math.max(1, ...[...fitted.values()].flatMap(({ width, height }) => [width, height]));
  return layers.map((_, index) => {
    const image = fitted.get(index);
    return image && toSquare(image, side);
  });
}
