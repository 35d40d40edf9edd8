// The texts that moving, adding and deleting objects lead to.
import { randomUUID } from 'node:crypto';
import { AssetError } from '../../asset/diagnostics';
import { FLOORS } from '../terrain/terrain';
import { parseHref } from '../xdb/href';
import { defaultContent, type StructType } from '../xdb/schema';
import {
  indentOf,
  insertElements,
  lineEndOf,
  removeElement,
  setContent,
  setText,
  type Splice,
  spliced,
  startTagOf,
} from '../xdb/splice';
import { escapeText, formatFloat, printElement, type XmlContent } from '../xdb/write';
import { child, childNumber, childText, parseXml, vectorOf, visitElements, type XmlElement } from '../xdb/xml';
import type { MapDocument } from './document';
import type { Part } from './edit';
import type { Placement } from './messages';

export type Texts = Map<Part, string>;

const FULL_TURN = 2 * Math.PI;

/** What every object has, in the game's order. The game gives each field that is missing its default. */
const COMMON_FIELDS = {
  Pos: { x: 0, y: 0, z: 0 },
  Rot: 0,
  Floor: 0,
  Name: '',
  CombatScript: '',
  pointLights: '',
  Shared: '',
};

/** Where the game's editor departs from a type's defaults, and scenery's own fields. */
const START_FIELDS: Partial<Record<string, Record<string, XmlContent>>> = {
  AdvMapStatic: { IsRemovable: false, TerrainAligned: false, ScalePercent: 100 },
  AdvMapHero: { PlayerID: 'PLAYER_1' },
  AdvMapTown: {
    PlayerID: 'PLAYER_1',
    buildings: [{ Type: 'TB_TOWN_HALL', InitialUpgrade: 'BLD_UPG_1', MaxUpgrade: 'BLD_UPG_4' }],
  },
  AdvMapDwelling: { RandomCreatures: true },
  AdvMapPrison: { RandomHero: true },
  AdvMapSphinx: { RandomRiddle: true },
  AdvMapAbanMine: { AvailableResources: [0, 0, 1, 1, 1, 1, 1] },
  AdvMapShipyard: { ShipTile: { x: 4, y: 0 } },
};

const newId = (): string => `item_${randomUUID().toUpperCase()}`;

/** The object inside an `Item`. */
export function bodyOf(item: XmlElement | undefined): XmlElement {
  const body = item?.children.at(0);
  if (body && child(body, 'Pos')) return body;
  throw new AssetError('This object is in a document of its own, not in the map’s. Edit that document as text.');
}

/** Only the values that differ are written. */
export function movedText(text: string, { x, y, rotation, floor }: Placement): string {
  const body = bodyOf(parseXml(text).root);
  const isTurned = rotation !== childNumber(body, 'Rot');
  const values: [inPos: boolean, name: string, value: number][] = [
    [true, 'x', x],
    [true, 'y', y],
    [false, 'Rot', isTurned ? rotation - FULL_TURN * Math.floor(rotation / FULL_TURN + 1e-5) : rotation],
    [false, 'Floor', FLOORS.indexOf(floor)],
  ];
  // One at a time, since two new elements may go into one empty parent.
  return values.reduce((result, [inPos, name, exact]) => {
    const object = result === text ? body : bodyOf(parseXml(result).root);
    const parent = (inPos && child(object, 'Pos')) || object;
    if (exact === childNumber(parent, name, child(parent, name) ? NaN : 0)) return result;
    const [element, value] = [child(parent, name), formatFloat(Math.abs(exact) < 1e-4 ? 0 : exact)];
    const next = inPos ? undefined : (child(parent, 'Name') ?? child(parent, 'Shared'));
    return spliced(result, [
      element ? setText(result, element, value) : insertElements(result, parent, [[name, value]], next),
    ]);
  }, text);
}

function idsIn(element: XmlElement): string[] {
  const ids: string[] = [];
  visitElements(element, ({ id }) => id !== undefined && ids.push(id));
  return ids;
}

/** @param idAfter The id that a reference is to name from now on, or undefined to empty the reference. */
function relink(text: string, root: XmlElement, idAfter: (id: string) => string | undefined): Splice[] {
  const splices: Splice[] = [];
  visitElements(root, ({ href = '', name, from, to, start, end }) => {
    const target = parseHref(href);
    if (target?.kind !== 'id') return;
    const id = idAfter(target.id);
    if (id === undefined) splices.push({ from, to, text: `<${name}/>` });
    else if (id !== target.id)
      splices.push({ from: start, to: end, text: escapeText(href.replace(`id(${target.id})`, `id(${id})`)) });
  });
  return splices;
}

/** Copies get new ids and lose script names in use. References among them follow, and those to nothing are emptied. */
function copiesOf(document: MapDocument, originals: readonly string[]): string[] {
  const trees = originals.map((text) => parseXml(text).root);
  const ids = new Map(trees.flatMap(idsIn).map((id) => [id, newId()]));
  const isInMap = (id: string): boolean => partsWith(document, `"${id}"`).length > 0;
  const isInUse = (name: string): boolean =>
    partsWith(document, escapeText(name)).some(
      (part) => typeof part === 'number' && namesIn(document.treeOf(part)).includes(name),
    );
  return originals.map((text, index) => {
    const splices = relink(text, trees[index], (id) => ids.get(id) ?? (isInMap(id) ? id : undefined));
    visitElements(trees[index], (element, parent) => {
      const isObject = parent?.id !== undefined || parent === trees[index];
      const name = isObject ? child(element, 'Name') : undefined;
      if (name?.text && isInUse(name.text)) splices.push(setText(text, name, ''));
      if (!isObject && element.id === undefined) return;
      const tag = startTagOf(text, element);
      const renamed = tag
        .replace(/\s+ObjectRecordID\s*=\s*("[^"]*"|'[^']*')/, '')
        .replace(/(?<=\sid\s*=\s*)("[^"]*"|'[^']*')/, `"${ids.get(element.id ?? '')}"`);
      splices.push({ from: element.from, to: element.from + tag.length, text: renamed });
    });
    return spliced(text, splices);
  });
}

function partsWith(document: MapDocument, needle: string): Part[] {
  const parts: Part[] = ['map', ...Array(document.objectCount).keys()];
  return parts.filter((part) => document.textOf(part).includes(needle));
}

/** An object's `Item`, with the indentation of its first line. */
export function itemText(document: MapDocument, index: number): string {
  const [text, item] = [document.textOf(index), document.treeOf(index)];
  bodyOf(item);
  return item ? indentOf(text, item) + text.slice(item.from, item.to) : '';
}

function appended(document: MapDocument, items: readonly string[]): Texts {
  const [text, map] = [document.textOf('map'), document.treeOf('map')!];
  const [lineEnd, objects] = [lineEndOf(text), child(map, 'objects')];
  const texts: Texts = new Map();
  if (!objects) {
    const splice = insertElements(text, map, [['objects', '']], map.children.at(0));
    texts.set('map', spliced(text, [{ ...splice, text: splice.text.replace('/>', `>${lineEnd}\t</objects>`) }]));
  } else if (startTagOf(text, objects).endsWith('/>')) {
    texts.set('map', spliced(text, [setContent(text, objects, lineEnd + indentOf(text, objects))]));
  }
  items.forEach((item, index) => texts.set(document.objectCount + index, `\n${item}`.replace(/\r?\n/g, lineEnd)));
  return texts;
}

/** @param example An object of this type in the map, whose fields serve where there is no `types.xml`. */
export function placeObject(
  document: MapDocument,
  { type, href, at }: { type: string; href: string; at: Placement },
  declared: StructType | undefined,
  example: number | undefined,
): Texts {
  let text: string;
  if (declared || example === undefined || type === 'AdvMapStatic') {
    const defaults = declared ? defaultContent(declared) : COMMON_FIELDS;
    const body = { ...defaults, ...START_FIELDS[type], Shared: { href } };
    text = '\t\t' + printElement('Item', { href: `#n:inline(${type})`, id: newId(), [type]: body }, '\t\t', '\n');
  } else {
    [text] = copiesOf(document, [itemText(document, example)]);
    const body = bodyOf(parseXml(text).root);
    const { from, to } = child(body, 'Shared')!;
    const splices = [{ from, to, text: `<Shared href="${escapeText(href)}"/>` }];
    const [height, lights] = [child(child(body, 'Pos'), 'z'), child(body, 'pointLights')];
    if (height) splices.push(setText(text, height, '0'));
    if (lights) splices.push(setContent(text, lights, ''));
    const script = child(body, 'CombatScript');
    if (script) splices.push({ from: script.from, to: script.to, text: '<CombatScript/>' });
    text = spliced(text, splices);
  }
  return appended(document, [movedText(text, at)]);
}

export function pasteObjects(document: MapDocument, clipboard: string, to: Omit<Placement, 'rotation'>): Texts {
  const text = `<objects>\n${clipboard}</objects>`;
  const { root, fault } = parseXml(text);
  const items = root.children;
  if (fault || items.length === 0 || !items.every((item) => item.name === 'Item' && child(item.children.at(0), 'Pos')))
    throw new AssetError('The clipboard holds no map objects.');
  const originals = items.map((item) => indentOf(text, item) + text.slice(item.from, item.to));
  const [firstX, firstY] = vectorOf(child(bodyOf(items[0]), 'Pos')).map(Math.round);
  const moved = copiesOf(document, originals).map((copy, index) => {
    const body = bodyOf(items[index]);
    const [x, y] = vectorOf(child(body, 'Pos'));
    return movedText(copy, { ...to, x: x - firstX + to.x, y: y - firstY + to.y, rotation: childNumber(body, 'Rot') });
  });
  return appended(document, moved);
}

/** Comments before an object stay. Every reference to an id inside it is emptied. */
export function deleteObjects(document: MapDocument, indices: readonly number[]): Texts {
  const texts: Texts = new Map();
  const gone = new Set<string>();
  for (const index of indices) {
    const [text, item] = [document.textOf(index), document.treeOf(index)];
    if (!item) continue;
    texts.set(index, spliced(text, [removeElement(text, item)]));
    for (const id of idsIn(item)) gone.add(id);
  }
  for (const part of partsWith(document, 'xpointer(id(')) {
    const [text, root] = [document.textOf(part), document.treeOf(part)];
    if (root && !texts.has(part))
      texts.set(
        part,
        spliced(
          text,
          relink(text, root, (id) => (gone.has(id) ? undefined : id)),
        ),
      );
  }
  return texts;
}

/** The script names of the object, and of those inside it, such as a town's hero. */
export function namesIn(item: XmlElement | undefined): string[] {
  const names: string[] = [];
  if (item)
    visitElements(
      item,
      (element, parent) => (parent === item || parent?.id !== undefined) && names.push(childText(element, 'Name')),
    );
  return names.filter(Boolean);
}

/** Whether an objective of the map, or an object's quest, has the name as a parameter or a target. */
export function isNamedByObjective(document: MapDocument, name: string): boolean {
  return partsWith(document, escapeText(name)).some((part) => {
    const root = document.treeOf(part);
    let isNamed = false;
    if (root)
      visitElements(
        root,
        ({ text }, parent) => (isNamed ||= text === name && /^(Parameters|Target)$/.test(parent?.name ?? '')),
      );
    return isNamed;
  });
}
