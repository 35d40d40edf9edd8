import type { OpenContext } from '../../asset/format';
import type { Opened } from '../../catalog/open';
import { texturePathsOf } from '../../mesh/draw/appearance';
import type { ModelsReply, TerrainJobs } from '../../protocol/terrain';
import { wireMesh } from '../model/wireMesh';
import { wireTextures } from '../model/wireTextures';

/** A map has hundreds of models, each seen from afar. */
const MAX_OBJECT_TEXTURE_SIDE = 256;

export async function wireModels(
  { paths, knownTextures, support }: TerrainJobs['models']['params'],
  context: OpenContext & { open(path: string): Promise<Opened> },
): Promise<ModelsReply> {
  const models: ModelsReply['models'] = [];
  const texturePaths = new Set<string>();
  const watch: string[] = [];
  for (const path of paths) {
    const { asset, diagnostics, dependencies } = await context.open(path);
    const model = asset?.kind === 'mesh' && asset.triangles.length > 0 ? asset : undefined;
    const problem = diagnostics.find(({ severity }) => severity !== 'info');
    models.push({ mesh: model && (await wireMesh(model)), problem: problem && { file: path, ...problem } });
    for (const texture of model ? texturePathsOf(model) : []) texturePaths.add(texture);
    watch.push(path, ...dependencies);
  }
  watch.push(...texturePaths);
  for (const known of knownTextures) texturePaths.delete(known);
  const maxSide = Math.min(support.maxSide, MAX_OBJECT_TEXTURE_SIDE);
  return { models, textures: await wireTextures([...texturePaths], { ...support, maxSide }, context), watch };
}
