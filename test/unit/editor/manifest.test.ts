import { readFileSync } from 'node:fs';
import { basename, extname, join } from 'pathe';
import picomatch from 'picomatch';
import { expect, test } from 'vitest';
import { listingOf } from '../../../scripts/listing';
import { DERIVED } from '../../../scripts/manifest/derived';
import { MANIFEST, ROOT } from '../../../scripts/project';
import { FORMATS } from '../../../src/catalog/formats';
import { viewTypeFor } from '../../../src/extension/editors/viewTypes';
import { GUID } from '../../support/homm5';

const { commands, customEditors, menus, languages } = MANIFEST.contributes;

const FILES = FORMATS.flatMap(({ kind, extensions = [], endings = [], folders = [] }) =>
  [...[...extensions, ...endings].map((end) => `b${end}`), ...folders.map((folder) => `${folder}/${GUID}`)].map(
    (name) => [`/a/${name}`, kind],
  ),
);

/** Goes by the tests of the name alone, of which any one suffices in these menus. */
function isInExplorerMenu(command: string, path: string): boolean {
  const { when } = menus['explorer/context'].find((item) => item.command === `helio.${command}`);
  const keys = { resourcePath: path, resourceFilename: basename(path), resourceExtname: extname(path) };
  return [...when.matchAll(/(\w+) =~ \/(\S+)\/i/g)].some(([, key, pattern]) =>
    new RegExp(pattern, 'i').test(keys[key]),
  );
}

test('the selectors and menus are those that `npm run manifest` derives from the table of formats', () => {
  expect({ customEditors, menus, languages }).toEqual(DERIVED);
});

test('every command in a menu is declared', () => {
  const offered = Object.values(menus).flatMap((items) => items.map(({ command }) => command));
  expect(commands.map(({ command }) => command)).toEqual(expect.arrayContaining(offered));
});

test.each(FILES)('%s has an editor, and the commands of a %s', (path, kind) => {
  const { selector } = customEditors.find(({ viewType }) => viewType === viewTypeFor(path));
  const patterns = selector.map(({ filenamePattern }) => filenamePattern);
  expect(picomatch.isMatch(path, patterns) || picomatch.isMatch(basename(path), patterns)).toBe(true);
  const own = { texture: ['cook', 'export', 'compare'], mesh: ['cook', 'export'], terrain: ['export'] }[kind] ?? [];
  const offered = ['inspect', 'showHexDump', 'cook', 'export', 'compare'].filter((name) =>
    isInExplorerMenu(name, path),
  );
  expect(offered).toEqual(['inspect', 'showHexDump', ...own]);
});

test.each([
  ['/.a/B.TGA', 'helio.texture'],
  ['/c:/a (1)/b.jpeg', 'helio.image'],
  ['/a.h5m/Maps/UndergroundTerrain.bin', 'helio.terrain'],
  ['/a/b.(Model).xdb', 'helio.document'],
  ['/a/b.zip', 'helio.zip'],
  ['/a/b', 'helio.model'],
])('%s opens in %s', (path, viewType) => expect(viewTypeFor(path)).toBe(viewType));

test('the extension’s page has nothing that needs a checkout', () => {
  const listing = listingOf(readFileSync(join(ROOT, 'README.md'), 'utf8'));
  expect(listing).toContain('Helio: Cook Asset');
  expect(listing).not.toMatch(/\]\(|npm start/);
});
