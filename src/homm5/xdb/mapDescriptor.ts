import { basename } from 'pathe';
import type { Fact } from '../../asset/description';
import { AssetError, type Diagnostic, toDiagnostic } from '../../asset/diagnostics';
import { documentName } from './documentName';
import type { GameMap, MapObject, SharedObject } from '../terrain/map';
import { type Floor, FLOORS } from '../terrain/terrain';
import { withSource } from '../../io/fileSystem';
import { checkpoint } from '../../io/task';
import { readContainerFile } from '../container/read';
import { parseTerrain } from '../terrain/parse';
import type { Documents, XdbNode } from './documents';
import { readLights } from '../terrain/ambientLight';
import { parseHref } from './href';
import { fillTiles } from './tiles';
import { child, childFlag, childItems, childNumber, childText, type XmlElement } from './xml';

export const TERRAIN_ELEMENTS: Record<Floor, string> = {
  surface: 'GroundTerrainFileName',
  underground: 'UndergroundTerrainFileName',
};
/** MapObject has fields of its own for these. */
const PLACEMENT = new Set(['Pos', 'Rot', 'Floor', 'Name', 'ScalePercent']);
const MAX_PROPERTIES = 80;
const OBJECTS_PER_CHECKPOINT = 4000;

export async function findTerrain(documents: Documents, map: XdbNode, floor: Floor): Promise<string | undefined> {
  const { resolver } = documents;
  const reference = child(map.element, TERRAIN_ELEMENTS[floor]);
  const href = parseHref(reference?.href);
  if (href?.kind !== 'file') return undefined;
  // A map that was moved keeps its terrain beside it, wherever the descriptor says that it is.
  const file = (await resolver.find(href.name, map.file)) ?? (await resolver.find(basename(href.name), map.file));
  if (!file && (floor === 'surface' || childFlag(map.element, 'HasUnderground')))
    documents.warn(`The terrain ${href.name} was not found.`, { file: map.file.path, line: reference?.line });
  return file?.path;
}

async function readFloor(documents: Documents, map: XdbNode, floor: Floor): Promise<GameMap['floors'][Floor]> {
  const { input } = documents;
  const path = await findTerrain(documents, map, floor);
  if (path === undefined) return undefined;
  const found: Diagnostic[] = [];
  try {
    const terrain = parseTerrain(await withSource(input.files, path, readContainerFile), path, found);
    await fillTiles(documents, terrain);
    return { path, terrain: { ...terrain, floor } };
  } catch (error) {
    found.push(toDiagnostic(error));
    return undefined;
  } finally {
    input.diagnostics.push(...found.map((diagnostic) => ({ ...diagnostic, file: path })));
  }
}

/** Nested values are listed only where they differ from nothing, as most of a monster's hundred do not. */
function addProperties(element: XmlElement, prefix: string, facts: Fact[]): Fact[] {
  let itemCount = 0;
  for (const field of element.children) {
    if (facts.length >= MAX_PROPERTIES) break;
    if (prefix === '' && PLACEMENT.has(field.name)) continue;
    const label = prefix + (field.name === 'Item' ? ++itemCount : field.name);
    const value = field.text || field.href?.split('#')[0];
    if (field.children.length > 0) addProperties(field, `${label}/`, facts);
    else if (value && (prefix === '' || (value !== '0' && value !== 'false'))) facts.push({ label, value });
  }
  return facts;
}

async function readShared(documents: Documents, from: XdbNode, link: XmlElement, href: string): Promise<SharedObject> {
  const shared = await documents.follow(from, link, '');
  const reference = child(shared?.element, 'Model');
  let modelPath: string | undefined;
  if (shared && parseHref(reference?.href)?.kind === 'file')
    modelPath = (await documents.fileOf(shared, 'Model', 'Model document'))?.path;
  else if (shared && reference?.children.length && shared.element === shared.root) modelPath = shared.file.path;
  const hasClips = shared && shared.element === shared.root && parseHref(child(shared.element, 'AnimSet')?.href);
  const tiles = (name: string): [number, number][] =>
    childItems(shared?.element, name).map((item) => [childNumber(item, 'x'), childNumber(item, 'y')]);
  return {
    href,
    type: shared?.element.name,
    documentPath: shared?.file.path ?? null,
    modelPath: modelPath ?? null,
    drawnPath: (modelPath && hasClips ? shared.file.path : modelPath) ?? null,
    blockedTiles: tiles('blockedTiles'),
    activeTiles: tiles('activeTiles'),
  };
}

/** Reads a map's objects, and once for all of them each shared document that they name. */
export class ObjectReader {
  readonly shared: SharedObject[] = [];
  private readonly sharedIndices = new Map<string | XmlElement, Promise<number>>();

  constructor(
    private readonly documents: Documents,
    private readonly map: XdbNode,
  ) {}

  /** By child of `objects`. */
  async readAll(): Promise<(MapObject | undefined)[]> {
    const items = child(this.map.element, 'objects')?.children ?? [];
    const objects = [];
    for (const [index, item] of items.entries()) {
      if ((index + 1) % OBJECTS_PER_CHECKPOINT === 0) await checkpoint(this.documents.input.task, index / items.length);
      objects.push(await this.read(item));
    }
    return objects;
  }

  /** Undefined for an item that places nothing. */
  async read(item: XmlElement): Promise<MapObject | undefined> {
    const object = item.name === 'Item' ? await this.documents.follow(this.map, item, '') : undefined;
    const position = child(object?.element, 'Pos');
    if (!object || !position) return undefined;
    const { element, file } = object;
    const number = (parent: XmlElement, name: string, fallback = 0): number => {
      const { text, line } = child(parent, name) ?? {};
      if (!text || Number.isFinite(Number(text))) return childNumber(parent, name, fallback);
      const guess = parseFloat(text.replace(',', '.'));
      const drawn = Number.isFinite(guess) ? guess : fallback;
      const message = `<${name}> is “${text.slice(0, 40)}”, which is no number, and is drawn as ${drawn}. Write decimals with a point.`;
      this.documents.warn(message, { file: file.path, line });
      return drawn;
    };
    const link = child(element, 'Shared');
    return {
      type: element.name,
      name: childText(element, 'Name') || documentName(link?.href?.trim() ?? '') || element.name.replace(/^AdvMap/, ''),
      position: [number(position, 'x'), number(position, 'y'), number(position, 'z')],
      rotation: number(element, 'Rot'),
      scale: number(element, 'ScalePercent', 100) / 100,
      floor: number(element, 'Floor') === 1 ? 'underground' : 'surface',
      shared: link ? await this.sharedIndex(link, object) : -1,
      line: item.line,
      properties: addProperties(element, '', []),
    };
  }

  /** Where in `shared` the document is that `link` names, or -1 for none. */
  async sharedIndex(link: XmlElement, from = this.map): Promise<number> {
    const href = link.href?.trim() ?? '';
    if (href === '') return -1;
    const key = href.startsWith('#') ? link : href.startsWith('/') ? href.toLowerCase() : `${from.file.path} ${href}`;
    const index =
      this.sharedIndices.get(key) ??
      readShared(this.documents, from, link, href).then((shared) => this.shared.push(shared) - 1);
    this.sharedIndices.set(key, index);
    return index;
  }
}

/** The map that an `AdvMapDesc` describes. A floor whose terrain is missing or damaged is left out. */
export async function readMap(documents: Documents, map: XdbNode): Promise<GameMap> {
  // Half of a map would look like a map that has lost its objects.
  if (map.root.to === 0) {
    const fault = documents.input.diagnostics.find(({ severity }) => severity === 'error');
    const message = 'The descriptor ends early: it is still being written, or was cut off.';
    throw new AssetError(message, { file: map.file.path, line: fault?.line, unfinished: true });
  }
  const floors: GameMap['floors'] = {};
  for (const floor of FLOORS) {
    const found = await readFloor(documents, map, floor);
    if (found) floors[floor] = found;
  }
  // Where the two disagree on the size, the terrain is right.
  const terrain = (floors.surface ?? floors.underground)?.terrain;
  const reader = new ObjectReader(documents, map);
  const objects = (await reader.readAll()).filter((object) => object !== undefined);
  documents.reportProblems();
  return {
    kind: 'map',
    descriptorPath: map.file.path,
    tilesX: terrain?.tilesX ?? childNumber(map.element, 'TileX'),
    tilesY: terrain?.tilesY ?? childNumber(map.element, 'TileY'),
    floors,
    lights: await readLights(documents, map),
    objects,
    shared: reader.shared,
  };
}
