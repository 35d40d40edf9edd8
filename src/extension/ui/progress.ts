import * as vscode from 'vscode';
import type { Progress, Task } from '../../io/task';
import { notificationText } from './plainText';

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
