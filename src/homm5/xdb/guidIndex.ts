// A geometry file does not name its model, so the way back is an index of the documents that lead to one.
import { LRUCache } from 'lru-cache';
import { AssetError } from '../../asset/diagnostics';
import type { FileSystem } from '../../io/fileSystem';
import type { Mount } from '../resolver/mounts';
import { gamePathOf } from '../resolver/resolver';
import { parseHref } from './href';
import { type ScannedDocument, scanDocuments } from './scan';
import { child, childText, parseXml } from './xml';

/** A `Model` or `Geometry` document. Its keys are in lower case. */
export interface IndexEntry {
  gamePath: string;
  isModel: boolean;
  /** Its own, or that of a model's inline geometry. */
  uid?: string;
  /** The game path of a model's external geometry document. */
  geometry?: string;
}

const isIndexed = (type: string | undefined): boolean => type === 'Model' || type === 'Geometry';

/** A slice of a string keeps the whole string alive, and these outlast thousands of documents. */
const detached = (text: string): string => Buffer.from(text.toLowerCase()).toString();

async function entryOf(document: ScannedDocument): Promise<IndexEntry | undefined> {
  const { gamePath } = document;
  const text = await document.read(isIndexed);
  if (text === undefined) return undefined;
  try {
    const { root } = parseXml(text);
    if (root.name === 'Geometry') return { gamePath, isModel: false, uid: detached(childText(root, 'uid')) };
    const reference = child(root, 'Geometry');
    const href = parseHref(reference?.href);
    return href?.kind === 'file'
      ? { gamePath, isModel: true, geometry: detached(gamePathOf(href.name, gamePath) ?? '') }
      : { gamePath, isModel: true, uid: detached(childText(child(reference, 'Geometry'), 'uid')) };
  } catch (error) {
    if (error instanceof AssetError) return undefined;
    throw error;
  }
}

/** Of one folder or archive. It is shared by all who ask, so a search that is given up does not cancel it. */
export class GuidIndex {
  entries: IndexEntry[] = [];
  private byPath = new Map<string, { stamp: string; entry?: IndexEntry }>();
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
    const { files, mount } = this;
    const byPath: typeof this.byPath = new Map();
    const entries: IndexEntry[] = [];
    await scanDocuments(files, mount, async (document) => {
      const stat = mount.archive ? undefined : await files.stat(document.path).catch(() => undefined);
      const stamp = stat ? `${stat.size} ${stat.modifiedMs}` : '';
      const known = this.byPath.get(document.gamePath);
      const entry = known?.stamp === stamp ? known.entry : await entryOf(document);
      if (stat) byPath.set(document.gamePath, { stamp, entry });
      if (entry) entries.push(entry);
    });
    this.byPath = byPath;
    this.entries = entries;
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
