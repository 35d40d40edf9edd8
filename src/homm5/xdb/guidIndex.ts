// A geometry file does not name its model, nor a model its clips, so the way back is an index of the documents.
import { LRUCache } from 'lru-cache';
import type { Format } from '../../asset/format';
import { openArchive } from '../../formats/zip/archiveIndex';
import type { FileSystem } from '../../io/fileSystem';
import { versionIn } from '../../io/versions';
import { rootEvidence } from '../resolver/dataRoots';
import type { Mount } from '../resolver/mounts';
import { gamePathOf, type Resolver } from '../resolver/resolver';
import { documentName } from './documentName';
import { ROOT_SEARCH_LENGTH, rootElementName } from './documentTypes';
import { parseHref } from './href';
import { scanDocuments } from './scan';
import { parseXml } from './xml';

interface IndexEntry {
  gamePath: string;
  isModel: boolean;
  /** In lower case: of a `Model` or `Geometry`, every `uid` and the game path of every geometry document. */
  keys: string[];
  /** In lower case: of any other, the game path of every model, animation set and clip that it names. */
  animationKeys: string[];
}

/** A pattern is several times quicker than the parser. It may find too much, as in a comment, but never too little. */
const KEY_PATTERN = /<uid\s*>\s*([\w-]+)|<Geometry\s[^<>]*?href\s*=\s*("[^"<]*"|'[^'<]*')/g;
const ANIMATION_PATTERN = /()<(?:Model|\w*AnimSet|SkelAnim|Anim)\s[^<>]*?href\s*=\s*("[^"<]*"|'[^'<]*')/g;

function keysOf(gamePath: string, text: string, pattern: RegExp): string[] {
  const keys: string[] = [];
  for (const [, uid, quoted] of text.matchAll(pattern)) {
    const href =
      quoted && parseHref(quoted.includes('&') ? parseXml(`<a href=${quoted}/>`).root.href : quoted.slice(1, -1));
    const key = href && href.kind === 'file' ? gamePathOf(href.name, gamePath) : uid;
    // A copy, because a slice of the text would keep all of it alive.
    if (key) keys.push(Buffer.from(key.toLowerCase()).toString());
  }
  return keys;
}

function entryOf(gamePath: string, text: string): IndexEntry | undefined {
  const type = rootElementName(text.slice(0, ROOT_SEARCH_LENGTH));
  if (type === 'Model' || type === 'Geometry')
    return { gamePath, isModel: type === 'Model', keys: keysOf(gamePath, text, KEY_PATTERN), animationKeys: [] };
  const animationKeys = /Anim/.test(text) ? keysOf(gamePath, text, ANIMATION_PATTERN) : [];
  return animationKeys.length > 0 ? { gamePath, isModel: false, keys: [], animationKeys } : undefined;
}

/** Of one folder or archive. It is shared by all who ask, so a search that is given up does not cancel it. */
export class GuidIndex {
  entries: IndexEntry[] = [];
  /** Every document, with its root element. */
  documents: { gamePath: string; type: string }[] = [];
  private byPath = new Map<string, { version?: string; type?: string; entry?: IndexEntry }>();
  private scanning?: Promise<void>;

  constructor(
    private readonly files: FileSystem,
    readonly mount: Mount,
  ) {}

  /** Reads the documents that are new or changed. An archive's never are: a changed archive has a new index. */
  update(): Promise<void> {
    return (this.scanning ??= this.scan().then(
      () => void (this.mount.archive ?? (this.scanning = undefined)),
      (error: unknown) => {
        this.scanning = undefined;
        // An archive that went away or is locked adds nothing this time.
        if ((error as NodeJS.ErrnoException).code === undefined) throw error;
      },
    ));
  }

  private async scan(): Promise<void> {
    const byPath: typeof this.byPath = new Map();
    const types = new Map<string, string>();
    await scanDocuments(this.files, this.mount, {
      needsReading: async ({ path, gamePath }) => {
        const version = versionIn(await this.files.stat(path).catch(() => undefined));
        const known = this.byPath.get(gamePath);
        byPath.set(gamePath, known?.version === version ? known : { version });
        return known?.version !== version;
      },
      wants(type, gamePath) {
        if (type !== undefined && !types.has(type)) types.set(type, Buffer.from(type).toString());
        byPath.set(gamePath, { ...byPath.get(gamePath), type: type && types.get(type) });
        return type !== 'AdvMapDesc';
      },
      visit: ({ gamePath }, text) => byPath.set(gamePath, { ...byPath.get(gamePath), entry: entryOf(gamePath, text) }),
    });
    this.byPath = byPath;
    this.documents = [...byPath].flatMap(([gamePath, { type }]) => (type ? { gamePath, type } : []));
    this.entries = [...byPath.values()].flatMap(({ entry }) => entry ?? []);
  }
}

const indices = new WeakMap<FileSystem, LRUCache<string, GuidIndex>>();

export function guidIndexOf(files: FileSystem, mount: Mount): GuidIndex {
  const cache = indices.get(files) ?? new LRUCache<string, GuidIndex>({ max: 2048 });
  indices.set(files, cache);
  const known = cache.get(mount.root);
  if (known && known.mount.archive === mount.archive && known.mount.isLoose === mount.isLoose) return known;
  const index = new GuidIndex(files, mount);
  cache.set(mount.root, index);
  return index;
}

/** The open file's own root, or none: a stray file is no reason to search a home folder that holds one named Maps. */
export async function ownMountsToSearch(files: FileSystem, { ownMounts: [own] }: Resolver): Promise<Mount[]> {
  return (own.archive ?? own.isLoose ?? (await rootEvidence(files, own.root)) === 'sure') ? [own] : [];
}

export const modelsIn: NonNullable<Format['modelsIn']> = async (root, files) => {
  const isFolder = (await files.stat(root))?.type === 'directory';
  const index = guidIndexOf(files, { root, archive: isFolder ? undefined : await openArchive(files, root) });
  await index.update();
  const named = new Set(index.entries.flatMap(({ keys }) => keys));
  const reached = index.entries.filter(({ isModel, gamePath }) => isModel || named.has(gamePath.toLowerCase()));
  return {
    models: reached.flatMap(({ isModel, gamePath }) =>
      isModel ? { member: gamePath, label: documentName(gamePath) } : [],
    ),
    used: new Set(reached.flatMap(({ keys }) => keys)),
  };
};
