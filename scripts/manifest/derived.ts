// The parts of package.json that follow from the table of formats.
import type { Format } from '../../src/asset/format';
import { FORMATS } from '../../src/catalog/formats';
import { type ViewType, viewTypeOf } from '../../src/extension/editors/viewTypes';
import { xdbFormat } from '../../src/homm5/xdb/format';
import { LANGUAGES } from './languages';
import { MENUS } from './menus';

const GUID = '????????-????-????-????-????????????';

/** `option` leaves a click to another editor. */
const EDITORS: Record<ViewType | 'helio.mapEditor', [displayName: string, priority: 'default' | 'option']> = {
  'helio.texture': ['Helio Texture Viewer', 'default'],
  'helio.image': ['Helio Texture Viewer', 'option'],
  'helio.model': ['Helio Model Viewer', 'default'],
  'helio.terrain': ['Helio Terrain Viewer', 'default'],
  'helio.mapEditor': ['Helio Map Editor', 'option'],
  'helio.archive': ['Helio Archive Viewer', 'default'],
  'helio.zip': ['Helio Archive Viewer', 'option'],
  'helio.document': ['Helio Preview', 'option'],
  'helio.gallery': ['Helio Gallery', 'option'],
  'helio.hex': ['Helio Hex Dump', 'option'],
};

const patternsOf = ({ extensions = [], endings = [], folders = [] }: Format) => [
  ...[...extensions, ...endings].map((ending) => `*${ending}`),
  ...folders.map((folder) => `**/${folder}/${GUID}`),
];

function selectorOf(viewType: string): { filenamePattern: string }[] {
  if (viewType === 'helio.gallery') return [...selectorOf('helio.archive'), ...selectorOf('helio.zip')];
  if (viewType === 'helio.mapEditor') return patternsOf(xdbFormat).map((filenamePattern) => ({ filenamePattern }));
  const own = (format: Format) => patternsOf(format).filter((pattern) => viewTypeOf(format, pattern) === viewType);
  return (viewType === 'helio.hex' ? ['*'] : FORMATS.flatMap(own)).map((filenamePattern) => ({ filenamePattern }));
}

export const DERIVED = {
  customEditors: Object.entries(EDITORS).map(([viewType, [displayName, priority]]) => ({
    viewType,
    displayName,
    selector: selectorOf(viewType),
    priority,
  })),
  menus: MENUS,
  languages: LANGUAGES,
};
