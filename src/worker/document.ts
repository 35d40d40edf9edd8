import type { Opened } from '../catalog/open';
import type { FileSystem } from '../io/fileSystem';
import { stampOf } from '../io/stamp';
import { type AssetCache, MAX_POLLED_PATHS } from './assetCache';
import { MOUNT_PATTERN } from './calls';
import type { JobContext, OpenDocument } from '../catalog/job';

/** What the worker knows of one editor: the version of its file that it shows, and whether that is still current. */
export class EditorDocument implements OpenDocument {
  private lastWithAsset?: Opened;
  /** Unset while another decode is under way. */
  private latest?: Opened;
  private opening?: Promise<unknown>;
  private pageFiles?: { paths: string[]; stamp: Promise<string> };

  constructor(
    readonly path: string,
    private readonly assets: AssetCache,
    private readonly files: FileSystem,
  ) {}

  get hasShown(): boolean {
    return this.lastWithAsset !== undefined;
  }

  open(context: JobContext): Promise<Opened> {
    this.latest = undefined;
    const opening = context.open(this.path).then((opened) => {
      this.latest = opened;
      if (opened.asset) this.lastWithAsset = opened;
      return opened;
    });
    this.opening = opening.catch(() => undefined);
    return opening;
  }

  /** Waits for a decode that is under way, so a page can ask for its data without waiting for `open` to answer. */
  async shown(context: JobContext): Promise<Opened> {
    await this.opening;
    return this.lastWithAsset ?? context.open(this.path);
  }

  notePageFiles(all: readonly string[]): void {
    const paths = all.filter((path) => !MOUNT_PATTERN.test(path)).slice(0, MAX_POLLED_PATHS);
    this.pageFiles = { paths, stamp: stampOf(this.files, paths) };
  }

  async isOutdated(): Promise<boolean> {
    const { pageFiles, latest, files } = this;
    if (pageFiles && (await pageFiles.stamp) !== (await stampOf(files, pageFiles.paths))) return true;
    return latest !== undefined && this.assets.isOutdated(latest, files);
  }
}
