import { homedir } from 'node:os';
import { delimiter } from 'node:path';
import * as vscode from 'vscode';
import type { Environment } from '../asset/format';
import { resolve } from '../io/paths';
import { toPath } from './locations';

export const GAME_DATA_SETTING = 'helio.homm5.gameData';

/** Where references may lead, by the settings and the workspace's trust as they are now. */
export function currentEnvironment(): Environment {
  const folders = (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => toPath(uri));
  const named = [
    ...vscode.workspace.getConfiguration().get<string[]>(GAME_DATA_SETTING, []),
    ...(process.env.HOMM5_DATA?.split(delimiter) ?? []),
  ];
  return {
    gameData: named
      .filter(Boolean)
      .map((path) => resolve(folders.at(0) ?? homedir(), path.replace(/^~(?=[\\/])/, homedir()))),
    confinedTo: vscode.workspace.isTrusted ? undefined : folders,
  };
}

export function onDidChangeEnvironment(listener: () => void): vscode.Disposable {
  return vscode.Disposable.from(
    vscode.workspace.onDidChangeWorkspaceFolders(listener),
    vscode.workspace.onDidGrantWorkspaceTrust(listener),
    vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration(GAME_DATA_SETTING) && listener()),
  );
}
