import { setTimeout as delay } from 'node:timers/promises';
import type { ArchiveIndex } from '../../archive/archiveIndex';
import { guidIndexOf } from '../../homm5/xdb/guidIndex';
import type { FileSystem } from '../../io/fileSystem';
import { type RowPage, type RowQuery, ROWS_PER_PAGE } from '../../protocol/archive';
import { ArchiveOutline, type Outline } from './outline';

/** A small archive's models arrive within this time, and so show with its first rows rather than push them down. */
const PATIENCE_MS = 100;

/** Serves the pages of one version of an archive, and finds its models in the background. */
export class ArchiveBrowser {
  readonly indexed: Promise<void>;
  private readonly ready: Promise<unknown>;
  private readonly outline: ArchiveOutline;
  private isIndexing = true;
  private latest?: Outline & { query: string };

  constructor(
    files: FileSystem,
    readonly archive: ArchiveIndex,
  ) {
    this.outline = new ArchiveOutline(archive);
    const index = guidIndexOf(files, { root: archive.path, archive });
    this.indexed = index.update().then(() => {
      this.outline.setDocuments(index.entries);
      this.isIndexing = false;
      this.latest = undefined;
    });
    this.ready = Promise.race([this.indexed, delay(PATIENCE_MS)]);
  }

  async page({ page, ...request }: RowQuery & { page: number }): Promise<RowPage> {
    await this.ready;
    const query = JSON.stringify(request);
    if (this.latest?.query !== query) this.latest = { ...this.outline.outline(request), query };
    const { rows, matchCount } = this.latest;
    return {
      total: rows.length,
      rows: rows.slice(page * ROWS_PER_PAGE, (page + 1) * ROWS_PER_PAGE).map((row) => row()),
      matchCount,
      isIndexing: this.isIndexing,
    };
  }
}
