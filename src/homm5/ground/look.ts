// How a terrain is coloured, in the viewer and in the exported top view alike. Colours are sRGB from 0 to 1. The
// game's own look is not in the files, so all that is here is our choice.
import type { Vec3 } from '../../asset/model';
import { type TerrainLayer, tileName } from '../terrain/terrain';

/** The procedural detail that stands in for a missing texture, in the order of the detail texture's channels. */
export const PATTERNS = ['grass', 'soil', 'rock', 'paving'] as const;

export type Liquid = 'water' | 'bog' | 'lava';

export interface LayerLook {
  name: string;
  category: string;
  color: Vec3;
  colorSource: 'minimap' | 'path';
  pattern: (typeof PATTERNS)[number];
  liquid?: Liquid;
}

export function hexColor(hex: number): Vec3 {
  return [(hex >> 16) / 255, ((hex >> 8) & 255) / 255, (hex & 255) / 255];
}

export function mixColors(from: Vec3, to: Vec3, share: number): Vec3 {
  return from.map((value, channel) => value + (to[channel] - value) * share) as Vec3;
}

/** Further layers are drawn in their minimap colour. */
export const MAX_TEXTURED_LAYERS = 64;
/** One repeat of a tile texture covers this many tiles. */
export const TILES_PER_TEXTURE = 4;
/** Towards the sun: west-south-west, 43 degrees up. */
export const SUN: Vec3 = [-0.64, -0.36, 0.68];
export const SUN_LIGHT: Vec3 = [0.74, 0.67, 0.55];
export const SKY_LIGHT: Vec3 = [0.5, 0.54, 0.62];

/** A colour is multiplied by `ambient`, moved towards `lit` as its surface faces the sun and `shaded` as it faces away. */
export interface Daylight {
  toSun: Vec3;
  ambient: Vec3;
  lit: Vec3;
  shaded: Vec3;
}

export const OWN_DAYLIGHT: Daylight = {
  toSun: SUN,
  ambient: SKY_LIGHT,
  lit: SKY_LIGHT.map((value, channel) => value + SUN_LIGHT[channel]) as Vec3,
  shaded: SKY_LIGHT,
};

export const BARE_GROUND = hexColor(0x8a8172);
export const ROCK = hexColor(0x8c8478);
export const SOLID_CAVE_ROCK = hexColor(0x2b292e);
/** Cave floors are painted dark, to be lit by torches. Colours underground are raised to this power. */
export const CAVE_GAMMA = 0.68;
export const SHALLOW_SEA = hexColor(0x3fb0b4);
export const DEEP_SEA = hexColor(0x14527f);
export const LIQUID_COLORS: Record<Liquid, Vec3> = {
  water: hexColor(0x2f86a6),
  bog: hexColor(0x3b5443),
  lava: hexColor(0xf25a14),
};

type Guess = [words: RegExp, color: number, pattern: LayerLook['pattern']];

/** By the words of a tile's name, and failing that of its folder. The first match wins. */
const GUESSES: Guess[] = [
  [/snow.*road/, 0xb4bfcc, 'paving'],
  [/lava.*(road|brick)|inferno/, 0x6e5348, 'paving'],
  [/(dirt|sand).*road/, 0xa88a62, 'soil'],
  [/road|pav|brick|cobble|dwarf/, 0xa39884, 'paving'],
  [/snow|ice\b/, 0xe4eaf0, 'soil'],
  [/bed/, 0x9c9162, 'soil'],
  [/white.*rock/, 0xbdbcb6, 'rock'],
  [/moss/, 0x4c6638, 'grass'],
  [/(rock|stone).*(grass|green)/, 0x7c8a6a, 'rock'],
  [/sand.*(rock|stone|crack)|stone.*sand/, 0xbfa47a, 'rock'],
  [/rock|stone|gravel|cliff/, 0x8a857c, 'rock'],
  [/sand|dune|beach|desert/, 0xdcc48a, 'soil'],
  [/lava|dead|ash\b/, 0x4d4341, 'rock'],
  [/subterr|cave|mine/, 0x6a6670, 'rock'],
  [/dark.*grass|forest/, 0x3d6a2c, 'grass'],
  [/flower/, 0x7c9a42, 'grass'],
  [/field|used|weed|taiga|tundra|nidle/, 0x88893e, 'grass'],
  [/grass|meadow/, 0x588a38, 'grass'],
  [/dark|mud|root/, 0x6a5238, 'soil'],
  [/dirt|ground|soil|earth|waste/, 0x94734a, 'soil'],
];

/** For a path with no word that we know: an earthy colour that is always the same for it. */
function earthyGuess(text: string): Guess {
  const hash = [...text].reduce((sum, letter) => Math.imul(sum ^ letter.charCodeAt(0), 0x01000193), 7) >>> 0;
  return [/./, 0x706848 + (hash & 0x2f2f1f), 'soil'];
}

function liquidOf(name: string, folder: string, type: string | undefined): Liquid | undefined {
  const isLiquid = type
    ? type.endsWith('_WATER')
    : /^(water|rivers?)$/.test(folder) || /water|bog|swamp|lava ?flow|^river$/.test(name);
  if (!isLiquid) return undefined;
  if (/lava|magma/.test(name) || (type === 'TT_BIG_WATER' && !name.includes('water'))) return 'lava';
  return /bog|swamp/.test(name) ? 'bog' : 'water';
}

function categoryOf(type: string | undefined, folder: string): string {
  const words = type && type !== 'TT_NONE' ? type.replace(/^TT_(\w+_(?=ROAD|WATER))?/, '') : folder;
  const text = words.replaceAll('_', ' ').toLowerCase().replace('dwarvenmines', 'dwarven mines') || 'other';
  return text[0].toUpperCase() + text.slice(1);
}

/** Minimap colours are made to be told apart at one pixel a tile, and glare over a whole landscape. */
function soften(color: Vec3): Vec3 {
  const grey = 0.3 * color[0] + 0.59 * color[1] + 0.11 * color[2];
  return mixColors(color, [grey, grey, grey], 0.22).map((value) => 0.06 + 0.86 * value) as Vec3;
}

export function layerLook({ path, tile }: Omit<TerrainLayer, 'weights'>): LayerLook {
  // Many maps store their paths in lower case, while the document has the real spelling.
  const name = tileName(tile?.documentPath || path);
  const words = name.toLowerCase();
  const parent = path.split('#')[0].split(/[\\/]/).at(-2)?.toLowerCase() ?? '';
  const folder = parent.includes('advmaptile') ? '' : parent;
  const liquid = liquidOf(words, folder, tile?.type);
  const [, guessed, pattern] =
    GUESSES.find(([known]) => known.test(words)) ?? GUESSES.find(([known]) => known.test(folder)) ?? earthyGuess(words);
  // Black is what a tile has when its author set no colour.
  const minimap = tile?.minimapColor?.some((value) => value > 0) ? soften(tile.minimapColor) : undefined;
  const natural = liquid ? LIQUID_COLORS[liquid] : hexColor(guessed);
  return {
    name,
    category: liquid ? 'Water' : categoryOf(tile?.type, folder),
    color: minimap ? mixColors(minimap, natural, liquid ? 0.7 : pattern === 'paving' ? 0.5 : 0.3) : natural,
    colorSource: minimap ? 'minimap' : 'path',
    pattern,
    liquid,
  };
}
