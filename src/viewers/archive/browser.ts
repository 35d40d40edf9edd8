import { setTimeout as delay } from 'node:timers/promises';
import type { ArchiveIndex } from '../../formats/zip/archiveIndex';
import { formatNamed } from '../../catalog/identify';
import { guidIndexOf } from '../../homm5/xdb/guidIndex';
import type { FileSystem } from '../../io/fileSystem';
import { type ArchiveRow, type RowPage, type RowQuery, ROWS_PER_PAGE } from './messages';
import { ArchiveOutline, type Outline } from './outline';

/** A small archive's models arrive within this time, and so show with its first rows rather than push them down. */
const PATIENCE_MS = 100;

const withFormat = (row: ArchiveRow): ArchiveRow => ({
  ...row,
  format: formatNamed(`/${row.member}`)?.id,
});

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

  async indexOf({ key, ...query }: RowQuery & { key: string }): Promise<number | undefined> {
    const index = (await this.outlineFor(query)).rows.findIndex((row) => row().key === key);
    return index < 0 ? undefined : index;
  }

  async page({ page, ...query }: RowQuery & { page: number }): Promise<RowPage> {
    const { rows, matchCount } = await this.outlineFor(query);
    return {
      total: rows.length,
      rows: rows.slice(page * ROWS_PER_PAGE, (page + 1) * ROWS_PER_PAGE).map((row) => withFormat(row())),
      matchCount,
      isIndexing: this.isIndexing,
    };
  }

  private async outlineFor(request: RowQuery): Promise<Outline> {
    await this.ready;
    const query = JSON.stringify(request);
    if (this.latest?.query !== query) this.latest = { ...this.outline.outline(request), query };
    return this.latest;
  }
}
