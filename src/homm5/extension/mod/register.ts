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

/** Only a workspace with the game's documents gets the mod's commands in every folder's menu, and a search on each rename. */
function watchForMod({ extension }: Services): () => boolean {
  let hasMod = false;
  const found = (): unknown => hasMod || vscode.commands.executeCommand('setContext', 'helio.hasMod', (hasMod = true));
  const look = (): unknown =>
    vscode.workspace.findFiles('**/*.[xX][dD][bB]', undefined, 1).then(({ length }) => length > 0 && found());
  look();
  extension.subscriptions.push(
    vscode.workspace.onDidChangeWorkspaceFolders(look),
    vscode.workspace.onDidOpenTextDocument((document) => isXdb(document) && found()),
  );
  return () => hasMod;
}

export function registerHomm5(services: Services): void {
  registerGameData(services);
  registerModelSearch(services);
  registerXdbLinks(services);
  registerXdbPreview(services);
  registerXdbHelp(services, watchForMod(services));
  registerCheck(services, new XdbProblems(services));
  registerArtCommands(services);
  registerPack(services);
}
