import { exportPlanes, type ExportRequest } from './exportPlanes';
import { packMap, type PackRequest, type PackResult } from '../pack/packMap';
import { exportedTerrainPath, reimportTerrain } from './reimportTerrain';
import type { JobContext } from '../../catalog/job';

export const jobs = {
  /** The terrain files behind a terrain or a map descriptor. */
  async terrainsOf(path: string, context: JobContext): Promise<string[]> {
    if (!/\.xdb$/i.test(path)) return [path];
    const { asset } = await context.open(path);
    return asset?.kind === 'map' ? Object.values(asset.floors).map((floor) => floor.path) : [];
  },
  exportPlanes: (request: ExportRequest, { files }: JobContext): Promise<string[]> => exportPlanes(request, files),
  exportedTerrainPath,
  reimportTerrain,
  packMap: (request: PackRequest, { task }: JobContext): Promise<PackResult> => packMap(request, task),
};
