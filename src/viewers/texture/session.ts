import { AssetError } from '../../asset/diagnostics';
import type { BadSamples, Texture } from '../../asset/texture';
import type { JobContext } from '../../catalog/job';
import { type Against, MAX_LISTED_BAD_PIXELS, type PictureInfo, type Point, type Scene } from './messages';
import { RenderHistory } from './history';
import { isCooked, layerOf, openReference, Reference, valueFormatOf } from './reference';
import { TextureScene } from './scene';
import { SentTiles } from './sentTiles';

function badPixels({ mask }: BadSamples, width: number): Point[] {
  const pixels: Point[] = [];
  for (let at = 0; at < mask.length && pixels.length < MAX_LISTED_BAD_PIXELS; at++)
    if (mask[at]) pixels.push({ x: at % width, y: Math.floor(at / width) });
  return pixels;
}

function pictureInfo(texture: Texture): PictureInfo {
  const { width, height, surfaces, isCube, finishedRows, badSamples, layers, isNormalMap, isPremultiplied } = texture;
  return {
    ...valueFormatOf(texture),
    ...{ width, height, isCube, finishedRows, layers, isNormalMap, isPremultiplied },
    faceCount: surfaces.length,
    mipCount: surfaces[0].length,
    badPixels: badSamples && badPixels(badSamples, width),
  };
}

/** What the worker remembers for one editor. */
export class TextureSession {
  scene?: TextureScene;
  private history?: RenderHistory;
  private readonly sent = new SentTiles();
  /** A restarted worker must not repeat the numbers that the page has seen. */
  private nextVersion = Date.now();

  constructor(private readonly path: string) {}

  async update(
    texture: Texture,
    against: Against | undefined,
    context: JobContext,
    fileLayer?: string,
  ): Promise<Scene> {
    const { path } = this;
    const version = this.nextVersion++;
    const history = (this.history ??= new RenderHistory(texture));
    history.add(texture);
    const picture = layerOf(history.current, fileLayer);
    const previous = history.previous && layerOf(history.previous, fileLayer);

    const dependencies: string[] = [];
    let reference: Reference | undefined;
    let problem: string | undefined;
    if (against?.kind === 'previous') {
      reference = previous && new Reference(previous, picture, { name: 'Previous version' });
    } else if (against) {
      try {
        reference = await openReference(against, { path, picture }, context, dependencies);
      } catch (error) {
        if (!(error instanceof AssetError)) throw error;
        problem = error.message;
      }
    }
    const scene = new TextureScene(version, picture, reference, (previous ?? picture.finishedRows) && this.sent);
    // A page that was hidden may have left a slower call behind.
    if (version > (this.scene?.version ?? -1)) this.scene = scene;
    return {
      version,
      picture: { ...pictureInfo(picture), extent: scene.extent },
      reference: reference?.info,
      isCooked: await isCooked(path, context.files),
      problem,
      dependencies,
    };
  }
}
