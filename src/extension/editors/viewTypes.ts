import type { AssetKind } from '../../asset/description';
import { claimsName, type Format } from '../../asset/format';
import { formatNamed } from '../../catalog/identify';
import type { ViewerName } from '../../viewers/messages';

/** The custom editors of package.json, and the page that each starts with. */
export const VIEW_TYPES = {
  'helio.texture': 'texture',
  'helio.image': 'texture',
  'helio.model': 'model',
  'helio.terrain': 'terrain',
  'helio.archive': 'archive',
  'helio.zip': 'archive',
  'helio.document': 'model',
  'helio.gallery': 'gallery',
  'helio.hex': 'hex',
} as const satisfies Record<string, ViewerName>;

export type ViewType = keyof typeof VIEW_TYPES;

/** The editor that draws each kind. */
export const VIEW_TYPE_OF_KIND: Partial<Record<AssetKind, ViewType>> = {
  texture: 'helio.texture',
  mesh: 'helio.model',
  skeleton: 'helio.model',
  animation: 'helio.model',
  terrain: 'helio.terrain',
  map: 'helio.terrain',
  archive: 'helio.archive',
};

/** The same pages, as editors that VS Code offers but does not open on a click. */
const PREVIEW_TYPE_OF_KIND: Partial<Record<AssetKind, ViewType>> = { texture: 'helio.image', archive: 'helio.zip' };

/** For any other kind the model viewer will do, since a page gives way to the one that its file's bytes ask for. */
export function viewTypeOf(format: Format | undefined, path: string): ViewType {
  if (format && claimsName({ extensions: format.previewedExtensions }, path))
    return PREVIEW_TYPE_OF_KIND[format.kind] ?? 'helio.document';
  return (format && VIEW_TYPE_OF_KIND[format.kind]) ?? 'helio.model';
}

export const viewTypeFor = (path: string): ViewType => viewTypeOf(formatNamed(path), path);
