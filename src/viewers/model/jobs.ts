import type { Model } from '../../asset/model';
import { expectKind } from '../../catalog/open';
import { texturePathsOf } from '../../mesh/draw/appearance';
import type { ModelJobs } from './messages';
import { boneColors } from './boneColors';
import { isLarge } from './coarse';
import { ModelView } from './modelView';
import { packArray, packMesh } from './wireMesh';
import { prepareTexture, wireTextures } from './wireTextures';
import type { ViewerContext, ViewerJobs } from '../../catalog/job';

const modelOf = async (context: ViewerContext): Promise<Model> => expectKind(await context.shown(), 'mesh');
const viewOf = async (context: ViewerContext): Promise<ModelView> => ModelView.of(await modelOf(context));

export async function prepare(context: ViewerContext): Promise<void> {
  const { model } = await viewOf(context);
  await Promise.all(texturePathsOf(model).map((path) => prepareTexture(path, context)));
}

export const jobs: ViewerJobs<ModelJobs> = {
  async firstMesh(_, context) {
    const view = await viewOf(context);
    const { uvs, skin, data } = view.model;
    const detail = isLarge(view.model) ? 'coarse' : 'full';
    const mesh = await packMesh((await view.layout(detail)).mesh);
    const geometryPath = typeof data?.geometry === 'string' ? data.geometry : undefined;
    return { mesh, detail, hasUvs: uvs !== undefined, hasBones: skin !== undefined, geometryPath };
  },

  async fullMesh(_, context) {
    const { mesh } = (await viewOf(context)).full;
    return packMesh(texturePathsOf(mesh).length > 0 ? mesh : { ...mesh, uvs: undefined });
  },

  textures: async (support, context) => wireTextures(texturePathsOf(await modelOf(context)), support, context),
  uvs: async (_, context) => packArray((await viewOf(context)).full.mesh.uvs ?? new Float32Array(), 8),

  async boneColors(detail, context) {
    const view = await viewOf(context);
    return packArray(boneColors(view.model, (await view.layout(detail)).sources), 4);
  },

  defectCounts: async (_, context) => (await viewOf(context)).topology.counts,
  defectLines: async (_, context) => (await viewOf(context)).defectLines(),
  vertexPositions: async ({ first, count }, context) =>
    packArray((await viewOf(context)).vertexPositions(first, count), 12),
};
