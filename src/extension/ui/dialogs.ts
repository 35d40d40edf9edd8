import * as vscode from 'vscode';
import { AssetError, type Severity } from '../../asset/diagnostics';
import { isOnDisk, toPath, toUri } from '../locations';
import { notificationText } from './plainText';

const STATUS_MS = 5000;

const SHOW = {
  info: vscode.window.showInformationMessage,
  warning: vscode.window.showWarningMessage,
  error: vscode.window.showErrorMessage,
};

/** A notification that the command does not wait for. `actions` are its buttons, by label. */
export function notify(severity: Severity, text: string, actions: Record<string, () => unknown> = {}): void {
  void SHOW[severity](notificationText(text), ...Object.keys(actions)).then((label) => label && actions[label]());
}

/** Asks in a modal dialog before something is replaced or deleted. */
export async function confirm(question: string, detail: string, button: string): Promise<boolean> {
  return (await vscode.window.showWarningMessage(question, { modal: true, detail }, button)) === button;
}

/** A quick pick that stays open when a viewer finishes loading and takes the focus. */
export function askToPick<Item extends vscode.QuickPickItem>(
  items: readonly Item[] | Thenable<readonly Item[]>,
  options: vscode.QuickPickOptions,
): Thenable<Item | undefined> {
  return vscode.window.showQuickPick(items, { ...options, ignoreFocusOut: true });
}

/** The dialog also offers other file systems, whose paths mean nothing to the disk. */
export async function askWhereToSave(options: vscode.SaveDialogOptions): Promise<string | undefined> {
  const uri = await vscode.window.showSaveDialog(options);
  if (!uri) return undefined;
  const path = toPath(uri);
  if (!isOnDisk(path)) throw new AssetError('Helio writes only to files on disk. Choose another folder.');
  return path;
}

/** A notification's button for a folder that a command wrote. The Explorer can show only what is in the workspace. */
export function showFolderAction(folder: string): Record<string, () => unknown> {
  const uri = toUri(folder);
  const show = (): unknown =>
    vscode.workspace.getWorkspaceFolder(uri)
      ? vscode.commands.executeCommand('revealInExplorer', uri)
      : vscode.commands.executeCommand('vscode.openFolder', uri, { forceNewWindow: true });
  return { 'Show Folder': show };
}

/** For what needs no answer and is not worth a notification. */
export function tellInStatusBar(text: string): void {
  vscode.window.setStatusBarMessage(text, STATUS_MS);
}
