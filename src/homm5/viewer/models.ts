import type { ViewerContext } from '../../catalog/job';
import { versionOf } from '../../io/versions';
import { referencesOf } from '../../io/references';
import { type Diagnostic, toDiagnostic } from '../../asset/diagnostics';
import type { Model } from '../../asset/model';
import { Resolver, type ResolverInput } from '../resolver/resolver';
import { readIdleModel } from '../animation/preview';
import { isSharedType } from '../xdb/documentTypes';
import { Documents } from '../xdb/documents';
import { readModel } from '../xdb/modelDocument';
import { texturePathsOf } from '../../mesh/draw/appearance';
import type { ModelsReply, TerrainJobs } from './messages';
import { wireMesh } from '../../viewers/model/wireMesh';
import { wireTextures } from '../../viewers/model/wireTextures';

/** A map has hundreds of models, each seen from afar. */
const MAX_OBJECT_TEXTURE_SIDE = 256;

type ReadModel = (modelPath: string) => Promise<{ asset?: Model; diagnostics: Diagnostic[] }>;

/**
 * Reads the models of the map at `input.path` as that map sees them. Opened on its own, a model in the game's archive
 * would take that archive's textures over those that the map or a newer archive replaces them with.
 */
export async function mapModelReader(input: Omit<ResolverInput, 'diagnostics'>, known?: Resolver): Promise<ReadModel> {
  const resolver = known ?? (await Resolver.for({ ...input, diagnostics: [] })); // The map itself reports bad game data.
  return async (path) => {
    const diagnostics: Diagnostic[] = [];
    const documents = new Documents({ ...input, path, diagnostics }, resolver);
    const node = await documents.load(await resolver.fileAt(path));
    if (!node) return { diagnostics: documents.takeProblems() };
    try {
      return {
        asset: await (isSharedType(node.element.name) ? readIdleModel : readModel)(documents, node),
        diagnostics,
      };
    } catch (error) {
      return { diagnostics: [toDiagnostic(error)] };
    }
  };
}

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
