import type { Vec3 } from '../../src/asset/model';
import { hexColor } from '../../src/homm5/ground/look';
import type { MapContent, PlacedObject } from '../../src/homm5/viewer/messages';

export type MarkerShape = 'tree' | 'rock' | 'pebble' | 'gem' | 'pin' | 'house' | 'tower';

export interface ObjectKind {
  category: string;
  color: Vec3;
  shape: MarkerShape;
}

/** In the order of the list. The first match wins. */
const KINDS: [type: RegExp, category: string, color: number, shape: MarkerShape][] = [
  [/Town/, 'Towns', 0xf2f0ea, 'tower'],
  [/Hero|Prison/, 'Heroes', 0x3f8cff, 'pin'],
  [/Monster/, 'Monsters', 0xe5484d, 'pin'],
  [/Mine/, 'Mines', 0xff8b3d, 'house'],
  [/Dwelling/, 'Dwellings', 0xe86fc0, 'house'],
  [/Artifact/, 'Artifacts', 0xb57bff, 'gem'],
  [/Treasure/, 'Treasure', 0xffd23f, 'gem'],
  [/^(?!.*Static)/, 'Buildings', 0x45d0d6, 'house'],
  [/Static/, 'Scenery', 0x8f9a84, 'pebble'],
];

/** Scenery is most of a map, so its markers take after what they stand for and stay in the background. */
const SCENERY: [words: RegExp, color: number, shape: MarkerShape][] = [
  [/bush|flower|grass[^/]*$|reed|fern|mushroom|moss/i, 0x55803a, 'pebble'],
  [/snow.*(tree|fir|pine|spruce)|(tree|fir|pine|spruce).*snow/i, 0xa9c2bc, 'tree'],
  [/(dead|dry|burn|lava).*tree|tree.*(dead|dry|burn|lava)/i, 0x66503c, 'tree'],
  [/tree|\bfir|pine|spruce|oak|birch|palm|forest|willow/i, 0x356b35, 'tree'],
  [/mountain|rock|hill|crag|cliff/i, 0x8d867c, 'rock'],
];

export const CATEGORIES = KINDS.map(([, category, color]) => ({ category, color: hexColor(color) }));

export function hrefOf({ shared }: PlacedObject, content: MapContent): string {
  return content.shared[shared]?.href.split('#')[0] ?? '';
}

const rowOf = (type: string): (typeof KINDS)[number] =>
  KINDS.find(([words]) => words.test(type)) ?? KINDS[KINDS.length - 1];

/** @param type Of an object, or of its shared document. */
export const categoryOf = (type: string): string => rowOf(type)[1];

export function kindOf(object: PlacedObject, content: MapContent): ObjectKind {
  const [, category, ...own] = rowOf(object.type);
  const href = hrefOf(object, content);
  const [color, shape] =
    (category === 'Scenery' && (SCENERY.find(([words]) => words.test(href))?.slice(1) as typeof own)) || own;
  return { category, color: hexColor(color), shape };
}
