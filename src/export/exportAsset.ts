// Behind `helio export` and Export As: a format's reader, the transforms that make its asset fit, and a format's writer.
import type { Asset } from '../asset/asset';
import { countOf, KIND_LABELS } from '../asset/description';
import { AssetError, type Diagnostic } from '../asset/diagnostics';
import type { OpenContext, WriteContext } from '../asset/format';
import type { RgbaImage, Texture } from '../asset/texture';
import { formatWithId } from '../catalog/identify';
import { expectKind, openAsset } from '../catalog/open';
import { Outputs } from './outputs';
import { openWithinProject } from './source';
import {
  endingsOf,
  type ExportFormat,
  exportFormatOf,
  exportFormatsOf,
  type ExportRequest,
  isPictureFormat,
  oneOf,
  shortName,
  type SurfaceChoice,
} from './targets';

const MODEL_PICTURE_SIDE = 1024;
const PIXELS_PER_TILE = 8;
const MAX_TOP_VIEW_SIDE = 8192;

export interface ExportResult {
  written: string[];
  /** The source's own, then those of the export. */
  diagnostics: Diagnostic[];
}

async function surfaceOf(texture: Texture, { mip = 0, face = 0 }: SurfaceChoice): Promise<RgbaImage> {
  const check = (name: string, index: number, count: number): void => {
    if (Number.isInteger(index) && index >= 0 && index < count) return;
    throw new AssetError(`There is no ${name} ${index}: the texture has ${countOf(count, name)}, numbered from 0.`);
  };
  check('face', face, texture.surfaces.length);
  check('mip', mip, texture.surfaces[face].length);
  return (await import('../texture/pixels')).toRgba8(texture, face, mip);
}

async function drawn(asset: Asset, context: WriteContext): Promise<RgbaImage> {
  const side =
    'tilesX' in asset
      ? Math.min(Math.max(asset.tilesX, asset.tilesY) * PIXELS_PER_TILE, MAX_TOP_VIEW_SIDE)
      : MODEL_PICTURE_SIDE;
  const { pictureOf } = await import('../viewers/thumbnail/thumbnail');
  const image = await pictureOf(asset, side, context, context.diagnostics);
  if (!image) throw new AssetError('There is nothing to draw, so there is no picture to export.');
  return image;
}

function textureOf(image: RgbaImage): Texture {
  const layout = { pixelFormat: 'rgba8', storedAs: 'RGBA8', channels: 'rgba', maxValue: 255, linear: false } as const;
  return { kind: 'texture', width: image.width, height: image.height, ...layout, surfaces: [[image]] };
}

/** The asset as the format can hold it. */
async function fitted(
  asset: Asset,
  format: ExportFormat,
  choice: SurfaceChoice,
  context: WriteContext,
): Promise<Asset> {
  if (isPictureFormat(format))
    return textureOf(asset.kind === 'texture' ? await surfaceOf(asset, choice) : await drawn(asset, context));
  if (asset.kind === 'mesh' && !asset.parts.some(({ count }) => count > 0))
    throw new AssetError('The model has no triangles, lines or points, so there is nothing to export.');
  return asset;
}

function formatFor({ kind }: Asset, { target, mip = 0, face = 0 }: ExportRequest): ExportFormat {
  const formats = exportFormatsOf(kind);
  const format = exportFormatOf(target);
  const label = KIND_LABELS[kind].toLowerCase();
  if (!format || !formats.includes(format)) {
    throw new AssetError(
      `A ${label} can only be exported as ${oneOf(formats.map(shortName))}. Choose a name that ends in ${endingsOf(formats)}.`,
    );
  }
  if (kind !== 'texture' && (mip !== 0 || face !== 0))
    throw new AssetError(`Only a texture has mips and faces, and this is a ${label}.`);
  return format;
}

export async function exportAsset(request: ExportRequest, opening: OpenContext): Promise<ExportResult> {
  const { source, target } = request;
  const opened = await openWithinProject(source, opening);
  const { asset, diagnostics } = opened;
  if (!asset) return { written: [], diagnostics };
  const format = formatFor(asset, request);
  const outputs = await Outputs.for(request, opened, opening.files);
  const context: WriteContext = {
    ...opening,
    path: target,
    diagnostics,
    addBeside: (stem, extension, bytes) => outputs.addBeside(stem, extension, bytes),
    async openTexture(path) {
      const image = await openAsset(path, opening);
      return { texture: expectKind(image, 'texture'), format: formatWithId(image.format?.id)! };
    },
  };
  try {
    const content = await fitted(asset, format, request, context);
    const writer = format.output.writer();
    await outputs.addTarget(await (writer.encode ?? writer.encodeBytes!)(content, context));
    context.task.signal.throwIfAborted();
    return { written: await outputs.commit(), diagnostics };
  } finally {
    outputs.discard();
  }
}
