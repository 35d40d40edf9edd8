// The texture that a picture is compared with.
import { basename } from 'pathe';
import { AssetError, toDiagnostic } from '../../asset/diagnostics';
import { type Texture, TEXTURE_FORMATS } from '../../asset/texture';
import type { JobContext } from '../../catalog/job';
import { expectKind, openAsset, type Opened } from '../../catalog/open';
import { stateText } from '../../cook/status';
import { withImages } from '../../formats/embeddedImages';
import type { FileSystem } from '../../io/fileSystem';
import { type Against, levelSize, type ReferenceInfo, type Size, type ValueFormat } from './messages';
import type { FigureOptions } from './figures';
import { type Plane, planesOf } from './plane';

export function valueFormatOf({ pixelFormat, channels, maxValue, isInkBitmap }: ValueFormat): ValueFormat {
  return { pixelFormat, channels, maxValue, isInkBitmap };
}

const lastLayers = new WeakMap<Texture, Texture>();

/** The layer of this name, where the file has one. Only the one that was last asked for stays decoded. */
export function layerOf(texture: Texture, name: string | undefined): Texture {
  const index = texture.layers?.names.indexOf(name ?? '') ?? -1;
  if (index < 0 || index === texture.layers?.shown || !texture.decodeLayer) return texture;
  const last = lastLayers.get(texture);
  const layer = last?.layers?.shown === index ? last : texture.decodeLayer(index);
  lastLayers.set(texture, layer);
  return layer;
}

export class Reference {
  private readonly planes: Plane[][];

  constructor(
    private readonly texture: Texture,
    private readonly picture: Texture,
    private readonly label: Pick<ReferenceInfo, 'name' | 'caution'>,
    /** Set when the picture was cooked from it. */
    private readonly cooked?: { hidesColour: boolean; isNormalMap: boolean },
  ) {
    // A mip that the reference lacks is filtered as the picture's own would be.
    this.planes = planesOf(texture.linear === picture.linear ? texture : { ...texture, linear: picture.linear });
  }

  /** Cooking is free to change the colour of a transparent pixel and to drop a channel, so neither is damage. */
  get figureOptions(): FigureOptions {
    const { cooked, picture } = this;
    const isNormalMap = cooked?.isNormalMap === true || picture.isNormalMap;
    const isRedGreen = picture.channels === 'rg' && (cooked ?? isNormalMap);
    return { skipHidden: cooked?.hidesColour, colourCount: isRedGreen ? 2 : 3, isNormalMap };
  }

  get info(): ReferenceInfo {
    const { texture, picture, label } = this;
    const { width, height, finishedRows: rows } = texture;
    const mips = picture.surfaces[0].map((_, mip): Size => levelSize(texture, mip));
    const isSameSize = width === picture.width && height === picture.height;
    const stretched = isSameSize ? undefined : `${label.name} is ${width} × ${height}, and is stretched to fit.`;
    const cut = rows && `${label.name} had ${rows.count} of ${height} rows when it was last read.`;
    return { ...valueFormatOf(texture), name: label.name, mips, caution: stretched ?? cut ?? label.caution };
  }

  plane(face: number, mip: number): Plane {
    const planes = this.planes[Math.min(face, this.planes.length - 1)];
    const last = Math.min(mip, planes.length - 1);
    return planes[last].level(mip - last);
  }
}

function textureOf(opened: Opened): Texture {
  try {
    return expectKind(opened, 'texture');
  } catch (error) {
    throw new AssetError(`${basename(opened.path)} cannot be compared. ${toDiagnostic(error).message}`);
  }
}

/** Game engines keep `.meta` files of their own beside their textures. */
export async function isCooked(path: string, files: FileSystem): Promise<boolean> {
  if (!(await files.stat(`${path}.meta`))) return false;
  return (await import('../../cook/meta')).readMeta(`${path}.meta`).meta !== undefined;
}

/** Adds the files that it looks at to `dependencies`. Throws an AssetError when there is nothing to compare with. */
export async function openReference(
  against: Exclude<Against, { kind: 'previous' }>,
  { path, picture }: { path: string; picture: Texture },
  context: JobContext,
  dependencies: string[],
): Promise<Reference> {
  if (against.kind === 'file') {
    dependencies.push(against.path);
    const other = layerOf(textureOf(await context.open(against.path)), picture.layers?.names[picture.layers.shown]);
    return new Reference(other, picture, { name: basename(against.path) });
  }
  dependencies.push(`${path}.meta`);
  const { cookedInputsOf, cookStateOf } = await import('../../cook/stateOfFile');
  const state = await cookStateOf(path, context);
  const inputs = state && state.source !== path ? cookedInputsOf(state) : undefined;
  if (!state || !inputs) {
    throw new AssetError(
      'No source is recorded for this texture, or the source is gone. Choose a file to compare with.',
    );
  }
  const { sources, settings } = inputs;
  const model = state.part === undefined ? undefined : state.source;
  dependencies.push(...(model === undefined ? sources : [model]));
  const inModel = model !== undefined && withImages(context, expectKind(await context.open(model), 'mesh'));
  const faces = (await Promise.all(sources.map((one) => (inModel ? openAsset(one, inModel) : context.open(one))))).map(
    textureOf,
  );
  const { cubeOf } = await import('../../texture/cube');
  const { sourceMips } = await import('../../texture/encode');
  const format = TEXTURE_FORMATS.find((name) => name === state.format) ?? settings.format;
  const seen = sourceMips(faces.length > 1 ? cubeOf(faces) : faces[0], { ...settings, format });
  const isInStep = state.state === 'fresh' || state.state === 'checking';
  const label = { name: basename(sources[0]), caution: isInStep ? undefined : `${stateText(state)}.` };
  return new Reference(seen, picture, label, {
    hidesColour: seen.hidesColour,
    isNormalMap: settings.role === 'normal',
  });
}
