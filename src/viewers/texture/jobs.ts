import { AssetError } from '../../asset/diagnostics';
import { isBlockFormat } from '../../asset/texture';
import { formatNamed } from '../../catalog/identify';
import { expectKind } from '../../catalog/open';
import { throughLink, writeFile } from '../../io/fileSystem';
import { childOf, folderOf, nameOf } from '../../io/paths';
import { type PackedTile, type TextureJobs, type Tile, topLevel } from './messages';
import { planesOf } from './plane';
import type { TextureScene } from './scene';
import { TextureSession } from './session';
import type { OpenDocument, ViewerContext, ViewerJobs } from '../../catalog/job';

const MIN_PACKED_BYTES = 1 << 16;

const sessions = new WeakMap<OpenDocument, TextureSession>();

function ofScene<Params extends { version: number }, Result>(
  answer: (scene: TextureScene, params: Params) => Result,
): (params: Params, context: ViewerContext) => Result | null {
  return (params, { document }) => {
    const scene = sessions.get(document)?.scene;
    return scene?.version === params.version ? answer(scene, params) : null;
  };
}

async function packed(tile: Tile): Promise<PackedTile> {
  const { pixels } = tile;
  if (!pixels || pixels.format === 'mask' || isBlockFormat(pixels.format)) return tile;
  const { packArray } = await import('../model/wireMesh');
  const data = await packArray(pixels.data, 4 * pixels.data.BYTES_PER_ELEMENT, 'ATTRIBUTES', MIN_PACKED_BYTES);
  return { ...tile, pixels: { ...pixels, data } };
}

/** Makes the halved copies that the first picture is drawn from. */
export async function prepare(context: ViewerContext): Promise<void> {
  const texture = expectKind(await context.shown(), 'texture');
  planesOf(texture)[0][0].level(topLevel(texture));
}

export const jobs: ViewerJobs<TextureJobs> = {
  async scene({ against, fileLayer, sketch }, context) {
    const session = sessions.get(context.document) ?? new TextureSession(context.document.path);
    sessions.set(context.document, session);
    const scene = await session.update(expectKind(await context.shown(), 'texture'), against, context, fileLayer);
    return { ...scene, sketch: sketch && session.scene?.sketch(sketch) };
  },
  tile: ofScene((scene, request) => packed(scene.tile(request))),
  values: ofScene((scene, { face, mip, rect }) => scene.values(face, mip, rect)),
  histogram: ofScene((scene, { face, mip }) => scene.histogram(face, mip)),
  damage: ofScene((scene, { face }) => scene.damage(face)),
  block: ofScene((scene, { face, mip, x, y }) => scene.block(face, mip, { x, y })),
  badPixel: ofScene((scene, { from, step }) => scene.badPixel(from, step)),
  png: ofScene(async (scene, request) => (await import('../../formats/png/writer')).encodePng(scene.image(request))),
  async write({ target, bytes }, { files, document }) {
    if (await files.isSameFile(target, document.path))
      throw new AssetError('That would replace the file with a picture of itself. Choose another name.');
    await writeFile(files, await throughLink(files, target), bytes);
  },

  async neighbour(step, { files, document: { path } }) {
    const images = (await files.list(folderOf(path))).flatMap(({ name, type }) =>
      type === 'file' && formatNamed(name)?.kind === 'texture' ? name : [],
    );
    // Frame 10 follows frame 9. The file itself may be gone, or have another name than its format's.
    const names = [...new Set([nameOf(path), ...images])].sort(new Intl.Collator('en', { numeric: true }).compare);
    const index = names.indexOf(nameOf(path)) + step;
    return { path: index in names ? childOf(folderOf(path), names[index]) : undefined, index, count: names.length };
  },
};
