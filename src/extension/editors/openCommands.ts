import * as vscode from 'vscode';
import type { Position } from '../../asset/diagnostics';
import { registerCommand } from '../commands';
import { toPath } from '../locations';
import type { Services } from '../services';
import { targetUri } from '../targets';
import { tellInStatusBar } from '../ui/dialogs';
import { viewTypeFor } from './viewTypes';

type Place = Position & { preserveFocus?: boolean };

/** Readers count lines in the saved file, and the text editor may show unsaved edits. */
async function lineInEditor({ jobs }: Services, uri: vscode.Uri, line: number): Promise<number> {
  const document = vscode.workspace.textDocuments.find((one) => one.uri.toString() === uri.toString());
  if (!document?.isDirty) return line;
  const edited = await jobs.run('inspect', 'editedLine', { path: toPath(uri), text: document.getText(), line });
  if (edited.isChanged) tellInStatusBar('That line has unsaved changes. The viewer shows the saved file.');
  return edited.line;
}

/** The commands that move between a file's text and its picture. */
export function registerOpenCommands(services: Services): void {
  registerCommand(services, 'helio.openAsText', async (argument?: unknown, place?: Place) => {
    const uri = targetUri(argument);
    if (place?.line === undefined) return vscode.commands.executeCommand('vscode.openWith', uri, 'default');
    const start = new vscode.Position((await lineInEditor(services, uri, place.line)) - 1, (place.column ?? 1) - 1);
    // A jump keeps the picture in sight.
    const shown = vscode.window.visibleTextEditors.find(({ document }) => document.uri.toString() === uri.toString());
    const selection = new vscode.Selection(start, start);
    // Opening it again would make its group the active one, whatever keeps the focus.
    if (shown && place.preserveFocus) {
      shown.selection = selection;
      return shown.revealRange(selection, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
    }
    return vscode.commands.executeCommand('vscode.openWith', uri, 'default', {
      viewColumn: shown?.viewColumn ?? vscode.ViewColumn.Beside,
      preserveFocus: place.preserveFocus,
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
