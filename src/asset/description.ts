export const KIND_LABELS = {
  texture: 'Texture',
  mesh: 'Model',
  terrain: 'Terrain',
  map: 'Map',
  archive: 'Archive',
  skeleton: 'Skeleton',
  animation: 'Animation',
  'ai-geometry': 'AI geometry',
  container: 'Record container',
  document: 'Document',
} as const;

export type AssetKind = keyof typeof KIND_LABELS;

export type Json = string | number | boolean | null | readonly Json[] | { readonly [key: string]: Json | undefined };

/** Plain text. It may quote the file, so escape it wherever markup is read. */
export interface Fact {
  label: string;
  value: string;
}

/** What the hover, the tree, the status bar and `helio info` say of an asset. */
export interface Description {
  kind: AssetKind;
  /** One short line: "256 × 256 · BC1 · 9 mips". */
  summary: string;
  facts: Fact[];
  /** The keys that `helio info --json` prints for this kind. */
  data: Record<string, Json | undefined>;
}

/** 1,234,567. Not toLocaleString, whose first call costs more than the rest of `helio info`. */
export function formatCount(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',');
}

export function countOf(count: number, singular: string, plural = `${singular}s`): string {
  return `${formatCount(count)} ${count === 1 ? singular : plural}`;
}

/** "a, b or c". Not Intl.ListFormat, whose first call costs more than the command's start. */
export function oneOf(words: readonly string[]): string {
  return words.length > 1 ? `${words.slice(0, -1).join(', ')} or ${words.at(-1)}` : words.join('');
}

/** "a, b and 7 more". */
export function firstFew(names: readonly string[], limit: number): string {
  const rest = names.length - limit;
  return names.slice(0, limit).join(', ') + (rest > 0 ? ` and ${formatCount(rest)} more` : '');
}

/** A measured value without float noise: 0.1 rather than 0.10000000149. */
export function formatNumber(value: number, significantDigits = 6): string {
  return String(Number(value.toPrecision(significantDigits)));
}

const BYTE_UNITS = ['kB', 'MB', 'GB', 'TB'];

export function formatBytes(count: number): string {
  const power = Math.min(Math.floor(Math.log10(count + 0.5) / 3), BYTE_UNITS.length);
  return power < 1 ? countOf(count, 'byte') : `${formatNumber(count / 1000 ** power, 3)} ${BYTE_UNITS[power - 1]}`;
}

/** "2007-10-05 14:30", in local time. */
export function formatTime(milliseconds: number): string {
  const local = milliseconds - new Date(milliseconds).getTimezoneOffset() * 60_000;
  return new Date(local).toISOString().slice(0, 16).replace('T', ' ');
}
