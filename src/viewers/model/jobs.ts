import type { Model } from '../../asset/model';
import { expectKind } from '../../catalog/open';
import { sequence } from '../../mesh/arrays';
import { texturePathsOf } from '../../mesh/draw/appearance';
import type { ModelJobs } from './sceneMessages';
import { isLarge } from './coarse';
import { ModelView } from './modelView';
import { packArray, packMesh } from './wireMesh';
import { prepareTexture, wireTextures } from './wireTextures';
import type { ViewerContext, ViewerJobs } from '../../catalog/job';

const modelOf = async (context: ViewerContext): Promise<Model> => expectKind(await context.shown(), 'mesh');
const viewOf = async (context: ViewerContext): Promise<ModelView> => ModelView.of(await modelOf(context));

export async function prepare(context: ViewerContext): Promise<void> {
  await Promise.all(texturePathsOf((await viewOf(context)).model).map((path) => prepareTexture(path, context)));
}

export const jobs: ViewerJobs<ModelJobs> = {
  async firstMesh(_, context) {
    const view = await viewOf(context);
    const { uvs, geometryPath, isPartial } = view.model;
    const detail = isLarge(view.model) ? 'coarse' : 'full';
    const mesh = await packMesh((await view.layout(detail)).mesh);
    return { mesh, detail, hasUvs: uvs !== undefined, geometryPath, isPartial };
  },

  async fullMesh(_, context) {
    const { mesh } = (await viewOf(context)).full;
    return packMesh(texturePathsOf(mesh).length > 0 ? mesh : { ...mesh, uvs: undefined });
  },

  textures: async (support, context) => wireTextures(texturePathsOf(await modelOf(context)), support, context),
  uvs: async (_, context) => packArray((await viewOf(context)).full.mesh.uvs ?? new Float32Array(), 8),

  defectCounts: async (_, context) => (await viewOf(context)).topology.counts,
  defectLines: async (_, context) => (await viewOf(context)).defectLines(),
  async vertexPositions({ first, count }, context) {
    const view = await viewOf(context);
    return packArray(view.positionsOf(sequence(view.model.positions.length / 3).subarray(first, first + count)), 12);
  },
};
