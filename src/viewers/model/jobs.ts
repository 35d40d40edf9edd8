import type { Model } from '../../asset/model';
import type { ViewerContext, ViewerJobs } from '../../catalog/job';
import { expectKind, openAsset } from '../../catalog/open';
import { withImages } from '../../formats/embeddedImages';
import { sequence } from '../../mesh/arrays';
import { COLOR_SLOTS, texturePathsOf } from '../../mesh/draw/appearance';
import { isLarge } from './coarse';
import { ModelView } from './modelView';
import type { ModelJobs } from './sceneMessages';
import { packArray, packMesh } from './wireMesh';
import { prepareTexture, type TextureContext, wireTextures } from './wireTextures';

const TEXTURE_PICTURE_SIDE = 96;

const modelOf = async (context: ViewerContext): Promise<Model> => expectKind(await context.shown(), 'mesh');
const viewOf = async (context: ViewerContext): Promise<ModelView> => ModelView.of(await modelOf(context));

/** An embedded image has no version of its own, so it is not cached. */
function textureContext(model: Model, context: ViewerContext): TextureContext {
  const own = withImages(context, model);
  return { ...own, open: (path) => (model.images?.has(path) ? openAsset(path, own) : context.open(path)) };
}

export async function prepare(context: ViewerContext): Promise<void> {
  const { model } = await viewOf(context);
  const paths = texturePathsOf(model).filter((path) => !model.images?.has(path));
  await Promise.all(paths.map((path) => prepareTexture(path, context)));
}

export const jobs: ViewerJobs<ModelJobs> = {
  async firstMesh(_, context) {
    const view = await viewOf(context);
    const {
      uvs,
      continuesFace,
      geometryPath,
      isPartial,
      nodes,
      skeleton,
      clips = [],
      missingClips,
      bonesOnly,
    } = view.model;
    const detail = isLarge(view.model) ? 'coarse' : 'full';
    return {
      ...{ detail, geometryPath, isPartial, nodes, skeleton, missingClips, bonesOnly },
      mesh: await packMesh((await view.layout(detail)).mesh),
      hasUvs: uvs !== undefined,
      hasPolygons: continuesFace !== undefined,
      // Without bones a clip moves only what is not drawn, such as morph targets.
      clips: (skeleton ? clips : []).map(({ tracks, ...summary }) => summary),
    };
  },

  async fullMesh(_, context) {
    const { mesh } = (await viewOf(context)).full;
    return packMesh(texturePathsOf(mesh).length > 0 ? mesh : { ...mesh, uvs: undefined });
  },

  async textures(support, context) {
    const model = await modelOf(context);
    return wireTextures(
      texturePathsOf(model),
      support,
      textureContext(model, context),
      texturePathsOf(model, COLOR_SLOTS),
    );
  },

  async texturePicture(path, context) {
    const model = await modelOf(context);
    const asset = texturePathsOf(model).includes(path) && (await textureContext(model, context).open(path)).asset;
    const { thumbnailPng } = await import('../thumbnail/thumbnail');
    return (asset && (await thumbnailPng(asset, TEXTURE_PICTURE_SIDE, context))) || null;
  },

  async vertices({ first, count }, context) {
    const { sources } = (await viewOf(context)).full;
    return packArray(
      sequence(sources.length).filter((vertex) => sources[vertex] >= first && sources[vertex] < first + count),
      4,
    );
  },

  uvs: async (_, context) => packArray((await viewOf(context)).full.mesh.uvs ?? new Float32Array(), 8),
  polygons: async (_, context) => (await modelOf(context)).continuesFace ?? new Uint8Array(),
  tracks: async (clip, context) => (await modelOf(context)).clips?.[clip]?.tracks ?? [],
  defectCounts: async (_, context) => (await viewOf(context)).topology.counts,
  defectLines: async (_, context) => (await viewOf(context)).defectLines(),
};
