import { type CookOptions, DEFAULT_OPTIONS, type Importer } from './importer';

export const TARGETS = ['desktop', 'mobile'] as const;
export const QUALITIES = ['default', 'best'] as const;
export const COLOR_SPACES = ['srgb', 'linear'] as const;

type OptionName = keyof CookOptions;

const OPTION_NAMES = Object.keys(DEFAULT_OPTIONS) as OptionName[];
const CHOICES: Record<string, readonly unknown[] | undefined> = {
  target: TARGETS,
  quality: QUALITIES,
  colorSpace: COLOR_SPACES,
};

/** A name that we do not know passes, since a later release may have added it. */
export function isValidOption(name: string, value: unknown): boolean {
  if (!Object.hasOwn(DEFAULT_OPTIONS, name)) return true;
  if (name === 'creaseAngle') return value === null || typeof value === 'number';
  return CHOICES[name]?.includes(value) ?? typeof value === 'boolean';
}

/** Later layers win. A normal map is linear, so whichever of the two options was set last decides the other. */
export function layerOptions(...layers: (Partial<CookOptions> | undefined)[]): CookOptions {
  const options = { ...DEFAULT_OPTIONS };
  for (const layer of layers) {
    if (!layer) continue;
    for (const name of OPTION_NAMES) if (layer[name] !== undefined) Object.assign(options, { [name]: layer[name] });
    if (layer.normalMap) options.colorSpace = 'linear';
    else if (layer.colorSpace === 'srgb') options.normalMap = false;
  }
  return options;
}

export function optionNamesOf(importer: Importer): readonly OptionName[] {
  return importer.options ?? OPTION_NAMES;
}

export function pickOptions(options: Partial<CookOptions>, names: readonly OptionName[]): Partial<CookOptions> {
  const picked: Record<string, unknown> = {};
  for (const name of names) picked[name] = options[name];
  return picked;
}

/** An option that a .meta lacks did not exist then, and counts as its default. */
export function differingOptions(before: Partial<CookOptions>, after: Partial<CookOptions>): OptionName[] {
  return OPTION_NAMES.filter((name) => name in after && (before[name] ?? DEFAULT_OPTIONS[name]) !== after[name]);
}
