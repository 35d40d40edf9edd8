import type { AssetKind } from '../asset/description';
import { AssetError } from '../asset/diagnostics';
import type { JobContext } from '../catalog/job';
import { childOf } from '../io/paths';
import { exportAsset } from './exportAsset';
import { suggestedName } from './names';

export const jobs = {
  dependencies: async (path: string, context: JobContext): Promise<string[]> => (await context.open(path)).dependencies,

  /** What the user must be asked about before the export. */
  async choices(path: string, context: JobContext): Promise<{ kind: AssetKind; faceCount: number; isCube: boolean }> {
    const { asset, diagnostics } = await context.open(path);
    if (!asset) throw new AssetError(diagnostics[0].message, { file: path, ...diagnostics[0] });
    if (asset.kind !== 'texture') return { kind: asset.kind, faceCount: 1, isCube: false };
    return { kind: asset.kind, faceCount: asset.surfaces.length, isCube: asset.isCube ?? false };
  },

  async suggestedTarget(
    { folder, stem, extension }: Record<'folder' | 'stem' | 'extension', string>,
    { files }: JobContext,
  ): Promise<string> {
    return childOf(folder, suggestedName(await files.list(folder), stem, extension));
  },

  write: exportAsset,
};
