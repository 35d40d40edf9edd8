import { LRUCache } from 'lru-cache';
import { isAbort } from '../shell/host';
import { call } from './calls';

/** A multiple of every row length, so that no row lies in two pages. */
export const PAGE_BYTES = 3072;
const MAX_PAGES = 128;

export interface BytePage {
  bytes?: Uint8Array;
  styles?: Uint8Array;
}

type Part = keyof BytePage;

interface StoredPage extends BytePage {
  /** The version of the file that each part was last asked of. */
  versions: Partial<Record<Part, number>>;
}

/** The pages of the file that are in sight or were lately. */
export class PageStore {
  private readonly pages = new LRUCache<number, StoredPage>({ max: MAX_PAGES });
  private version = 0;
  private readonly loading = new Set<Part>();
  private wanted: number[] = [];

  constructor(
    private readonly onLoad: () => void,
    private readonly onFailure: (error: unknown) => void,
  ) {}

  pageAt(offset: number): BytePage {
    return this.pages.get(Math.floor(offset / PAGE_BYTES)) ?? {};
  }

  /** Up to `count` bytes, as far as they are loaded. */
  read(offset: number, count: number): Uint8Array {
    const bytes: number[] = [];
    for (let at = offset; at < offset + count; at++) {
      const byte = this.pageAt(at).bytes?.at(at % PAGE_BYTES);
      if (byte === undefined) break;
      bytes.push(byte);
    }
    return Uint8Array.from(bytes);
  }

  /** Loads what is in sight, then the cursor's bytes and a page to either side. Earlier wishes are dropped. */
  want(start: number, end: number, cursor: number, size: number): void {
    const [first, last] = [Math.floor(start / PAGE_BYTES), Math.floor((end - 1) / PAGE_BYTES)];
    const inSight = Array.from({ length: Math.max(0, last - first + 1) }, (_, index) => first + index);
    const atCursor = Math.floor(cursor / PAGE_BYTES);
    this.wanted = [...inSight, atCursor, last + 1, first - 1, atCursor + 1].filter(
      (page) => page >= 0 && page * PAGE_BYTES < size,
    );
    void this.load('bytes');
    void this.load('styles');
  }

  /** The old bytes stay on screen until the new ones come, so that nothing flashes. */
  invalidate(): void {
    this.version++;
  }

  /** One batch at a time: a drag across a large file then asks for where it is, not for all that it passed. */
  private async load(part: Part): Promise<void> {
    if (this.loading.has(part)) return;
    this.loading.add(part);
    try {
      for (;;) {
        const missing = [...new Set(this.wanted)].filter(
          (page) => this.pages.get(page)?.versions[part] !== this.version,
        );
        if (missing.length === 0) return;
        await Promise.all(missing.map((page) => this.loadPage(part, page)));
      }
    } finally {
      this.loading.delete(part);
    }
  }

  private async loadPage(part: Part, index: number): Promise<void> {
    const page = this.pages.get(index) ?? { versions: {} };
    page.versions[part] = this.version;
    this.pages.set(index, page);
    try {
      page[part] = await call(part, { offset: index * PAGE_BYTES, size: PAGE_BYTES });
      this.onLoad();
    } catch (error) {
      if (!isAbort(error)) this.onFailure(error);
    }
  }
}
