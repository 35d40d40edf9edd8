// The one implementation behind `helio export` and Export As.
import type { Asset } from '../asset/asset';
import { countOf, KIND_LABELS } from '../asset/description';
import { AssetError, type Diagnostic, toDiagnostic } from '../asset/diagnostics';
import type { OpenContext } from '../asset/format';
import type { Model } from '../asset/model';
import type { RgbaImage, Texture } from '../asset/texture';
import { openAsset } from '../catalog/open';
import { exportFormatOf, exportFormatsOf, type ExportRequest, type SurfaceChoice } from './formats';
import { Outputs } from './outputs';

const MODEL_PICTURE_SIDE = 1024;
const PIXELS_PER_TILE = 8;
const MAX_TOP_VIEW_SIDE = 8192;

export interface ExportResult {
  written: string[];
  /** The source's own, then those of the export. */
  diagnostics: Diagnostic[];
}

const oneOf = (words: string[]): string => new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(words);

async function surfaceOf(texture: Texture, { mip = 0, face = 0 }: SurfaceChoice): Promise<RgbaImage> {
  const check = (name: string, index: number, count: number): void => {
    if (Number.isInteger(index) && index >= 0 && index < count) return;
    throw new AssetError(`There is no ${name} ${index}: the texture has ${countOf(count, name)}, numbered from 0.`);
  };
  check('face', face, texture.surfaces.length);
  check('mip', mip, texture.surfaces[face].length);
  return (await import('../texture/pixels')).toRgba8(texture, face, mip);
}

async function pngOf(
  asset: Asset,
  choice: SurfaceChoice,
  context: OpenContext,
  warnings: Diagnostic[],
): Promise<Uint8Array> {
  const side =
    asset.kind === 'terrain' || asset.kind === 'map'
      ? Math.min(Math.max(asset.tilesX, asset.tilesY) * PIXELS_PER_TILE, MAX_TOP_VIEW_SIDE)
      : MODEL_PICTURE_SIDE;
  const image =
    asset.kind === 'texture'
      ? await surfaceOf(asset, choice)
      : await (await import('../viewers/thumbnail/thumbnail')).pictureOf(asset, side, context, warnings);
  if (!image) throw new AssetError('There is nothing to draw, so there is no picture to export.');
  return (await import('../formats/png/writer')).encodePng(image);
}

async function writeModel(model: Model, outputs: Outputs, context: OpenContext, warnings: Diagnostic[]): Promise<void> {
  if (!model.parts.some(({ count }) => count > 0))
    throw new AssetError('The model has no triangles, lines or points, so there is nothing to export.');
  const images = await (await import('../formats/modelImages')).ModelImages.load(model, context, warnings);
  if (exportFormatOf(outputs.target) === 'obj')
    await (await import('../formats/obj/writer')).writeObj(model, images, outputs, context.task);
  else
    await outputs.addTarget(
      await (await import('../formats/gltf/writer')).glbBytes(model, images, context.task, warnings),
    );
}

/** Replaces `target`, unless the source is made from it. It replaces no other file. */
export async function exportAsset(request: ExportRequest, context: OpenContext): Promise<ExportResult> {
  const { source, target, mip = 0, face = 0 } = request;
  const opened = await openAsset(source, context);
  const { asset, diagnostics } = opened;
  if (!asset) return { written: [], diagnostics };
  const formats = exportFormatsOf(asset.kind);
  const format = exportFormatOf(target);
  const kind = KIND_LABELS[asset.kind];
  if (!format || !formats.includes(format)) {
    const names = oneOf(formats.map((name) => name.toUpperCase()));
    const endings = oneOf(formats.map((name) => `.${name}`));
    throw new AssetError(
      `A ${kind.toLowerCase()} can only be exported as ${names}. Choose a name that ends in ${endings}.`,
    );
  }
  if (asset.kind !== 'texture' && (mip !== 0 || face !== 0))
    throw new AssetError(`Only a texture has mips and faces, and this is a ${kind.toLowerCase()}.`);

  const outputs = await Outputs.for(target, opened);
  try {
    if (asset.kind === 'mesh' && format !== 'png') await writeModel(asset, outputs, context, diagnostics);
    else await outputs.addTarget(await pngOf(asset, request, context, diagnostics));
    context.task.signal.throwIfAborted();
    return { written: await outputs.commit(), diagnostics };
  } catch (error) {
    // The system's own errors name no file, and would be taken for faults of the source.
    if (error instanceof Error && 'syscall' in error)
      throw new AssetError(toDiagnostic(error).message, { file: target });
    throw error;
  } finally {
    outputs.discard();
  }
}
