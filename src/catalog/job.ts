import type { OpenContext } from '../asset/format';
import type { Opened } from './open';
import type { Api } from '../io/rpc/peer';

export interface JobContext extends OpenContext {
  /** Decodes a file, or gives the result of a recent decode if neither it nor its dependencies have changed. */
  open(path: string): Promise<Opened>;
}

/** One editor's file. It lasts until the editor closes, so it can key a WeakMap of what a viewer wants to keep. */
export class OpenDocument {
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

export interface ViewerContext extends JobContext {
  document: OpenDocument;
  /** The version that the page last opened with an asset in it. It stays the same while the file changes. */
  shown(): Promise<Opened>;
}

/** A viewer's calls that are answered on the worker. */
export type ViewerJobs<Methods extends Api<Methods>> = {
  [Name in keyof Methods]: (
    params: Methods[Name]['params'],
    context: ViewerContext,
  ) => Methods[Name]['result'] | Promise<Methods[Name]['result']>;
};
