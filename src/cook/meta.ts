// The `.meta` beside each output. Its paths are relative to its own folder, and it holds no time and no machine's name,
// so that it can be committed. docs/cooking.md describes the layout.
import type { Digest } from '../io/digest';
import { readOnDisk } from '../io/disk';
import { isRemoteReference } from '../io/references';
import { decodeText } from '../io/text';
import { peekSmallFile } from './digests';
import type { AssetMeta, CookOptions, FoundRole, MipQuality } from './importer';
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
  /** `part` names an image that is embedded in the source. */
  source: Digest & { path: string; part?: string };
  output: Digest;
  /** The values of the options that this importer reads. */
  options: Partial<CookOptions>;
  /** Those of them that came from the command line, against what the project would give. */
  flags?: Partial<CookOptions>;
  /** Set by `--out`. */
  mirror?: Mirror;
  /** The file whose materials gave this image its slot. */
  usedBy?: string;
  dependencies?: (Digest & { path: string })[];
  /** What each name that the importer looked for led to. */
  lookups?: { folder: string; name: string; found: string | null }[];
  /** Other sources that the payload refers to, with where it expects their outputs. */
  uses?: { source: string; output: string | null }[];
  /** What the import warned of, for a check to repeat. */
  warnings?: { message: string; file?: string; line?: number }[];
  /** Set when the user chose the output's place, and another command wrote it: see imports.ts. */
  imported?: { keepsEdits?: boolean };
  meta: Pick<AssetMeta, 'format'> & Partial<AssetMeta>;
  role?: FoundRole;
  /** For each mip of a lossy texture. Null where nothing was lost. */
  psnr?: (number | null)[];
  /** Of mip 0: the PSNR of its worst channel, a normal map's mean error in degrees, and its worst block. */
  channelPsnr?: number | null;
  angle?: number;
  worstBlock?: MipQuality['worstBlock'];
}

type Fields = Record<string, unknown>;
type Check = (value: unknown) => boolean;

const isObject = (value: unknown): value is Fields => typeof value === 'object' && value !== null;
const isText: Check = (value) => typeof value === 'string';
const isNumber: Check = (value) => typeof value === 'number';
const isRoute: Check = (value) => typeof value === 'string' && !value.includes('\0');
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
  source: objectWith((source) => isFile(source) && optional(isText)(source.part)),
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
  imported: optional(isObject),
  role: optional(objectWith(({ name, reason }) => isText(name) && isText(reason))),
  channelPsnr: optional((level) => level === null || isNumber(level)),
  angle: optional(isNumber),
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
  remote: 'its .meta leads to a network share that was not named',
  imported: 'it was imported from another file',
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

/** `//host/share/` in lower case, for a path on a network share. */
export function shareOf(path: string): string | undefined {
  return /^\/\/(?:[?.]\/UNC\/)?[^/]+\/[^/]+\//i.exec(`${path}/`)?.[0].toLowerCase();
}

/** Even asking whether a file is on a share may send credentials there. */
function leadsAway(meta: MetaFile, shares: readonly string[]): boolean {
  const { source, mirror, usedBy, dependencies = [], lookups = [], uses = [], warnings = [] } = meta;
  const isAway = (route?: string | null): boolean =>
    !!route && isRemoteReference(route) && !shares.includes(shareOf(route) ?? '');
  return (
    [source.path, mirror?.root, mirror?.out, usedBy].some(isAway) ||
    dependencies.some(({ path }) => isAway(path)) ||
    lookups.some(({ folder, found }) => isAway(folder) || isAway(found)) ||
    uses.some((use) => isAway(use.source) || isAway(use.output)) ||
    warnings.some(({ file }) => isAway(file))
  );
}

/** @param shares Those that its routes may lead to. Between a drive and a share, a route is a whole path. */
export function readMeta(path: string, shares: readonly string[] = []): FoundMeta {
  let text: string | undefined;
  try {
    text = decodeText(peekSmallFile(path) ?? readOnDisk(path));
    const meta: unknown = JSON.parse(text);
    if (!isMetaFile(meta)) return faultOf(text);
    return leadsAway(meta, shares) ? { metaFault: 'remote' } : { meta };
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
