import * as vscode from 'vscode';
import { countOf, formatTime } from '../../../asset/description';
import { AssetError } from '../../../asset/diagnostics';
import { registerCommand } from '../../../extension/commands';
import { addGameDataSource, currentEnvironment } from '../../../extension/environment';
import { isOnDisk, toPath, toUri } from '../../../extension/locations';
import type { Services } from '../../../extension/services';
import { targetUri } from '../../../extension/targets';
import { askToPick, confirm, notify } from '../../../extension/ui/dialogs';
import { labelText } from '../../../extension/ui/plainText';
import { isXdb, placeOf } from './xdbDocuments';

const GAME_DATA_SETTING = 'helio.homm5.gameData';

async function chooseGameFolder({ jobs }: Services): Promise<void> {
  const chosen = await vscode.window.showOpenDialog({
    title: 'Choose the folder of Heroes of Might and Magic V, which holds data/*.pak',
    openLabel: 'Use This Folder',
    canSelectFiles: false,
    canSelectFolders: true,
  });
  if (!chosen?.length) return;
  const path = toPath(chosen[0]);
  if (!isOnDisk(path)) throw new AssetError('Choose a folder on the machine that holds the workspace.');
  const { archiveCount, hasLooseFiles } = await jobs.run('homm5', 'describeGameData', path);
  const doubt = 'It has no data/*.pak, and none of the folders of an unpacked archive, such as bin or MapObjects.';
  if (archiveCount === 0 && !hasLooseFiles && !(await confirm(`${path} holds no game data.`, doubt, 'Use Anyway')))
    return;

  if (!currentEnvironment().gameData.includes(path)) {
    const settings = vscode.workspace.getConfiguration();
    const values = settings.inspect<string[]>(GAME_DATA_SETTING);
    // A list in the workspace's settings hides the user's, so it is the one to add to.
    const inWorkspace = vscode.workspace.isTrusted ? values?.workspaceValue : undefined;
    await settings.update(GAME_DATA_SETTING, [...(inWorkspace ?? values?.globalValue ?? []), path], !inWorkspace);
  }
  const archives = archiveCount ? ` and its ${countOf(archiveCount, 'archive')}` : '';
  notify('info', `References now also resolve in ${path}${archives}.`, {
    'Open Setting': () => vscode.commands.executeCommand('workbench.action.openSettings', GAME_DATA_SETTING),
  });
}

/** The file that the cursor's link names, when the command is for the document that is being edited. */
async function hrefAtCursor({ jobs }: Services, uri: vscode.Uri): Promise<string | undefined> {
  const editor = vscode.window.activeTextEditor;
  if (editor?.document.uri.toString() !== uri.toString() || !isXdb(editor.document)) return undefined;
  const link = await jobs.run('homm5', 'linkAt', placeOf(editor.document, editor.selection.active));
  return link?.isFile ? link.name : undefined;
}

async function showCopies(services: Services, argument: unknown, named: unknown): Promise<void> {
  const uri = targetUri(argument);
  const href = typeof named === 'string' ? named : await hrefAtCursor(services, uri);
  const { gamePath, copies } = await services.jobs.run('homm5', 'copies', { path: toPath(uri), href });
  if (copies.length === 0)
    return notify('warning', `/${gamePath} was not found.`, {
      'Choose Game Folder...': () => chooseGameFolder(services),
    });
  const items = copies.map(({ path, root, modifiedMs, standing }, index) => ({
    path,
    iconPath: new vscode.ThemeIcon(index === 0 ? 'check' : 'blank'),
    label: labelText(root.slice(root.lastIndexOf('/') + 1)),
    description: `${formatTime(modifiedMs)} · ${standing}`,
    detail: labelText(path),
  }));
  const hint =
    currentEnvironment().gameData.length > 0 ? '' : ' No game folder is set, so only this root was searched.';
  const choice = await askToPick(items, {
    title: `Copies of /${gamePath}`,
    placeHolder: `Pick one to open it.${hint}`,
  });
  if (choice) await vscode.commands.executeCommand('vscode.open', toUri(choice.path));
}

export function registerGameData(services: Services): void {
  addGameDataSource(GAME_DATA_SETTING, 'HOMM5_DATA');
  registerCommand(services, 'helio.chooseGameFolder', () => chooseGameFolder(services));
  registerCommand(services, 'helio.showCopies', (argument?: unknown, href?: unknown) =>
    showCopies(services, argument, href),
  );
}
