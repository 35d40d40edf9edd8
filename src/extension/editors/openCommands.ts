import * as vscode from 'vscode';
import { registerCommand, targetUri } from '../commands';
import type { Services } from '../services';

const VIEW_TYPE_OF_NAME: [RegExp, string][] = [
  [/\.(png|jpe?g|bmp|tga)$/i, 'helio.image'],
  [/\.obj$/i, 'helio.model'],
  [/\.xdb$/i, 'helio.document'],
  [/\.(p[pgbnaf]m|dds|htex)$/i, 'helio.texture'],
  [/terrain\.bin$/i, 'helio.terrain'],
  [/\.(h5[mucp]|pak)$/i, 'helio.archive'],
  [/\.zip$/i, 'helio.zip'],
];

/** The commands that move between a file's text and its picture. */
export function registerOpenCommands(services: Services): void {
  registerCommand(
    services,
    'helio.openAsText',
    async (argument?: unknown, place?: { line?: number; preserveFocus?: boolean }) => {
      const uri = targetUri(argument);
      const line = place?.line;
      if (line === undefined) return vscode.commands.executeCommand('vscode.openWith', uri, 'default');
      // A jump keeps the picture in sight.
      const shown = vscode.window.visibleTextEditors.find(({ document }) => document.uri.toString() === uri.toString());
      return vscode.commands.executeCommand('vscode.openWith', uri, 'default', {
        viewColumn: shown?.viewColumn ?? vscode.ViewColumn.Beside,
        preserveFocus: place?.preserveFocus,
        selection: new vscode.Range(line - 1, 0, line - 1, 0),
      });
    },
  );

  const preview = (argument: unknown, viewColumn?: vscode.ViewColumn): Thenable<unknown> => {
    const uri = targetUri(argument);
    const viewType = VIEW_TYPE_OF_NAME.find(([pattern]) => pattern.test(uri.path))?.[1] ?? 'helio.model';
    return vscode.commands.executeCommand('vscode.openWith', uri, viewType, { viewColumn });
  };
  registerCommand(services, 'helio.openAsset', (argument?: unknown) => preview(argument));
  registerCommand(services, 'helio.preview', (argument?: unknown) => preview(argument, vscode.ViewColumn.Beside));
}
