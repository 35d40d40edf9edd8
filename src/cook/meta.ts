// The `.meta` beside each output. Its paths are relative to its own folder, and it holds no time and no machine's name,
// so that it can be committed. docs/cooking.md describes the layout.
import type { Digest } from '../io/digest';
import { readOnDisk } from '../io/disk';
import { isRemoteReference } from '../io/references';
import { decodeText } from '../io/text';
import { peekSmallFile } from './digests';
import type { AssetMeta, CookOptions, MipQuality } from './importer';
import { isValidOption } from './options';

/** Raise it when a reader of the old layout would misread the new one. Readers ignore keys that they do not know. */
export const META_VERSION = 1;
export const META_EXTENSION = '.meta';

/** Sources below `root` are cooked to the same route below `out`. */
export interface Mirror {
  root: string;
  out: string;
}

export interface MetaFile {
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
  /** What the import warned of, for a check to repeat. */
  warnings?: { message: string; file?: string; line?: number }[];
  meta: AssetMeta;
  /** For each mip of a lossy texture. Null where nothing was lost. */
  psnr?: (number | null)[];
  /** Of mip 0. */
  worstBlock?: MipQuality['worstBlock'];
}

type Fields = Record<string, unknown>;
type Check = (value: unknown) => boolean;

const isObject = (value: unknown): value is Fields => typeof value === 'object' && value !== null;
const isText: Check = (value) => typeof value === 'string';
const isNumber: Check = (value) => typeof value === 'number';
const isRoute: Check = (value) => typeof value === 'string' && !value.includes('\0') && !isRemoteReference(value);
const isRouteOrNull: Check = (value) => value === null || isRoute(value);
const isDigest = (value: unknown): value is Fields => isObject(value) && isNumber(value.bytes) && isText(value.sha256);
const isFile: Check = (value) => isDigest(value) && isRoute(value.path);
const isOptions: Check = (value) =>
  isObject(value) && Object.keys(value).every((name) => isValidOption(name, value[name]));
const objectWith =
  (fits: (fields: Fields) => boolean): Check =>
  (value) =>
    isObject(value) && fits(value);
const optional =
  (fits: Check): Check =>
  (value) =>
    value === undefined || fits(value);
const optionalList = (fits: Check): Check => optional((value) => Array.isArray(value) && value.every(fits));

/**
 * The compiler demands one for each field. They are written by hand because zod, zod/mini and valibot each
 * make a check of thousands of small assets markedly slower.
 */
const FIELD_CHECKS = Object.entries({
  metaVersion: (version) => version === META_VERSION,
  importer: objectWith(({ id, version }) => isText(id) && isNumber(version)),
  source: isFile,
  output: isDigest,
  options: isOptions,
  flags: optional(isOptions),
  mirror: optional(objectWith(({ root, out }) => isRoute(root) && isRoute(out))),
  usedBy: optional(isRoute),
  dependencies: optionalList(isFile),
  lookups: optionalList(
    objectWith(({ folder, name, found }) => isRoute(folder) && isText(name) && isRouteOrNull(found)),
  ),
  uses: optionalList(objectWith(({ source, output }) => isRoute(source) && isRouteOrNull(output))),
  warnings: optionalList(
    objectWith(({ message, file, line }) => isText(message) && optional(isRoute)(file) && optional(isNumber)(line)),
  ),
  meta: objectWith(({ format }) => isText(format)),
  psnr: optionalList((level) => level === null || isNumber(level)),
  worstBlock: optional(objectWith(({ x, y }) => Number.isInteger(x) && Number.isInteger(y))),
} satisfies Record<keyof MetaFile, Check>);

function isMetaFile(value: unknown): value is MetaFile {
  return isObject(value) && FIELD_CHECKS.every((check) => check[1](value[check[0]]));
}

/** Why a .meta is of no use, as a clause. */
export const META_FAULTS = {
  damaged: 'its .meta is damaged',
  newer: 'its .meta is from a newer Helio',
  other: 'its .meta is another program’s',
  unreadable: 'its .meta cannot be read',
  outside: 'its .meta is a link that leads outside the workspace',
};

/** Has neither where there is no .meta. */
export interface FoundMeta {
  meta?: MetaFile;
  metaFault?: keyof typeof META_FAULTS;
}

/** By the text, since a file that was cut short or holds a merge conflict is no JSON. */
function faultOf(text: string): FoundMeta {
  const versions = Array.from(text.matchAll(/"metaVersion"\s*:\s*(\d+)/g), ([, version]) => Number(version));
  if (versions.some((version) => version > META_VERSION)) return { metaFault: 'newer' };
  const isCutShort = '{"metaVersion":'.startsWith(text.replace(/[\s\0]/g, ''));
  return { metaFault: versions.includes(META_VERSION) || isCutShort ? 'damaged' : 'other' };
}

export function readMeta(path: string): FoundMeta {
  let text: string | undefined;
  try {
    text = decodeText(peekSmallFile(path) ?? readOnDisk(path));
    const meta: unknown = JSON.parse(text);
    return isMetaFile(meta) ? { meta } : faultOf(text);
  } catch {
    return text === undefined ? { metaFault: 'unreadable' } : faultOf(text);
  }
}

/** Whether only force replaces it. A damaged .meta of ours is repaired. */
export function isForeignMeta({ metaFault }: FoundMeta): boolean {
  return metaFault !== undefined && metaFault !== 'damaged';
}

export function metaText(meta: MetaFile): string {
  return `${JSON.stringify(meta, null, 2)}\n`;
}
