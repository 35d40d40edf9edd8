import * as vscode from 'vscode';
import { statOnDisk } from '../io/disk';
import { registerCommand } from './commands';
import { toPath } from './locations';
import type { Services } from './services';

/** For the walkthrough, whose steps name a sample and the command to run on it. */
export function registerSamples(services: Services): void {
  const { extensionUri, globalStorageUri, extension } = services.extension;
  const { version } = extension.packageJSON as { version: string };
  // A copy, because the user is invited to cook and paint there, and an update replaces the extension's own folder.
  const samples = vscode.Uri.joinPath(vscode.Uri.file(globalStorageUri.fsPath), `samples-${version}`);

  registerCommand(services, 'helio.openSamples', async (name?: string, command: string = 'helio.preview') => {
    if (!statOnDisk(toPath(samples)))
      await vscode.workspace.fs.copy(vscode.Uri.joinPath(extensionUri, 'samples'), samples);
    if (name === undefined)
      return vscode.commands.executeCommand('vscode.openFolder', samples, { forceNewWindow: true });
    return vscode.commands.executeCommand(command, vscode.Uri.joinPath(samples, name));
  });
}
