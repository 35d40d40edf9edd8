import type { AssetKind } from '../asset/description';
import { AssetError } from '../asset/diagnostics';
import { exportAsset } from './exportAsset';
import type { JobContext } from '../catalog/job';

export const jobs = {
  dependencies: async (path: string, context: JobContext): Promise<string[]> => (await context.open(path)).dependencies,

  /** What the user must be asked about before the export. */
  async choices(path: string, context: JobContext): Promise<{ kind: AssetKind; faceCount: number; isCube: boolean }> {
    const { asset, diagnostics } = await context.open(path);
    if (!asset) throw new AssetError(diagnostics[0].message, { file: path, ...diagnostics[0] });
    if (asset.kind !== 'texture') return { kind: asset.kind, faceCount: 1, isCube: false };
    return { kind: asset.kind, faceCount: asset.surfaces.length, isCube: asset.isCube ?? false };
  },
  write: exportAsset,
};
