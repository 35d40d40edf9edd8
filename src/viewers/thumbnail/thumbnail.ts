import type { Asset } from '../../asset/asset';
import type { Diagnostic } from '../../asset/diagnostics';
import type { OpenContext } from '../../asset/format';
import type { RgbaImage } from '../../asset/texture';
import { FORMATS } from '../../catalog/formats';
import { openAsset } from '../../catalog/open';
import { encodePng } from '../../formats/png/writer';

/** A picture that fits a square of `side` pixels, or nothing for an asset without one. */
export async function pictureOf(
  asset: Asset,
  side: number,
  context: OpenContext,
  warnings: Diagnostic[] = [],
): Promise<RgbaImage | undefined> {
  switch (asset.kind) {
    case 'texture':
      return (await import('../texture/exposed')).thumbnailImage(asset, side);
    case 'mesh':
      return (await import('./modelPicture')).modelPicture(asset, side, context, warnings);
    case 'terrain':
    case 'map':
      return FORMATS.find(({ kind }) => kind === 'terrain')
        ?.reader()
        .picture?.(asset, side, (path) => openAsset(path, context), warnings);
    default:
      return undefined;
  }
}

export async function thumbnailPng(asset: Asset, side: number, context: OpenContext): Promise<Uint8Array | undefined> {
  const picture = await pictureOf(asset, side, context);
  return picture && encodePng(picture);
}
