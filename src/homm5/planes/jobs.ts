import { exportPlanes, type ExportRequest } from './exportPlanes';
import { join } from 'pathe';
import { PLANE_FILES } from '../terrain/names';
import { exportedTerrainPath } from './manifest';
import { type ReimportRequest, type ReimportResult, reimportTerrain } from './reimportTerrain';
import type { JobContext } from '../../catalog/job';

export const jobs = {
  /** The terrain files behind a terrain or a map descriptor. */
  async terrainsOf(path: string, context: JobContext): Promise<string[]> {
    if (!/\.xdb$/i.test(path)) return [path];
    const { asset } = await context.open(path);
    return asset?.kind === 'map' ? Object.values(asset.floors).map((floor) => floor.path) : [];
  },
  exportPlanes: (request: ExportRequest, { files }: JobContext): Promise<string[]> => exportPlanes(request, files),
  /** Those of the folders that hold planes. One whose manifest cannot be read has no terrain, and its reimport says why. */
  async planeFolders(folders: string[], { files }: JobContext): Promise<{ folder: string; terrain?: string }[]> {
    const found = [];
    for (const folder of folders) {
      if (!(await files.stat(join(folder, PLANE_FILES.original)).catch(() => undefined))) continue;
      found.push({ folder, terrain: await exportedTerrainPath(files, folder).catch(() => undefined) });
    }
    return found;
  },
  exportedTerrainPath: (folder: string, { files }: JobContext): Promise<string | undefined> =>
    exportedTerrainPath(files, folder),
  reimportTerrain: (request: ReimportRequest, { files }: JobContext): Promise<ReimportResult> =>
    reimportTerrain(request, files),
};
