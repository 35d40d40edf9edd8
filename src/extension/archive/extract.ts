import { basename, dirname, extname, join } from 'pathe';
import * as vscode from 'vscode';
import { countOf } from '../../asset/description';
import { AssetError } from '../../asset/diagnostics';
import { registerCommand } from '../commands';
import { enclosingArchive, isOnDisk, toPath, toUri } from '../locations';
import type { Services } from '../services';
import { targetUri } from '../targets';
import { askToPick, notify, showFolderAction } from '../ui/dialogs';
import { labelText, listText } from '../ui/plainText';
import { withProgress } from '../ui/progress';

async function askForFolder(path: string): Promise<vscode.Uri | undefined> {
  const archive = enclosingArchive(path) ?? path;
  const beside = isOnDisk(archive) ? join(dirname(archive), basename(archive, extname(archive))) : undefined;
  const items = [
    ...(beside ? [{ label: '$(new-folder) Beside the archive', description: labelText(beside), beside }] : []),
    { label: '$(folder-opened) Choose a folder...', beside: undefined },
  ];
  const choice = await askToPick(items, { title: `Extract ${basename(path)} to` });
  if (!choice || choice.beside) return choice?.beside ? toUri(choice.beside) : undefined;
  const defaultUri = beside ? toUri(dirname(beside)) : undefined;
  const options = { canSelectFiles: false, canSelectFolders: true, openLabel: 'Extract Here', defaultUri };
  return (await vscode.window.showOpenDialog(options))?.at(0);
}

/** Undefined when the user cancels. */
async function askToReplace(existing: string[]): Promise<boolean | undefined> {
  const detail = listText(existing);
  const question = `The folder already holds ${countOf(existing.length, 'file')} of the archive’s.`;
  const answer = await vscode.window.showWarningMessage(question, { modal: true, detail }, 'Keep Existing', 'Replace');
  return answer === undefined ? undefined : answer === 'Replace';
}

export function registerExtract(services: Services): void {
  const { jobs, log } = services;
  // From the Explorer the second argument is the selection, so only a single URI counts as a destination.
  // It gives the folder, once everything is there.
  registerCommand(services, 'helio.extract', async (argument?: unknown, destination?: unknown) => {
    const path = toPath(targetUri(argument));
    const target = destination instanceof vscode.Uri ? destination : await askForFolder(path);
    if (!target) return;
    const folder = toPath(target);
    if (!isOnDisk(folder)) throw new AssetError('Files can be extracted only to a folder on disk.');
    const existing = await jobs.runApart('archive', 'existingMembers', { path, folder });
    const force = existing.length > 0 && (await askToReplace(existing));
    if (force === undefined) return;
    const { written, diagnostics } = await withProgress(`Extracting ${basename(path)}`, (task) =>
      jobs.runApart('archive', 'extract', { path, folder, force }, task),
    );
    const done = `Extracted ${countOf(written, 'file')} to ${folder}.`;
    for (const { message } of diagnostics) log.warn(`${path}: ${message}`);
    const error = diagnostics.find(({ severity }) => severity === 'error');
    if (error) return notify('error', `${done} ${error.message}`, { 'Show Log': () => log.show() });
    const warnings = diagnostics.map(({ message }) => message);
    notify(warnings.length > 0 ? 'warning' : 'info', [done, ...warnings].join(' '), showFolderAction(folder));
    return folder;
  });
}
