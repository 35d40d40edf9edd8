// What the editor and the command line ask of cooking, and what they get back.
import type { Diagnostic } from '../asset/diagnostics';
import type { CookOptions } from './importer';
import type { CookState } from './status';
import type { SurveySettings } from './survey';

export interface CookRequest extends SurveySettings {
  /** Sources, outputs and folders. */
  paths: readonly string[];
  /**
   * `cook` brings all that is named up to date with its project and `flags`. `reimport` cooks it again with its recorded
   * options. `refresh` keeps each record's flags, and leaves out sources that have no record and no project. `list`
   * keeps the flags too, leaves nothing out and writes nothing.
   */
  mode: 'cook' | 'reimport' | 'refresh' | 'list';
  flags?: Partial<CookOptions>;
  out?: string;
  /** Writes nothing. */
  check?: boolean;
  /** Replaces edited and foreign outputs. With a list of outputs, those alone are cooked and reported. */
  force?: boolean | readonly string[];
  /** For a watcher: an edited or foreign output is left alone without cooking to see whether it is right. */
  isUnattended?: boolean;
  /** A texture whose full-size mip has a lower PSNR fails. */
  minPsnr?: number;
  /** A warning or an orphan is an error. */
  strict?: boolean;
  /** The most threads to use. Default: one for each core. */
  workers?: number;
  /** The caller has nothing else to do, so a small run may cook on its thread and save the start of another. */
  mayBlock?: boolean;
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
}

export interface CookReport {
  /** In the order of their paths. */
  results: CookResult[];
  /** Faults of no single asset: in a helio.json, or of a path that was named. */
  diagnostics: Diagnostic[];
  /** Sources that were left out because git ignores them. */
  ignoredCount: number;
  /** The folders in which a change could alter the results. */
  folders: string[];
}
