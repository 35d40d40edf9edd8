// The `.meta` beside each output. Its paths are relative to its own folder, and it holds no time and no machine's name,
// so that it can be committed. docs/cooking.md describes the layout.
import { AssetError } from '../asset/diagnostics';
import type { Digest } from '../io/digest';
import { readOnDisk } from '../io/disk';
import { isRemoteReference } from '../io/references';
import { decodeText } from '../io/text';
import type { AssetMeta, CookOptions, MipQuality } from './importer';
import { isValidOption } from './options';
import { peekSmallFile } from './smallFile';

/** Raise it when a reader of the old layout would misread the new one. Readers ignore keys that they do not know. */
export const META_VERSION = 1;
export const META_EXTENSION = '.meta';

/** Sources below `root` are cooked to the same route below `out`. */
export interface Mirror {
  root: string;
  out: string;
}

export interface CookRecord {
  metaVersion: number;
  importer: { id: string; version: number };
  source: Digest & { path: string };
  output: Digest;
  /** The values of the options that this importer reads. */
  options: Partial<CookOptions>;
  /** Those of them that came from the command line, against what the project would give. */
  flags?: Partial<CookOptions>;
  /** Set by `--out`. */
  mirror?: Mirror;
  /** The material library whose bump or normal map this image is. */
  usedBy?: string;
  dependencies?: (Digest & { path: string })[];
  /** What each name that the importer looked for led to. */
  lookups?: { folder: string; name: string; found: string | null }[];
  /** Other sources that the payload refers to, with where it expects their outputs. */
  uses?: { source: string; output: string | null }[];
  meta: AssetMeta;
  /** For each mip of a lossy texture. Null where nothing was lost. */
  psnr?: (number | null)[];
  /** Of mip 0. */
  worstBlock?: MipQuality['worstBlock'];
}

type Fields = Record<string, unknown>;

const isObject = (value: unknown): value is Fields => typeof value === 'object' && value !== null;
const isRoute = (value: unknown): boolean =>
  typeof value === 'string' && !value.includes('\0') && !isRemoteReference(value);
const isRouteOrNull = (value: unknown): boolean => value === null || isRoute(value);
const isDigest = (value: unknown): value is Fields =>
  isObject(value) && typeof value.bytes === 'number' && typeof value.sha256 === 'string';
const isOptions = (value: unknown): boolean =>
  isObject(value) && Object.keys(value).every((name) => isValidOption(name, value[name]));
const isListOf = (value: unknown, fits: (item: Fields) => boolean): boolean =>
  value === undefined || (Array.isArray(value) && value.every((item) => isObject(item) && fits(item)));

/** By hand, since loading the schema library would double the time of a small cook. */
function isRecord(value: Fields): value is Fields & CookRecord {
  const { importer, source, flags, mirror, usedBy, meta, psnr, worstBlock } = value;
  return (
    value.metaVersion === META_VERSION &&
    isObject(importer) &&
    typeof importer.id === 'string' &&
    typeof importer.version === 'number' &&
    isDigest(source) &&
    isRoute(source.path) &&
    isDigest(value.output) &&
    isOptions(value.options) &&
    (flags === undefined || isOptions(flags)) &&
    (mirror === undefined || (isObject(mirror) && isRoute(mirror.root) && isRoute(mirror.out))) &&
    (usedBy === undefined || isRoute(usedBy)) &&
    isListOf(value.dependencies, (file) => isRoute(file.path) && isDigest(file)) &&
    isListOf(
      value.lookups,
      ({ folder, name, found }) => isRoute(folder) && typeof name === 'string' && isRouteOrNull(found),
    ) &&
    isListOf(value.uses, (use) => isRoute(use.source) && isRouteOrNull(use.output)) &&
    isObject(meta) &&
    typeof meta.format === 'string' &&
    (psnr === undefined ||
      (Array.isArray(psnr) && psnr.every((level) => level === null || typeof level === 'number'))) &&
    (worstBlock === undefined ||
      (isObject(worstBlock) && Number.isInteger(worstBlock.x) && Number.isInteger(worstBlock.y)))
  );
}

function parseRecord(text: string): CookRecord {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    throw new AssetError('its .meta is not valid JSON');
  }
  if (isObject(value) && isRecord(value)) return value;
  const isNewer = isObject(value) && typeof value.metaVersion === 'number' && value.metaVersion > META_VERSION;
  throw new AssetError(isNewer ? 'its .meta is from a newer Helio' : 'its .meta is damaged or another program’s');
}

/** The record in a file, or a clause that says why there is none. */
export function readRecord(path: string): CookRecord | string {
  try {
    return parseRecord(decodeText(peekSmallFile(path) ?? readOnDisk(path)));
  } catch (error) {
    return error instanceof AssetError ? error.message : 'its .meta cannot be read';
  }
}

export function recordText(record: CookRecord): string {
  return `${JSON.stringify(record, null, 2)}\n`;
}
