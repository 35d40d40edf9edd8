import { basename } from 'pathe';
import type { Fact } from '../../asset/description';
import { type Diagnostic, toDiagnostic } from '../../asset/diagnostics';
import { documentName } from './documentName';
import type { GameMap, MapObject, SharedObject } from '../terrain/map';
import { type Floor, FLOORS } from '../terrain/terrain';
import { withSource } from '../../io/fileSystem';
import { checkpoint } from '../../io/task';
import { readContainerFile } from '../container/read';
import { parseTerrain } from '../terrain/parse';
import type { Documents, XdbNode } from './documents';
import { parseHref } from './href';
import { fillTiles } from './tiles';
import { child, childFlag, childItems, childNumber, childText, vectorOf, type XmlElement } from './xml';

const TERRAIN_ELEMENTS: Record<Floor, string> = {
  surface: 'GroundTerrainFileName',
  underground: 'UndergroundTerrainFileName',
};
/** MapObject has fields of its own for these. */
const PLACEMENT = new Set(['Pos', 'Rot', 'Floor', 'Name', 'ScalePercent']);
const MAX_PROPERTIES = 80;
const OBJECTS_PER_CHECKPOINT = 4000;

async function readFloor(documents: Documents, map: XdbNode, floor: Floor): Promise<GameMap['floors'][Floor]> {
  const { input, resolver } = documents;
  const reference = child(map.element, TERRAIN_ELEMENTS[floor]);
  const href = parseHref(reference?.href);
  if (href?.kind !== 'file') return undefined;
  // A map that was moved keeps its terrain beside it, wherever the descriptor says that it is.
  const file = (await resolver.find(href.name, map.file)) ?? (await resolver.find(basename(href.name), map.file));
  if (!file) {
    if (floor === 'surface' || childFlag(map.element, 'HasUnderground'))
      documents.warn(`The terrain ${href.name} was not found.`, { file: map.file.path, line: reference?.line });
    return undefined;
  }
  const found: Diagnostic[] = [];
  try {
    const terrain = parseTerrain(await withSource(input.files, file.path, readContainerFile), file.path, found);
    await fillTiles(documents, terrain);
    return { path: file.path, terrain: { ...terrain, floor } };
  } catch (error) {
    found.push(toDiagnostic(error));
    return undefined;
  } finally {
    input.diagnostics.push(...found.map((diagnostic) => ({ ...diagnostic, file: file.path })));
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

async function readShared(documents: Documents, object: XdbNode, href: string): Promise<SharedObject> {
  const shared = await documents.follow(object, child(object.element, 'Shared'), '');
  const reference = child(shared?.element, 'Model');
  let modelPath: string | undefined;
  if (shared && parseHref(reference?.href)?.kind === 'file')
    modelPath = (await documents.fileOf(shared, 'Model', 'Model document'))?.path;
  else if (shared && reference?.children.length && shared.element === shared.root) modelPath = shared.file.path;
  const tiles = (name: string): [number, number][] =>
    childItems(shared?.element, name).map((item) => [childNumber(item, 'x'), childNumber(item, 'y')]);
  return {
    href,
    documentPath: shared?.file.path ?? null,
    modelPath: modelPath ?? null,
    blockedTiles: tiles('blockedTiles'),
    activeTiles: tiles('activeTiles'),
  };
}

async function readObjects(documents: Documents, map: XdbNode): Promise<Pick<GameMap, 'objects' | 'shared'>> {
  const objects: MapObject[] = [];
  const shared: SharedObject[] = [];
  const sharedIndices = new Map<string, number>();
  const items = childItems(map.element, 'objects');
  for (const [index, item] of items.entries()) {
    if ((index + 1) % OBJECTS_PER_CHECKPOINT === 0) await checkpoint(documents.input.task, index / items.length);
    const object = await documents.follow(map, item, '');
    if (!object || !child(object.element, 'Pos')) continue;
    const { element, file } = object;
    const href = child(element, 'Shared')?.href?.trim() ?? '';
    const key = href.startsWith('/') ? href.toLowerCase() : `${file.path} ${href.startsWith('#') ? index : href}`;
    if (href !== '' && !sharedIndices.has(key))
      sharedIndices.set(key, shared.push(await readShared(documents, object, href)) - 1);
    objects.push({
      type: element.name,
      name: childText(element, 'Name') || documentName(href) || element.name.replace(/^AdvMap/, ''),
      position: vectorOf(child(element, 'Pos')),
      rotation: childNumber(element, 'Rot'),
      scale: childNumber(element, 'ScalePercent', 100) / 100,
      floor: childNumber(element, 'Floor') === 1 ? 'underground' : 'surface',
      shared: sharedIndices.get(key) ?? -1,
      line: item.line,
      properties: addProperties(element, '', []),
    });
  }
  return { objects, shared };
}

/** The map that an `AdvMapDesc` describes. A floor whose terrain is missing or damaged is left out. */
export async function readMap(documents: Documents, map: XdbNode): Promise<GameMap> {
  const floors: GameMap['floors'] = {};
  for (const floor of FLOORS) {
    const found = await readFloor(documents, map, floor);
    if (found) floors[floor] = found;
  }
  // Where the two disagree on the size, the terrain is right.
  const terrain = (floors.surface ?? floors.underground)?.terrain;
  const contents = await readObjects(documents, map);
  documents.reportProblems();
  return {
    kind: 'map',
    descriptorPath: map.file.path,
    tilesX: terrain?.tilesX ?? childNumber(map.element, 'TileX'),
    tilesY: terrain?.tilesY ?? childNumber(map.element, 'TileY'),
    floors,
    ...contents,
  };
}
