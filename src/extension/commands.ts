import * as vscode from 'vscode';
import { toDiagnostic } from '../asset/diagnostics';
import type { Services } from './services';
import { notify } from './ui/dialogs';
import { diagnosticText } from './ui/plainText';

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
