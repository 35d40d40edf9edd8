// The tiles and objects that a map can be given.
import { dirname } from 'pathe';
import type { LayerName } from '../brushes/draft';
import { documentKey, STOCK_TILES } from '../ground/rules';
import { documentName } from '../xdb/documentName';
import { Documents } from '../xdb/documents';
import { rootElementName } from '../xdb/documentTypes';
import { parseHref } from '../xdb/href';
import { scanDocuments } from '../xdb/scan';
import { readTile } from '../xdb/tiles';
import { child, childFlag, childItems, type XmlElement } from '../xdb/xml';
import { gamePathOf, type GameFile } from '../resolver/resolver';
import type { Palette, PaletteObject } from './messages';
import type { MapSession } from './session';

/** The game keeps all its tiles, links and shared documents here. */
const GAME_FOLDER = 'MapObjects/';
const LINK = 'AdvMapObjectLink';

/** A caravan's document has no object that could stand on a map. */
const isPlaceable = (type = ''): boolean => /^AdvMap(?!Caravan)\w+Shared$/.test(type);

interface Found {
  href: string;
  type: string;
  isOwn: boolean;
}

async function findDocuments({ resolver, input }: Documents): Promise<Found[]> {
  const found = new Map<string, Found>();
  const gameMounts = await resolver.gameMounts();
  for (const mount of await resolver.allMounts()) {
    const isOwn = !gameMounts.includes(mount);
    const prefix = mount.archive && !isOwn ? GAME_FOLDER : '';
    const root = prefix ? `${mount.root}/${prefix.slice(0, -1)}` : mount.root;
    await scanDocuments(
      input.files,
      { ...mount, root },
      {
        needsReading: ({ gamePath }) =>
          Promise.resolve(isOwn || gamePath.toLowerCase().startsWith(GAME_FOLDER.toLowerCase())),
        wants: (type) => type === 'AdvMapTile' || type === LINK || isPlaceable(type),
        visit({ path }, text) {
          const type = rootElementName(text) ?? '';
          const href = `${mount.isLoose ? '' : '/'}${path.slice(mount.root.length + 1)}#xpointer(/${type})`;
          if (!found.has(documentKey(href))) found.set(documentKey(href), { href, type, isOwn });
        },
      },
    );
  }
  return [...found.values()];
}

function foldersOf(href: string): string[] {
  const folders = dirname(href.split('#')[0]).split('/');
  return folders.filter((name) => !/^(\.?|mapobjects|_\(\w+\))$/i.test(name));
}

/** The reference as any document can use it. */
function fromRoot(reference: XmlElement | undefined, file: GameFile): string[] {
  const href = parseHref(reference?.href);
  const path = href?.kind === 'file' ? gamePathOf(href.name, file.gamePath) : undefined;
  return path === undefined ? [] : [`/${path}${/#.*/.exec(reference?.href ?? '')?.[0] ?? ''}`];
}

async function linkTargets(documents: Documents, href: string): Promise<string[]> {
  const file = await documents.resolver.find(href.split('#')[0]);
  const link = file && (await documents.load(file));
  if (!link || childFlag(link.element, 'HideInEditor')) return [];
  const group = await documents.follow(link, child(link.element, 'RndGroup'), 'AdvMapSharedGroup');
  if (!group) return fromRoot(child(link.element, 'Link'), link.file);
  return childItems(group.element, 'links').flatMap((item) => fromRoot(item, group.file));
}

export async function readPalette({
  document,
  documents: { input, resolver },
  reader,
  objects: placed,
}: MapSession): Promise<Palette> {
  // What a palette misses is no fault of the map.
  const documents = new Documents(input, resolver);
  const found = await findDocuments(documents);
  const hrefsOf = (type: string): string[] => found.filter((one) => one.type === type).map(({ href }) => href);

  const tiles = new Map<string, LayerName>();
  const own = Object.values(document.floors).flatMap(({ layers }) => layers.map(({ path }) => path));
  for (const path of [...own, ...hrefsOf('AdvMapTile'), ...Object.values(STOCK_TILES)])
    if (!tiles.has(documentKey(path))) tiles.set(documentKey(path), { path, tile: await readTile(documents, path) });

  const entry = (href: string, hrefs = [href]): PaletteObject => ({
    name: documentName(href),
    folders: foldersOf(href),
    hrefs,
  });
  const objects: PaletteObject[] = [];
  for (const href of hrefsOf(LINK)) {
    const targets = await linkTargets(documents, href);
    if (targets.length > 0) objects.push(entry(href, targets));
  }
  // The game's links leave out what its makers did not want on maps.
  const hasGameLinks = found.some(({ type, isOwn }) => type === LINK && !isOwn);
  const offered = new Set(objects.flatMap(({ hrefs }) => hrefs.map(documentKey)));
  const offer = (href: string): void => {
    if (!offered.has(documentKey(href))) objects.push(entry(href));
    offered.add(documentKey(href));
  };
  for (const { href, type, isOwn } of found) if (isPlaceable(type) && (isOwn || !hasGameLinks)) offer(href);
  for (const index of new Set(placed.map((object) => object?.shared ?? -1))) {
    if (parseHref(reader.shared[index]?.href)?.kind === 'file') offer(reader.shared[index].href);
  }
  return { tiles: [...tiles.values()], objects };
}
