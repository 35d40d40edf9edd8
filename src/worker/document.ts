import type { JobContext, OpenDocument } from '../catalog/job';
import type { Opened } from '../catalog/open';

/** What the worker knows of one editor: the version of its file that it shows. */
export class EditorDocument implements OpenDocument {
  private lastWithAsset?: Opened;
  private opening?: Promise<unknown>;

  constructor(readonly path: string) {}

  open(context: JobContext): Promise<Opened> {
    const opening = context.open(this.path);
    this.opening = opening.then((opened) => opened.asset && (this.lastWithAsset = opened)).catch(() => undefined);
    return opening;
  }

  /** Waits for a decode that is under way, so a page can ask for its data without waiting for `open` to answer. */
  async shown(context: JobContext): Promise<Opened> {
    await this.opening;
    return this.lastWithAsset ?? context.open(this.path);
  }
}
