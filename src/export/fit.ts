// The transforms of an export, which make an asset fit the format that it is written in.
import type { Asset } from '../asset/asset';
import { countOf, firstFew, formatNumber } from '../asset/description';
import { AssetError } from '../asset/diagnostics';
import type { WriteContext } from '../asset/format';
import type { Model } from '../asset/model';
import type { Texture } from '../asset/texture';
import { textureOfImage, withStraightAlpha } from '../texture/rgba';
import { type ExportFormat, type ExportRequest, isPictureFormat, shortName } from './targets';

const MODEL_PICTURE_SIDE = 1024;
const PIXELS_PER_TILE = 8;
const MAX_TOP_VIEW_SIDE = 8192;
const LISTED_MATERIALS = 5;

function checkIndex(name: string, index: number, count: number): void {
  if (Number.isInteger(index) && index >= 0 && index < count) return;
  throw new AssetError(`There is no ${name} ${index}: the texture has ${countOf(count, name)}, numbered from 0.`);
}

async function pictureOfTexture(
  texture: Texture,
  request: ExportRequest,
  { diagnostics }: WriteContext,
): Promise<Texture> {
  const { surfaces, maxValue, isPremultiplied, profile } = texture;
  const losses = [
    surfaces.length > 1 &&
      request.face === undefined &&
      `This is the first of ${surfaces.length} faces or layers. Choose another with --face.`,
    maxValue > 255 && 'The picture has 8 bits a channel, and the source has more.',
  ];
  for (const message of losses) if (message) diagnostics.push({ severity: 'warning', message });
  const image = (await import('../viewers/texture/exposed')).exposedImage(texture, request, diagnostics);
  return { ...textureOfImage(isPremultiplied ? withStraightAlpha(image) : image), profile };
}

async function fitTexture(
  texture: Texture,
  format: ExportFormat,
  request: ExportRequest,
  context: WriteContext,
): Promise<Texture> {
  const { mip = 0, face = 0 } = request;
  checkIndex('face', face, texture.surfaces.length);
  checkIndex('mip', mip, texture.surfaces[face].length);
  if (texture.layers) {
    const { names, shown } = texture.layers;
    const message = `This is ${names[shown]}, one of ${names.length} layers. The texture viewer shows and saves the others.`;
    context.diagnostics.push({ severity: 'info', message });
  }
  if (isPictureFormat(format)) return pictureOfTexture(texture, request, context);
  const isOneFace = request.face !== undefined;
  const surfaces = (isOneFace ? [texture.surfaces[face]] : texture.surfaces).map((mips) => mips.slice(mip));
  const { width, height } = surfaces[0][0];
  const chosen = { ...texture, width, height, surfaces, isCube: texture.isCube && !isOneFace };
  return (await import('./asCooked')).asCooked(chosen, request, context);
}

async function inPose(model: Model, { clip: name, time = 0 }: ExportRequest): Promise<Model> {
  if (name === undefined) return model;
  const { findClip, posed } = await import('../mesh/pose');
  const clip = findClip(model, name);
  // The duration is printed with few digits, and the end of a clip is a time that people ask for.
  if (time > clip.duration + 0.005)
    throw new AssetError(
      `The clip ${clip.name} lasts ${formatNumber(clip.duration, 4)} seconds, so it has no time ${time}.`,
    );
  return posed(model, clip, Math.min(time, clip.duration));
}

async function drawn(asset: Asset, context: WriteContext): Promise<Texture> {
  const side =
    'tilesX' in asset
      ? Math.min(Math.max(asset.tilesX, asset.tilesY) * PIXELS_PER_TILE, MAX_TOP_VIEW_SIDE)
      : MODEL_PICTURE_SIDE;
  const { pictureOf } = await import('../viewers/thumbnail/thumbnail');
  const image = await pictureOf(asset, side, context, context.diagnostics);
  if (!image) throw new AssetError('There is nothing to draw, so there is no picture to export.');
  return textureOfImage(image);
}

export async function fitted(
  asset: Asset,
  format: ExportFormat,
  request: ExportRequest,
  context: WriteContext,
): Promise<Asset> {
  if (asset.kind === 'texture') return fitTexture(asset, format, request, context);
  if (asset.kind !== 'mesh') return drawn(asset, context);
  const model = await inPose(asset, request);
  if (isPictureFormat(format)) return drawn(model, context);
  if (!model.parts.some(({ count }) => count > 0))
    throw new AssetError('The model has no triangles, lines or points, so there is nothing to export.');
  const additive = model.materials.filter(({ alphaMode }) => alphaMode === 'additive').map(({ name }) => name);
  const message = `${shortName(format)} has no additive blending. Set it in your program for ${firstFew(additive, LISTED_MATERIALS)}.`;
  if (additive.length > 0) context.diagnostics.push({ severity: 'warning', message });
  return model;
}
