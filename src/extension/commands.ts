// What all commands share: their target, their progress and their failure.
import { basename } from 'pathe';
import * as vscode from 'vscode';
import { AssetError, type Diagnostic, positionText, type Severity, toDiagnostic } from '../asset/diagnostics';
import type { Progress, Task } from '../io/task';
import { isOnDisk, toPath } from './locations';
import type { Services } from './services';

/** Notifications turn `[label](target)` into a link, even a command link, so text from a file must not form one. */
function notificationText(text: string): string {
  return text.replaceAll('](', ']\u200b(');
}

/** Quick picks and the status bar turn `$(name)` into an icon, so text from a file must not form one. */
export function labelText(text: string): string {
  return text.replaceAll('$(', '\\$(');
}

export function diagnosticText(diagnostic: Diagnostic): string {
  const place = [diagnostic.file && basename(diagnostic.file), positionText(diagnostic)].filter(Boolean).join(', ');
  return place ? `${place}: ${diagnostic.message}` : diagnostic.message;
}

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

/** The dialog also offers other file systems, whose paths mean nothing to the disk. */
export async function askWhereToSave(options: vscode.SaveDialogOptions): Promise<string | undefined> {
  const uri = await vscode.window.showSaveDialog(options);
  if (!uri) return undefined;
  const path = toPath(uri);
  if (!isOnDisk(path)) throw new AssetError('Helio writes only to files on disk. Choose another folder.');
  return path;
}

/** A failure becomes a notification that names its cause, and a cancellation is silent. */
export function registerCommand<Arguments extends unknown[]>(
  { extension, log }: Services,
  id: string,
  run: (...parameters: Arguments) => unknown,
): void {
  const guarded = async (...parameters: Arguments): Promise<unknown> => {
    try {
      return await run(...parameters);
    } catch (error) {
      if (error instanceof Error && error.name === 'AbortError') return undefined;
      log.error(`${id}:`, error);
      notify('error', diagnosticText(toDiagnostic(error)));
      return undefined;
    }
  };
  extension.subscriptions.push(vscode.commands.registerCommand(id, guarded));
}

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

export function signalOf(token: vscode.CancellationToken): AbortSignal {
  const controller = new AbortController();
  if (token.isCancellationRequested) controller.abort();
  else token.onCancellationRequested(() => controller.abort());
  return controller.signal;
}

/** Runs `work` under a notification with a progress bar and a Cancel button. */
export async function withProgress<T>(title: string, work: (task: Task) => Promise<T>): Promise<T> {
  const options = { location: vscode.ProgressLocation.Notification, title: notificationText(title), cancellable: true };
  return vscode.window.withProgress(options, (bar, token) => {
    let shown = 0;
    const report = ({ fraction, message }: Progress): void => {
      bar.report({ increment: Math.max(0, fraction - shown) * 100, message: message && notificationText(message) });
      shown = Math.max(shown, fraction);
    };
    return work({ signal: signalOf(token), report });
  });
}
