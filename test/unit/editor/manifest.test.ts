import { readFileSync } from 'node:fs';
import { basename, extname, join } from 'pathe';
import { expect, test } from 'vitest';
import { listingOf } from '../../../scripts/listing';
import { MANIFEST, ROOT } from '../../../scripts/project';
import { claimsName } from '../../../src/asset/format';
import { FORMATS } from '../../../src/catalog/formats';
import { extensionsOf, viewTypeFor } from '../../../src/extension/editors/selectors';
import { GUID } from '../../support/homm5';

const services = { extension: { extension: { packageJSON: MANIFEST } } };
const PATHS = [
  ...['texture', 'model', 'archive'].flatMap((viewer) => extensionsOf(services, viewer)).map((end) => `/a/b.${end}`),
  ...['Geometries', 'AIGeometries', 'Skeletons', 'animations'].map((folder) => `/a/bin/${folder}/${GUID}`),
  '/a/UndergroundTerrain.bin',
];

/** For the few forms of `when` that the two menus use. */
function isInExplorerMenu(command: string, path: string): boolean {
  const { when } = MANIFEST.contributes.menus['explorer/context'].find((item) => item.command === command);
  const keys = { resourcePath: path, resourceFilename: basename(path), resourceExtname: extname(path) };
  return [...when.matchAll(/(\w+) =~ \/(\S+)\/i/g)].some(([, key, pattern]) =>
    new RegExp(pattern, 'i').test(keys[key]),
  );
}

test('every format has an editor, and is offered to the inspector and the hex view', () => {
  expect(FORMATS.filter((format) => !PATHS.some((path) => claimsName(format, path)))).toEqual([]);
  for (const command of ['helio.inspect', 'helio.showHexDump'])
    expect(PATHS.filter((path) => !isInExplorerMenu(command, path))).toEqual([]);
});

test.each([
  ['/.a/B.TGA', 'helio.texture'],
  ['/c:/a (1)/b.jpeg', 'helio.image'],
  ['/a.h5m/Maps/UndergroundTerrain.bin', 'helio.terrain'],
  ['/a/b.(Model).xdb', 'helio.document'],
  ['/a/b.zip', 'helio.zip'],
  ['/a/b', 'helio.model'],
])('%s opens in %s', (path, viewType) => expect(viewTypeFor(services, path)).toBe(viewType));

test('the extension’s page has nothing that needs a checkout', () => {
  const listing = listingOf(readFileSync(join(ROOT, 'README.md'), 'utf8'));
  expect(listing).toContain('Helio: Cook Asset');
  expect(listing).not.toMatch(/\]\(|npm start/);
});
