import * as vscode from 'vscode';
import { registerCommand } from '../commands';
import type { Services } from '../services';
import { targetUri } from '../targets';
import { viewTypeFor } from './viewTypes';

type Place = { line?: number; preserveFocus?: boolean };

/** The commands that move between a file's text and its picture. */
export function registerOpenCommands(services: Services): void {
  registerCommand(services, 'helio.openAsText', async (argument?: unknown, place?: Place) => {
    const uri = targetUri(argument);
    const line = place?.line;
    if (line === undefined) return vscode.commands.executeCommand('vscode.openWith', uri, 'default');
    // A jump keeps the picture in sight.
    const shown = vscode.window.visibleTextEditors.find(({ document }) => document.uri.toString() === uri.toString());
    const selection = new vscode.Selection(line - 1, 0, line - 1, 0);
    // Opening it again would make its group the active one, whatever keeps the focus.
    if (shown && place?.preserveFocus) {
      shown.selection = selection;
      return shown.revealRange(selection, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
    }
    return vscode.commands.executeCommand('vscode.openWith', uri, 'default', {
      viewColumn: shown?.viewColumn ?? vscode.ViewColumn.Beside,
      preserveFocus: place?.preserveFocus,
      selection,
    });
  });

  const preview = (argument: unknown, viewColumn?: vscode.ViewColumn): Thenable<unknown> => {
    const uri = targetUri(argument);
    return vscode.commands.executeCommand('vscode.openWith', uri, viewTypeFor(uri.path), { viewColumn });
  };
  registerCommand(services, 'helio.openAsset', (argument?: unknown) => preview(argument));
  registerCommand(services, 'helio.preview', (argument?: unknown) => preview(argument, vscode.ViewColumn.Beside));
}
