import type { DecodeProgress, Environment } from '../asset/format';
import type { Report } from '../asset/report';
import type { DirectoryEntry, FileStat } from '../io/fileSystem';
import type { Method } from '../io/rpc/peer';
import type { Area } from './areas';

export interface EditorCall {
  /** It carries the path, so that a restarted worker can open the file again. */
  editor: { id: number; path: string };
  environment: Environment;
}

export interface JobCall {
  area: Area;
  job: string;
  params: unknown;
  environment: Environment;
  /** Set when a viewer asks. */
  editor?: EditorCall['editor'];
}

export interface OpenWishes {
  wantsPreview?: boolean;
  afresh?: boolean;
}

/** What the extension host asks of the worker. */
export interface WorkerCalls {
  job: Method<JobCall, unknown, DecodeProgress>;
  openDocument: Method<EditorCall & OpenWishes, { report: Report; dependencies: string[] }, DecodeProgress>;
  /** Has a viewer's area do what it can for the first picture before the page asks. */
  prepare: Method<EditorCall & { area: Area }, void, DecodeProgress>;
  thumbnail: Method<EditorCall, Uint8Array | null, DecodeProgress>;
  /** For a worker that ends with its one job, since the threads that it may start last as long as it does. */
  useCores: Method;
  closeDocument: Method<number>;
  versions: Method<{ paths: string[]; readAtMs?: number }, string[]>;
}

/** What the worker asks of the host: files that only VS Code can reach. */
export interface HostFileCalls {
  stat: Method<string, FileStat | undefined>;
  list: Method<string, DirectoryEntry[]>;
  read: Method<string, Uint8Array>;
  /** Whether something with an archive's name is one. The host may not wait for the disk to find out. */
  noteArchive: Method<{ path: string; isArchive: boolean }>;
}

/** A URI that is not on disk has the path `/@<scheme>-<number>/<its own path>` in the core. */
export const MOUNT_PATTERN = /^\/@[a-z][\w+.-]*-(\d+)(?=\/|$)/i;
