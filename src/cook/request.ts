// What the editor and the command line ask of cooking, and what they get back.
import type { Diagnostic } from '../asset/diagnostics';
import type { CookOptions } from './importer';
import type { CookState } from './status';
import type { SnapshotSettings } from './snapshot';

/** What counts of the options in a .meta: none, those that came from the command line, or all. */
export type Kept = 'nothing' | 'flags' | 'options';

export interface CookRequest extends SnapshotSettings {
  /** Sources, outputs and folders. */
  paths: readonly string[];
  flags?: Partial<CookOptions>;
  out?: string;
  /** With `options`, a source that is named is cooked again even if it is up to date, as a named output always is. */
  keeps?: Kept;
  /** Leaves out sources that have no .meta and no project. */
  skipsNew?: boolean;
  /** Replaces edited and foreign outputs. */
  force?: boolean;
  /** Of all that the paths lead to, these outputs alone. */
  only?: readonly string[];
}

/**
 * `outdated` is what a check says in place of cooking. `refused` left an edited or foreign output in place. `listed`
 * is for an orphan.
 */
export type Outcome = 'cooked' | 'unchanged' | 'outdated' | 'refused' | 'failed' | 'listed';

/** The state is the one after the run. For a cooked asset, the reason is why it was cooked. */
export interface CookResult extends CookState {
  outcome: Outcome;
  diagnostics: Diagnostic[];
  /** Besides the source, the files whose change, arrival or removal may put an end to the diagnostics. */
  causes?: string[];
}

/** How many files a folder cook passed over. */
export interface LeftOut {
  /** Sources that git ignores. */
  ignored: number;
  /** Images that only serve to edit another file. */
  working: number;
  /** Textures that are ready for a GPU, and are outputs in all but their .meta. */
  ready: number;
  /** Art that no importer claims, by extension. */
  unreadable: Record<string, number>;
}

export interface CookReport {
  /** In the order of their paths. */
  results: CookResult[];
  /** Faults of no single asset: in a helio.json, or of a path that was named. */
  diagnostics: Diagnostic[];
  leftOut: LeftOut;
  /** The folders in which a change could alter the results. */
  folders: string[];
}
