// An EXR holds any number of named channels. Those that belong together are shown together, as a layer.
import type { Texture } from '../../asset/texture';
import type { Channel, Part } from './header';

export interface Layer {
  name: string;
  part: number;
  /** What goes into R, G, B and A. */
  slots: (Channel | undefined)[];
  channels: Texture['channels'];
  /** Its slots hold luminance and two ratios of chroma. */
  hasChroma: boolean;
  /** 0 for colour, 1 for grey and 2 for data. The lowest is shown first. */
  rank: number;
}

/** By the last part of their names, in any case. The first that is whole takes its channels. */
const SETS = [
  { names: ['r', 'g', 'b'], alpha: 'a', rank: 0 },
  { names: ['red', 'green', 'blue'], alpha: 'alpha', rank: 0 },
  { names: ['y', 'ry', 'by'], alpha: 'a', rank: 0 },
  { names: ['x', 'y', 'z'], alpha: 'w', rank: 2 },
  { names: ['u', 'v', 'w'], rank: 2 },
  { names: ['r', 'g'], rank: 2 },
  { names: ['x', 'y'], rank: 2 },
  { names: ['u', 'v'], rank: 2 },
  { names: ['y'], alpha: 'a', rank: 1 },
];

/** What renderers call their finished picture. */
const FINISHED = /^RGBA?$|combined|composite|beauty|\brgba?$/i;

const prefixOf = ({ name }: Channel): string => name.slice(0, Math.max(0, name.lastIndexOf('.')));
const suffixOf = ({ name }: Channel): string => name.slice(name.lastIndexOf('.') + 1);

function groupLayers(prefix: string, group: Channel[], part: number): Layer[] {
  const left = new Set(group);
  const find = (wanted?: string): Channel | undefined =>
    [...left].find((each) => suffixOf(each).toLowerCase() === wanted);
  const layers: Layer[] = [];
  for (const { names, alpha: alphaName, rank } of SETS) {
    const colours = names.flatMap((name) => find(name) ?? []);
    if (colours.length < names.length) continue;
    const alpha = find(alphaName);
    const members = alpha ? [...colours, alpha] : colours;
    for (const member of members) left.delete(member);
    const letters = members.map(suffixOf).join(names.every(({ length }) => length === 1) ? '' : ' ');
    const name = !prefix ? letters : layers.length === 0 ? prefix : `${prefix}.${letters}`;
    const channels = ([alpha ? 'la' : 'l', 'rg', alpha ? 'rgba' : 'rgb'] as const)[colours.length - 1];
    const slots = [0, 1, 2].map((slot) => colours.at(colours.length > 1 ? slot : 0));
    layers.push({ name, part, slots: [...slots, alpha], channels, hasChroma: names[1] === 'ry', rank });
  }
  for (const each of left)
    layers.push({
      name: each.name,
      part,
      slots: [each, each, each, undefined],
      channels: 'l',
      hasChroma: false,
      rank: 2,
    });
  return layers;
}

/** The finished picture comes first. */
export function layersOf(parts: readonly Part[]): Layer[] {
  const layers = parts.flatMap(({ name: partName, channels, isDeep }, part) => {
    const prefixes = isDeep ? [] : [...new Set(channels.map(prefixOf))].sort();
    const own = prefixes.flatMap((prefix) =>
      groupLayers(
        prefix,
        channels.filter((each) => prefixOf(each) === prefix),
        part,
      ),
    );
    if (parts.length === 1 || !partName) return own;
    return own.map((layer) => ({ ...layer, name: own.length === 1 ? partName : `${partName}: ${layer.name}` }));
  });
  const order = ({ name, rank }: Layer): number => (rank === 0 && FINISHED.test(name) ? -1 : rank);
  const [first] = layers.toSorted((a, b) => order(a) - order(b));
  return layers.toSorted((a, b) => Number(b === first) - Number(a === first));
}
