import { AssetError } from '../../asset/diagnostics';
import type { BadSamples, Texture } from '../../asset/texture';
import type { FileSystem } from '../../io/fileSystem';
import type { Against, PictureInfo, Point, Scene } from './messages';
import { RenderHistory } from './history';
import { isCooked, openReference, Reference, type ReferenceContext, valueFormatOf } from './reference';
import { TextureScene } from './scene';

/** A slow renderer may take this long to fill its output buffer. An unfinished file that is older counts as damaged. */
const WRITER_PAUSE_MS = 120_000;

const MAX_RINGED_SAMPLES = 600;

function badPixels({ count, mask, first }: BadSamples, width: number): Point[] {
  if (count > MAX_RINGED_SAMPLES) return [{ x: first.x, y: first.y }];
  const pixels: Point[] = [];
  for (let at = 0; at < mask.length; at++) if (mask[at]) pixels.push({ x: at % width, y: Math.floor(at / width) });
  return pixels;
}

function pictureInfo(texture: Texture, isBeingWritten: boolean): PictureInfo {
  const { width, height, surfaces, isCube, finishedRows, badSamples } = texture;
  return {
    ...valueFormatOf(texture),
    width,
    height,
    isCube,
    finishedRows,
    faceCount: surfaces.length,
    mipCount: surfaces[0].length,
    badPixels: badSamples && badPixels(badSamples, width),
    isBeingWritten,
  };
}

/** What the worker remembers for one editor. */
export class TextureSession {
  scene?: TextureScene;
  private history?: RenderHistory;
  /** A restarted worker must not repeat the numbers that the page has seen. */
  private nextVersion = Date.now();

  constructor(private readonly path: string) {}

  async update(
    texture: Texture,
    against: Against | undefined,
    context: ReferenceContext & { files: FileSystem },
  ): Promise<Scene> {
    const { path } = this;
    const version = this.nextVersion++;
    const history = (this.history ??= new RenderHistory(texture));
    history.add(texture);
    const { current: picture, previous } = history;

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
    const stat = picture.finishedRows && (await context.files.stat(path));
    const isBeingWritten =
      picture.finishedRows !== undefined && (!stat || Date.now() - stat.modifiedMs < WRITER_PAUSE_MS);
    // A page that was hidden may have left a slower call behind.
    if (version > (this.scene?.version ?? -1)) this.scene = new TextureScene(version, picture, reference);
    return {
      version,
      picture: pictureInfo(picture, isBeingWritten),
      reference: reference?.info,
      isCooked: await isCooked(path, context.files),
      problem,
      dependencies,
    };
  }
}
