import type { AssetKind } from '../../asset/description';
import type { Failures } from '../../cook/status';
import type { Method } from '../../io/rpc/peer';

/** In pixels of the PNG. */
export const THUMBNAIL_SIDE = 128;
export const MAX_ITEMS = 100_000;

export interface GalleryItem {
  /** From the folder or archive. */
  route: string;
  kind: AssetKind;
  /** Going by its name, and a `.meta` beside it. */
  isCooked: boolean;
}

export interface Listing {
  /** At most `MAX_ITEMS`, with those of a folder before those of its subfolders. */
  items: GalleryItem[];
  /** The words that `cookStates` may give. None where nothing can be cooked. */
  stateLabels: string[];
}

export interface Card {
  /** A data URL. */
  picture?: string;
  summary: string;
  /** The first error or warning. */
  problem?: { severity: 'error' | 'warning'; message: string };
  cookState?: string;
}

/** Answered on the worker. */
export interface GalleryJobs {
  list: Method<Failures, Listing>;
  card: Method<string, Card>;
  cookStates: Method<string[], (string | null)[]>;
  /** The paths whose change alters the list or these cards. */
  watchList: Method<string[], string[]>;
}

/** Answered in the extension host. */
export interface GalleryHostCalls {
  cookFailures: Method<void, Failures>;
  openItem: Method<{ route: string; isBeside: boolean }>;
}
