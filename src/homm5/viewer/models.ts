import type { ViewerContext } from '../../catalog/job';
import { versionOf } from '../../io/versions';
import { referencesOf } from '../../catalog/open';
import { mapModelReader } from '../xdb/mapModels';
import { texturePathsOf } from '../../mesh/draw/appearance';
import type { ModelsReply, TerrainJobs } from './messages';
import { wireMesh } from '../../viewers/model/wireMesh';
import { wireTextures } from '../../viewers/model/wireTextures';

/** A map has hundreds of models, each seen from afar. */
const MAX_OBJECT_TEXTURE_SIDE = 256;

export async function wireModels(
  { paths, knownTextures, support }: TerrainJobs['models']['params'],
  context: ViewerContext,
): Promise<ModelsReply> {
  const [mapPath, startedMs] = [context.document.path, Date.now()];
  const models: ModelsReply['models'] = [];
  const texturePaths = new Set<string>();
  const references = referencesOf(mapPath, context);
  const readModel = await mapModelReader({ ...context, path: mapPath, references });
  for (const path of paths) {
    const { asset, diagnostics } = await readModel(path);
    const model = asset && asset.triangles.length > 0 ? asset : undefined;
    const problem = diagnostics.find(({ severity }) => severity !== 'info');
    models.push({ mesh: model && (await wireMesh(model)), problem: problem && { file: path, ...problem } });
    for (const texture of model ? texturePathsOf(model) : []) texturePaths.add(texture);
  }
  const watch = [...paths, ...texturePaths, ...references.tried];
  for (const known of knownTextures) texturePaths.delete(known);
  const maxSide = Math.min(support.maxSide, MAX_OBJECT_TEXTURE_SIDE);
  const textures = await wireTextures([...texturePaths], { ...support, maxSide }, context);
  return { models, textures, watch, version: await versionOf(context.files, watch, startedMs) };
}
