import * as vscode from 'vscode';
import { AssetError } from '../asset/diagnostics';

/** The file in the active tab, whichever kind of editor shows it. */
export function activeUri(): vscode.Uri | undefined {
  const input = vscode.window.tabGroups.activeTabGroup.activeTab?.input;
  return input instanceof vscode.TabInputCustom || input instanceof vscode.TabInputText ? input.uri : undefined;
}

/** The file that a command is for: its argument (a URI, one as text, or a tree item with one), else the active tab. */
export function targetUri(argument: unknown): vscode.Uri {
  if (argument instanceof vscode.Uri) return argument;
  if (typeof argument === 'string') return vscode.Uri.parse(argument, true);
  const { resourceUri } = Object(argument) as { resourceUri?: unknown };
  const uri = resourceUri instanceof vscode.Uri ? resourceUri : activeUri();
  if (!uri) throw new AssetError('Open a file first, or right-click one in the Explorer.');
  return uri;
}
