import type { AssetKind } from '../../asset/description';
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
  'helio.hex': 'hex',
} as const satisfies Record<string, ViewerName>;

export type ViewType = keyof typeof VIEW_TYPES;

/** The editor that draws each kind. */
export const VIEW_TYPE_OF_KIND: Partial<Record<AssetKind, ViewType>> = {
  texture: 'helio.texture',
  mesh: 'helio.model',
  terrain: 'helio.terrain',
  map: 'helio.terrain',
  archive: 'helio.archive',
};
