import * as vscode from 'vscode';
import { claimHovers } from '../../../extension/inspect/pathHover';
import type { Services } from '../../../extension/services';

const LANGUAGES = ['wavefront-obj', 'wavefront-mtl'];

/** VS Code would log a cancelled request as a fault. */
function unlessCancelled<Result>(token: vscode.CancellationToken, work: Promise<Result>): Promise<Result | undefined> {
  return work.catch((error: unknown) => {
    if (token.isCancellationRequested) return undefined;
    throw error;
  });
}

/** Links and hovers in OBJ and MTL text. */
export function registerObjText(services: Services): void {
  claimHovers(({ languageId }, before) => LANGUAGES.includes(languageId) && !before.trimStart().startsWith('#'));
  services.extension.subscriptions.push(
    vscode.languages.registerDocumentLinkProvider(LANGUAGES, {
      provideDocumentLinks: async (document, token) =>
        unlessCancelled(token, (await import('./links')).linksOf(services, document, token)),
    }),
    vscode.languages.registerHoverProvider(LANGUAGES, {
      provideHover: async (document, position, token) =>
        unlessCancelled(token, (await import('./hovers')).hoverAt(services, document, position, token)),
    }),
  );
}
