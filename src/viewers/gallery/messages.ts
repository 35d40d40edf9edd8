import type { AssetKind } from '../../asset/description';
import type { Diagnostic } from '../../asset/diagnostics';
import type { Failures, State } from '../../cook/status';
import type { Method } from '../../io/rpc/peer';

/** In pixels of the PNG. */
export const THUMBNAIL_SIDE = 128;

export interface GalleryItem {
  /** From the folder or archive. */
  route: string;
  kind: AssetKind;
  /** Going by its name, and a `.meta` beside it. */
  isCooked: boolean;
}

export interface Listing {
  /** Those of a folder come before those of its subfolders. */
  items: GalleryItem[];
  /** What is left out, and why. */
  warnings: Diagnostic[];
  /** Absent where nothing can be cooked. */
  stateLabels?: Record<State, string>;
}

export interface Card {
  /** A data URL. */
  picture?: string;
  summary: string;
  /** The first error or warning. */
  problem?: { severity: 'error' | 'warning'; message: string };
  cookState?: State;
}

/** Answered on the worker. */
export interface GalleryJobs {
  list: Method<Failures, Listing>;
  card: Method<string, Card>;
  cookStates: Method<string[], (State | null)[]>;
  /** The paths whose change alters the list or these cards. */
  watchList: Method<string[], string[]>;
}

/** Answered in the extension host. */
export interface GalleryHostCalls {
  cookFailures: Method<void, Failures>;
  openItem: Method<{ route: string; isBeside: boolean }>;
}
