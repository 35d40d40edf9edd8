import type { Diagnostic } from '../../asset/diagnostics';
import type { OpenContext } from '../../asset/format';
import type { GameMap } from '../../asset/map';
import type { Terrain } from '../../asset/terrain';
import type { RgbaImage } from '../../asset/texture';
import { openAsset } from '../../catalog/open';
import { loadTileImages } from './tileImages';
import { topView } from './topView';

/** North up. Of a map it shows the surface. Undefined for a map whose terrain is missing. */
export async function terrainPicture(
  asset: Terrain | GameMap,
  side: number,
  context: OpenContext,
  warnings: Diagnostic[],
): Promise<RgbaImage | undefined> {
  const terrain = asset.kind === 'map' ? (asset.floors.surface ?? asset.floors.underground)?.terrain : asset;
  if (!terrain) return undefined;
  const images = await loadTileImages(terrain, (path) => openAsset(path, context), warnings);
  return topView(terrain, side / Math.max(terrain.tilesX, terrain.tilesY), images);
}
