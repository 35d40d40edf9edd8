import type { DecodeProgress, Environment } from '../asset/format';
import type { Report } from '../asset/report';
import type { DirectoryEntry, FileStat } from '../io/fileSystem';
import type { Method } from '../io/rpc/peer';
import type { Area } from './areas';

/** Names an editor's document. It carries the path, so that a restarted worker can open the file again. */
export interface EditorRef {
  id: number;
  path: string;
}

export interface EditorCall {
  editor: EditorRef;
  environment: Environment;
}

export interface JobCall {
  area: Area;
  job: string;
  params: unknown;
  environment: Environment;
  /** Set when a viewer asks. */
  editor?: EditorRef;
}

/** What the extension host asks of the worker. */
export interface WorkerCalls {
  job: Method<JobCall, unknown, DecodeProgress>;
  openDocument: Method<EditorCall, { report: Report; dependencies: string[] }, DecodeProgress>;
  /** Has a viewer's area do what it can for the first picture before the page asks. */
  prepare: Method<EditorCall & { area: Area }>;
  thumbnail: Method<EditorCall, Uint8Array | null>;
  /**
   * Whether a file that the editor shows has changed since it was decoded, or named in `notePageFiles`. Null when the
   * worker has been restarted and does not know the editor.
   */
  isOutdated: Method<EditorRef, boolean | null>;
  /** The files that a page reads besides its decode, as they are now. Each call replaces the list. */
  notePageFiles: Method<{ editor: EditorRef; paths: string[] }>;
  closeDocument: Method<EditorRef>;
  /** A watcher saw a change, which a size and a time stamp alone might miss. */
  forget: Method<string>;
}

/** What the worker asks of the host: files that only VS Code can reach. */
export interface HostFileCalls {
  stat: Method<string, FileStat | undefined>;
  list: Method<string, DirectoryEntry[]>;
  read: Method<string, Uint8Array>;
}

/** A URI that is not on disk has the path `/@<scheme>-<number>/<its own path>` in the core. */
export const MOUNT_PATTERN = /^\/@[a-z][\w+.-]*-(\d+)(?=\/|$)/i;
