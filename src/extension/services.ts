import type * as vscode from 'vscode';
import type { Editors } from './editors/editors';
import type { JobRunner } from './jobRunner';

/** What every feature is given when it registers. */
export interface Services {
  extension: vscode.ExtensionContext;
  jobs: JobRunner;
  editors: Editors;
  log: vscode.LogOutputChannel;
}
