import * as vscode from 'vscode';
import { formatNamed } from '../../catalog/identify';
import { hasArchiveName, isSafeMemberName } from '../../formats/zip/archiveNames';
import { AssetError } from '../../asset/diagnostics';
import type { ArchiveHostCalls, RowKind } from '../../viewers/archive/messages';
import type { Handlers } from '../../io/rpc/peer';
import type { ViewType } from '../editors/viewTypes';
import { toUri } from '../locations';
import type { Services } from '../services';
import { notify, tellInStatusBar } from '../ui/dialogs';
import { registerExtract } from './extract';
import { registerArchiveFiles } from './fileSystem';

/** Other rows open in whatever editor is the default for their name. */
const VIEW_TYPE_OF_ROW: Partial<Record<RowKind, ViewType>> = { map: 'helio.terrain', model: 'helio.model' };

export function registerArchives(services: Services): void {
  const { editors } = services;
  registerArchiveFiles(services);
  registerExtract(services);
  editors.setViewerHost('archive', ({ path }): Handlers<ArchiveHostCalls> => {
    const uriOf = (member: string): vscode.Uri => {
      if (!isSafeMemberName(member)) throw new AssetError('This member’s name is no valid path.');
      return toUri(`${path}/${member}`);
    };
    return {
      async openMember({ member, kind, isBeside }) {
        if (!hasArchiveName(path)) return notify('info', 'To open its members, give the archive the extension .zip.');
        // Not as a preview tab, which would take the place of the archive's own.
        const options = isBeside ? { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true } : { preview: false };
        const viewType =
          kind === 'model' && formatNamed(member)?.kind === 'document' ? 'helio.document' : VIEW_TYPE_OF_ROW[kind];
        if (viewType) await editors.show(uriOf(member), viewType, options);
        else await vscode.commands.executeCommand('vscode.open', uriOf(member), options);
      },
      async runOnMember({ member, command }) {
        await vscode.commands.executeCommand(`helio.${command}`, uriOf(member));
      },
      runOnArchive: (command) => void vscode.commands.executeCommand(`helio.${command}`, toUri(path)),
      async copyText(text) {
        await vscode.env.clipboard.writeText(text);
        tellInStatusBar('Copied the path');
      },
    };
  });
}
