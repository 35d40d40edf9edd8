import { expectKind } from '../../catalog/open';
import { type TextureJobs, topLevel } from './messages';
import { histogramOf } from './histogram';
import { planesOf } from './plane';
import type { TextureScene } from './scene';
import { TextureSession } from './session';
import type { OpenDocument, ViewerContext, ViewerJobs } from '../../catalog/job';

const sessions = new WeakMap<OpenDocument, TextureSession>();

function ofScene<Params extends { version: number }, Result>(
  answer: (scene: TextureScene, params: Params) => Result,
): (params: Params, context: ViewerContext) => Result | null {
  return (params, { document }) => {
    const scene = sessions.get(document)?.scene;
    return scene?.version === params.version ? answer(scene, params) : null;
  };
}

/** Makes the halved copies that the first picture is drawn from. */
export async function prepare(context: ViewerContext): Promise<void> {
  const texture = expectKind(await context.shown(), 'texture');
  planesOf(texture)[0][0].level(topLevel(texture));
}

export const jobs: ViewerJobs<TextureJobs> = {
  async scene({ against, sketch }, context) {
    const session = sessions.get(context.document) ?? new TextureSession(context.document.path);
    sessions.set(context.document, session);
    const scene = await session.update(expectKind(await context.shown(), 'texture'), against, context);
    return { ...scene, sketch: sketch && session.scene?.sketch(sketch) };
  },
  tile: ofScene((scene, request) => scene.tile(request)),
  values: ofScene((scene, { face, mip, rect }) => scene.values(face, mip, rect)),
  histogram: ofScene((scene, { face, mip }) => histogramOf(scene.plane(face, mip))),
  damage: ofScene((scene, { face }) => scene.damage(face)),
  block: ofScene((scene, { face, mip, x, y }) => scene.block(face, mip, { x, y })),
  png: ofScene(async (scene, { face, mip }) =>
    (await import('../../formats/png/writer')).encodePng(scene.plane(face, mip).rgba8()),
  ),
};
