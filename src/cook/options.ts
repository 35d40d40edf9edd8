// The options of a cook. helio.json, the command line and the library all go by this table.
import { oneOf } from '../asset/description';
import { AssetError } from '../asset/diagnostics';
import { FORMATS } from '../catalog/formats';
import { TEXTURE_FORMATS } from '../asset/texture';
import { RESIZES, ROLES } from '../texture/settings';
import { type CookOptions, DEFAULT_OPTIONS, type Importer, SLOTS } from './importer';

export type OptionName = keyof CookOptions;

/** What it takes to judge an importer's outputs. */
export type ImporterName = Pick<Importer, 'id' | 'version' | 'options'>;

/** With neither `choices` nor `range`, it is true or false. One whose default is null may be null. */
export interface OptionKind {
  about: string;
  choices?: readonly string[];
  /** One of the choices, or several. */
  isList?: boolean;
  range?: [min: number, max: number];
  isWhole?: boolean;
}

/** The formats that hold a texture as a GPU takes it, by their ids. */
export const CONTAINERS = new Map(
  FORMATS.flatMap(({ id, kind, output }) => (kind === 'texture' && output?.hasMips ? [[id, output] as const] : [])),
);

export const SETTABLE_OPTIONS: Record<Exclude<OptionName, 'slot'>, OptionKind> = {
  target: { about: 'desktop takes the BC formats, and mobile ETC2', choices: ['desktop', 'mobile'] },
  compress: { about: 'compress textures into blocks' },
  quality: { about: 'best searches longer for each block', choices: ['default', 'best'] },
  mips: { about: 'write mips below the full-size image' },
  role: { about: 'what an image is for; auto goes by materials, name and pixels', choices: ['auto', ...ROLES] },
  colorSpace: { about: 'srgb is the role color, and linear the role data', choices: ['srgb', 'linear'] },
  normalMap: { about: 'the same as the role normal' },
  format: { about: 'the pixel format, or those that the runtime can load', choices: TEXTURE_FORMATS, isList: true },
  container: { about: 'the kind of file that a texture is written as', choices: [...CONTAINERS.keys()] },
  maxSize: { about: 'shrink a texture to at most this many pixels a side', range: [1, 65_535], isWhole: true },
  resize: { about: 'stretch a texture’s sides to powers of two, or to multiples of 4', choices: RESIZES },
  premultiply: { about: 'multiply colour by alpha' },
  flipGreen: { about: 'turn normal maps from the OpenGL convention to DirectX’s, or back' },
  alphaIsData: { about: 'alpha is not opacity, so the colour under it is kept' },
  alphaCutoff: { about: 'the alpha at which a cut-out’s mips keep their coverage', range: [0, 1] },
  cube: { about: 'join six faces, such as sky_px.png to sky_nz.png, into one cube map' },
  creaseAngle: {
    about: 'where a mesh has no normals, edges sharper than this many degrees stay hard',
    range: [0, 180],
  },
};

const KINDS: Record<OptionName, OptionKind> = { ...SETTABLE_OPTIONS, slot: { about: '', choices: SLOTS } };

export const OPTION_NAMES = Object.keys(DEFAULT_OPTIONS) as OptionName[];

/** A name that we do not know passes, since a later release may have added it. */
export function isValidOption(name: string, value: unknown): boolean {
  if (!Object.hasOwn(KINDS, name) || value === DEFAULT_OPTIONS[name as OptionName]) return true;
  const { choices, isList, range, isWhole } = KINDS[name as OptionName];
  if (range)
    return typeof value === 'number' && value >= range[0] && value <= range[1] && (!isWhole || value % 1 === 0);
  if (!choices) return typeof value === 'boolean';
  const values: unknown[] = isList && Array.isArray(value) && value.length > 0 ? value : [value];
  return values.every((one) => choices.includes(one as string));
}

/** "desktop or mobile", "a number from 0 to 1". */
export function expectedOf({ choices = ['true', 'false'], range, isWhole }: OptionKind): string {
  if (range) return `a ${isWhole ? 'whole ' : ''}number from ${range[0]} to ${range[1]}`;
  return oneOf(choices);
}

export function checkOptions(options: Partial<CookOptions>): void {
  const name = OPTION_NAMES.find((one) => options[one] !== undefined && !isValidOption(one, options[one]));
  if (name) throw new AssetError(`${name} must be ${expectedOf(KINDS[name])}, not ${JSON.stringify(options[name])}.`);
}

/** `colorSpace` and `normalMap` are other ways to set the role. */
function roleAfter(
  before: CookOptions,
  { role, slot, normalMap, colorSpace }: Partial<CookOptions>,
): CookOptions['role'] {
  if (role && (role !== 'auto' || slot)) return role;
  if (normalMap) return 'normal';
  if (colorSpace === 'linear') return (normalMap ?? before.normalMap) ? 'normal' : 'data';
  if (role) return role;
  if (colorSpace === 'srgb') return before.role === 'cutout' ? 'cutout' : 'color';
  if (normalMap === undefined || (before.role !== 'auto' && before.role !== 'normal')) return before.role;
  return before.colorSpace === 'linear' ? 'data' : 'color';
}

const LINEAR_USES: unknown[] = ['normal', 'bump', 'data', 'hdr'];

/** Later layers win. */
export function layerOptions(...layers: (Partial<CookOptions> | undefined)[]): CookOptions {
  const options = { ...DEFAULT_OPTIONS };
  for (const layer of layers) {
    if (!layer) continue;
    const role = roleAfter(options, layer);
    for (const name in layer) {
      const value = layer[name as OptionName];
      if (value !== undefined && name in options) (options as Record<string, unknown>)[name] = value;
    }
    options.role = role;
    const use = role === 'auto' ? options.slot : role;
    options.colorSpace = LINEAR_USES.includes(use) ? 'linear' : 'srgb';
    options.normalMap = use === 'normal';
  }
  return options;
}

export function pickOptions(options: Partial<CookOptions>, names: readonly OptionName[]): Partial<CookOptions> {
  const picked: Record<string, unknown> = {};
  for (const name of names) if (options[name] !== undefined) picked[name] = options[name];
  return picked;
}

/** A .meta always has these, and the others only where they are not at their defaults. */
const ALWAYS_STORED = new Set([
  'target',
  'compress',
  'quality',
  'mips',
  'role',
  'colorSpace',
  'normalMap',
  'creaseAngle',
]);

export function optionsToStore(options: CookOptions, importer: ImporterName): Partial<CookOptions> {
  const isStored = (name: OptionName): boolean => options[name] !== DEFAULT_OPTIONS[name] || ALWAYS_STORED.has(name);
  return pickOptions(options, (importer.options ?? OPTION_NAMES).filter(isStored));
}

/** An option that either side lacks counts as its default. */
export function differingOptions(before: Partial<CookOptions>, after: Partial<CookOptions>): OptionName[] {
  const differs = (name: string): boolean => {
    const earlier = before[name as OptionName];
    const later = after[name as OptionName];
    const usual = DEFAULT_OPTIONS[name as OptionName];
    return earlier !== later && usual !== undefined && String(earlier ?? usual) !== String(later ?? usual);
  };
  const isSame = !Object.keys(before).some(differs) && !Object.keys(after).some(differs);
  return isSame ? [] : OPTION_NAMES.filter(differs);
}
