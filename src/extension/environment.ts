import { homedir } from 'node:os';
import { delimiter } from 'node:path';
import * as vscode from 'vscode';
import type { Environment } from '../asset/format';
import { resolve } from '../io/paths';
import { toPath } from './locations';

const CODE_PAGE_SETTING = 'helio.archives.codePage';
const gameDataSources: { setting: string; variable: string }[] = [];

/** Names a setting and an environment variable that list a game's folders and archives. */
export function addGameDataSource(setting: string, variable: string): void {
  gameDataSources.push({ setting, variable });
}

/** Where references may lead, by the settings and the workspace's trust as they are now. */
export function currentEnvironment(): Environment {
  const folders = (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => toPath(uri));
  const named = gameDataSources.flatMap(({ setting, variable }) => [
    ...vscode.workspace.getConfiguration().get<string[]>(setting, []),
    ...(process.env[variable]?.split(delimiter) ?? []),
  ]);
  return {
    gameData: named
      .filter(Boolean)
      .map((path) => resolve(folders.at(0) ?? homedir(), path.replace(/^~(?=[\\/])/, homedir()))),
    workspaceFolders: folders,
    codePage:
      vscode.workspace.getConfiguration().get<string>(CODE_PAGE_SETTING) || process.env.HELIO_CODE_PAGE || undefined,
    confinedTo: vscode.workspace.isTrusted ? undefined : folders,
  };
}

export function onDidChangeEnvironment(listener: () => void): vscode.Disposable {
  return vscode.Disposable.from(
    vscode.workspace.onDidChangeWorkspaceFolders(listener),
    vscode.workspace.onDidGrantWorkspaceTrust(listener),
    vscode.workspace.onDidChangeConfiguration(
      (event) =>
        [{ setting: CODE_PAGE_SETTING }, ...gameDataSources].some(({ setting }) =>
          event.affectsConfiguration(setting),
        ) && listener(),
    ),
  );
}
