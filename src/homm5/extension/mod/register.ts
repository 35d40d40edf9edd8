import * as vscode from 'vscode';
import type { Services } from '../../../extension/services';
import { registerArtCommands } from './artCommands';
import { registerCheck } from './checkCommand';
import { registerGameData } from './gameData';
import { registerModelSearch } from './modelSearch';
import { registerPack } from './packCommand';
import { isXdb } from './xdbDocuments';
import { registerXdbHelp } from './xdbHelp';
import { registerXdbLinks } from './xdbLinks';
import { registerXdbPreview } from './xdbPreview';
import { XdbProblems } from './xdbProblems';

/** Only a workspace with the game's documents gets the mod's commands in every folder's menu. */
function registerModMenus({ extension }: Services): void {
  const show = (): unknown => vscode.commands.executeCommand('setContext', 'helio.hasMod', true);
  const look = (): unknown =>
    vscode.workspace.findFiles('**/*.xdb', undefined, 1).then(({ length }) => length > 0 && show());
  look();
  extension.subscriptions.push(
    vscode.workspace.onDidChangeWorkspaceFolders(look),
    vscode.workspace.onDidOpenTextDocument((document) => isXdb(document) && show()),
  );
}

export function registerHomm5(services: Services): void {
  registerModMenus(services);
  registerGameData(services);
  registerModelSearch(services);
  registerXdbLinks(services);
  registerXdbPreview(services);
  registerXdbHelp(services);
  registerCheck(services, new XdbProblems(services));
  registerArtCommands(services);
  registerPack(services);
}
