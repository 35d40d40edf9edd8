import type { OpenContext } from '../asset/format';
import type { Opened } from './open';
import type { Api } from '../io/rpc/peer';

export interface JobContext extends OpenContext {
  /** Decodes a file, or gives the result of a recent decode if neither it nor its dependencies have changed. */
  open(path: string): Promise<Opened>;
}

/** One editor's file. It lasts until the editor closes, so it can key a WeakMap of what a viewer wants to keep. */
export interface OpenDocument {
  readonly path: string;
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
