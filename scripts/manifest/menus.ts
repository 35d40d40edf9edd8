// Where each command is offered. The order within a list is the order in the menu.
import { FORMATS } from '../../src/catalog/formats';
import { EXPORTED_KINDS } from '../../src/export/targets';
import { xdbFormat } from '../../src/homm5/xdb/format';
import {
  all,
  any,
  formatsOf,
  IN_ARCHIVE,
  IN_VIEWER,
  inFolder,
  IS_FILE,
  IS_FOLDER,
  named,
  ON_DISK,
  showing,
  withExtension,
} from './when';

type Item = [command: string, when: string];

const item = ([command, when]: Item) => ({ command: `helio.${command}`, when });
const group = (name: string, ...items: Item[]) =>
  items.map((entry, index) => ({ ...item(entry), group: `${name}@${index + 1}` }));

const cookedOnly = FORMATS.filter(({ output }) => output?.isCookedOnly);
const ASSET = named(...FORMATS);
const TEXTURE = named(...formatsOf('texture'));
const TERRAIN = named(...formatsOf('terrain'));
const ARCHIVE = named(...formatsOf('archive'));
const EXPORTABLE = named(...formatsOf(...EXPORTED_KINDS));
const COOKABLE = any(named(...formatsOf('texture', 'mesh')), 'resourceExtname in helio.importerExtensions');
const SOURCE = named(...formatsOf('texture', 'mesh').filter((format) => !cookedOnly.includes(format)));
const COOKED = named(...cookedOnly);
const COOKED_TEXTURE = any(
  named(...cookedOnly.filter(({ kind }) => kind === 'texture')),
  'resourcePath in helio.cookedTextures',
);
const DOCUMENT = 'helio.previewableDocument';
const REPLACEABLE = named(xdbFormat, { extensions: ['.dds'] });
const SHOWS_MAP = showing('terrain', 'map');
const PLANES_LIST = 'resourceFilename =~ /^terrain\\.json$/i';

const ASSETS_VIEW = 'view == helio.assets && workspaceFolderCount != 0';
const assetRow = (word: string) => `view == helio.assets && viewItem =~ /\\b${word}\\b/`;
const RECORD_ROW = 'view == helio.inspect && viewItem == record';

const NOT_IN_PALETTE = [
  'assets.refresh',
  'assets.sort',
  'assets.showWorstBlock',
  'assets.setRole',
  'assets.deleteOrphan',
  'records.copyValue',
  'records.copyPath',
  'records.copyHex',
  'records.savePayload',
];

const PALETTE: Item[] = [
  ['inspect', 'resourceSet'],
  ['showHexDump', 'resourceSet'],
  ['openAsText', IN_VIEWER],
  ['preview', any(withExtension('textExtensions'), withExtension('previewedExtensions'), TEXTURE)],
  ['export', any(showing(...EXPORTED_KINDS), EXPORTABLE, DOCUMENT)],
  ['compare', any(showing('texture'), TEXTURE)],
  ['compareWithSource', COOKED_TEXTURE],
  ['reimport', any(COOKABLE, named({ extensions: ['.meta'] }))],
  ['reimportStale', 'workspaceFolderCount > 0'],
  ['editMap', any(SHOWS_MAP, TERRAIN, DOCUMENT)],
  ['exportTerrainPlanes', any(SHOWS_MAP, TERRAIN)],
  ['showCopies', any(IN_ARCHIVE, named(xdbFormat, { extensions: ['.bin', '.lua', '.txt'] }), TEXTURE, inFolder('bin'))],
  ['extract', showing('archive')],
  ['replaceWith', REPLACEABLE],
  ...NOT_IN_PALETTE.map((command): Item => [command, 'false']),
];

export const MENUS = {
  commandPalette: PALETTE.map(item),
  'explorer/context': group(
    'helio',
    ['preview', all(IS_FILE, withExtension('previewedExtensions'))],
    ['showGallery', any(IS_FOLDER, ARCHIVE)],
    ['cook', all(ON_DISK, any(IS_FOLDER, COOKABLE))],
    ['reimport', all(ON_DISK, COOKABLE)],
    ['inspect', all(IS_FILE, ASSET)],
    ['showHexDump', all(IS_FILE, any(ASSET, named({ extensions: ['.bin'] })))],
    ['compare', TEXTURE],
    ['export', EXPORTABLE],
    ['editMap', any(TERRAIN, 'resourceFilename =~ /^map(-tag)?\\.xdb$|AdvMapDesc/i')],
    ['newMap', all(ON_DISK, IS_FOLDER, 'resourceFilename =~ /^(maps|singlemissions|multiplayer)$/i')],
    ['exportTerrainPlanes', TERRAIN],
    ['reimportTerrain', any(PLANES_LIST, TERRAIN, all(IS_FOLDER, named({ extensions: ['.planes'] })))],
    ['packMap', all(ON_DISK, any(TERRAIN, all(IS_FOLDER, inFolder('maps'))))],
    ['extract', all(IS_FILE, ARCHIVE)],
    ['replaceWith', all(IS_FILE, REPLACEABLE)],
    ['importModel', all(IS_FILE, 'helio.hasMod', named(...formatsOf('mesh')))],
    ['checkMod', any(all(IS_FOLDER, 'helio.hasMod'), ARCHIVE)],
    ['packMod', all(ON_DISK, IS_FOLDER, 'helio.hasMod')],
  ),
  'editor/title': [
    ...group(
      'navigation',
      ['preview', all('!activeCustomEditorId', any(withExtension('textExtensions'), DOCUMENT))],
      ['cook', all(ON_DISK, any(all(IN_VIEWER, SOURCE), withExtension('textExtensions')))],
      ['reimport', all(ON_DISK, COOKED)],
      ['compareWithSource', all(ON_DISK, COOKED_TEXTURE)],
      ['reimportTerrain', PLANES_LIST],
      ['showGallery', all(IN_VIEWER, showing('archive'))],
      ['extract', all(IN_VIEWER, showing('archive'))],
      ['inspect', IN_VIEWER],
      ['showHexDump', all(IN_VIEWER, 'activeCustomEditorId != helio.hex')],
    ),
    ...group(
      'helio',
      ['openAsText', IN_VIEWER],
      ['export', any(all(IN_VIEWER, showing(...EXPORTED_KINDS)), all('!activeCustomEditorId', DOCUMENT))],
      ['compare', all(IN_VIEWER, showing('texture'))],
      ['reimport', all(ON_DISK, IN_VIEWER, SOURCE)],
      ['exportTerrainPlanes', all(IN_VIEWER, SHOWS_MAP)],
      ['reimportTerrain', all(IN_VIEWER, SHOWS_MAP)],
      ['packMap', all(ON_DISK, IN_VIEWER, SHOWS_MAP)],
      ['showCopies', any(named(xdbFormat), IN_ARCHIVE)],
      ['replaceWith', REPLACEABLE],
    ),
  ],
  'view/title': group(
    'navigation',
    ['reimportStale', ASSETS_VIEW],
    ['showGallery', ASSETS_VIEW],
    ['assets.sort', ASSETS_VIEW],
    ['assets.refresh', ASSETS_VIEW],
  ),
  'view/item/context': [
    ...group(
      'inline',
      ['cook', assetRow('cookable')],
      ['assets.showWorstBlock', assetRow('compressed')],
      ['assets.setRole', assetRow('texture')],
      ['assets.deleteOrphan', assetRow('orphan')],
      ['showHexDump', RECORD_ROW],
    ),
    ...group(
      '1_cook',
      ['cook', assetRow('cookable')],
      ['reimport', assetRow('cooked')],
      ['assets.setRole', assetRow('texture')],
    ),
    ...group(
      '2_show',
      ['assets.showWorstBlock', assetRow('compressed')],
      ['inspect', assetRow('asset')],
      ['showHexDump', RECORD_ROW],
    ),
    ...group(
      '3_copy',
      ['records.copyValue', 'view == helio.inspect && viewItem =~ /^(record|fact)$/'],
      ['records.copyPath', RECORD_ROW],
      ['records.copyHex', RECORD_ROW],
      ['records.savePayload', RECORD_ROW],
    ),
    ...group('4_delete', ['assets.deleteOrphan', assetRow('orphan')]),
  ],
};
