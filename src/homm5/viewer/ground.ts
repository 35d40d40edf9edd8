import type { Diagnostic } from '../../asset/diagnostics';
import type { Terrain } from '../terrain/terrain';
import type { Opened } from '../../catalog/open';
import { paintGround, shortlistLayers } from '../ground/paint';
import type { TileImage } from '../terrain/tileImages';
import { drawnHeights } from '../ground/light';
import type { Ground, GroundDetail, TileTextures } from './messages';

const grounds = new WeakMap<Terrain, Ground>();

/** All that the first picture needs. It costs the same to send with 64 layers as with one. */
export function wireGround(terrain: Terrain): Ground {
  if (grounds.has(terrain)) return grounds.get(terrain)!;
  const { kind: _kind, layers, heights, ...planes } = terrain;
  const { coverage, colors, patterns, liquids } = paintGround(terrain);
  const infos = layers.map(({ path, tile }, index) => ({ path, tile, coverage: coverage[index] }));
  const ground = { ...planes, heights: drawnHeights(heights), colors, patterns, liquids, layers: infos };
  grounds.set(terrain, ground);
  return ground;
}

function wireTileTextures(terrain: Terrain, images: (TileImage | undefined)[]): TileTextures | undefined {
  const textured = images.flatMap((image, layer) => (image ? { image, layer } : []));
  if (textured.length === 0) return undefined;
  const { colors, patterns, shares } = paintGround(terrain, images);
  const { width: side, data } = textured[0].image;
  const pixels = new Uint8Array(data.length * textured.length);
  textured.forEach(({ image }, index) => pixels.set(image.data, index * data.length));
  return {
    colors,
    patterns,
    side,
    pixels,
    paths: textured.map(({ layer }) => terrain.layers[layer].path),
    means: textured.flatMap(({ image }) => image.mean),
    shortlists: shortlistLayers(
      terrain,
      textured.map(({ layer }) => shares[layer]),
    ),
  };
}

export async function wireDetail(terrain: Terrain, open: (path: string) => Promise<Opened>): Promise<GroundDetail> {
  const { loadTileImages } = await import('../terrain/tileImages');
  const diagnostics: Diagnostic[] = [];
  const textures = wireTileTextures(terrain, await loadTileImages(terrain, open, diagnostics));
  return { weights: terrain.layers.map(({ weights }) => weights.cells), textures, diagnostics };
}
