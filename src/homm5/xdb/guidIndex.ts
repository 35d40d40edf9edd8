// A geometry file does not name its model, so the way back is an index of the documents that lead to one.
import { LRUCache } from 'lru-cache';
import type { Format } from '../../asset/format';
import { openArchive } from '../../formats/zip/archiveIndex';
import type { FileSystem } from '../../io/fileSystem';
import { versionIn } from '../../io/versions';
import type { Mount } from '../resolver/mounts';
import { gamePathOf } from '../resolver/resolver';
import { documentName } from './documentName';
import { ROOT_SEARCH_LENGTH, rootElementName } from './documentTypes';
import { parseHref } from './href';
import { scanDocuments } from './scan';
import { parseXml } from './xml';

/** A `Model` or `Geometry` document. */
interface IndexEntry {
  gamePath: string;
  isModel: boolean;
  /** In lower case: every `uid` in it, and the game path of every geometry document that it refers to. */
  keys: string[];
}

/** A pattern is several times quicker than the parser. It may find too much, as in a comment, but never too little. */
const KEY_PATTERN = /<uid\s*>\s*([\w-]+)|<Geometry\s[^<>]*?href\s*=\s*("[^"<]*"|'[^'<]*')/g;

function entryOf(gamePath: string, text: string): IndexEntry {
  const keys: string[] = [];
  for (const [, uid, quoted] of text.matchAll(KEY_PATTERN)) {
    const href =
      quoted && parseHref(quoted.includes('&') ? parseXml(`<a href=${quoted}/>`).root.href : quoted.slice(1, -1));
    const key = href && href.kind === 'file' ? gamePathOf(href.name, gamePath) : uid;
    // A copy, because a slice of the text would keep all of it alive.
    if (key) keys.push(Buffer.from(key.toLowerCase()).toString());
  }
  return { gamePath, isModel: rootElementName(text.slice(0, ROOT_SEARCH_LENGTH)) === 'Model', keys };
}

/** Of one folder or archive. It is shared by all who ask, so a search that is given up does not cancel it. */
export class GuidIndex {
  entries: IndexEntry[] = [];
  private byPath = new Map<string, { version?: string; entry?: IndexEntry }>();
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
    await scanDocuments(this.files, this.mount, {
      needsReading: async ({ path, gamePath }) => {
        const version = versionIn(await this.files.stat(path).catch(() => undefined));
        const known = this.byPath.get(gamePath);
        byPath.set(gamePath, known?.version === version ? known : { version });
        return known?.version !== version;
      },
      wants: (type) => type === 'Model' || type === 'Geometry',
      visit: ({ gamePath }, text) => byPath.set(gamePath, { ...byPath.get(gamePath), entry: entryOf(gamePath, text) }),
    });
    this.byPath = byPath;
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

export const modelsIn: NonNullable<Format['modelsIn']> = async (path, files) => {
  const index = guidIndexOf(files, { root: path, archive: await openArchive(files, path) });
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
