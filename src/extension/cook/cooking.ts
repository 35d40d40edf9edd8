import * as vscode from 'vscode';
import { toPath } from '../locations';
import type { Services } from '../services';
import type { Changes } from './changes';
import type { Importers } from './importers';
import type { CookProblems } from './problems';

/** What the parts of the cooking feature share. */
export interface Cooking extends Services {
  importers: Importers;
  changes: Changes;
  problems: CookProblems;
}

/** Cooking needs files on disk. */
export function diskFolders(): vscode.WorkspaceFolder[] {
  return (vscode.workspace.workspaceFolders ?? []).filter(({ uri }) => uri.scheme === 'file');
}

export function diskFolderPaths(): string[] {
  return diskFolders().map(({ uri }) => toPath(uri));
}
