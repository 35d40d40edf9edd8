import * as vscode from 'vscode';
import { AssetError } from '../../asset/diagnostics';
import { formatNamed } from '../../catalog/identify';
import { childOf, folderOf } from '../../io/paths';
import type { Handlers } from '../../io/rpc/peer';
import type { GalleryHostCalls } from '../../viewers/gallery/messages';
import { registerCommand } from '../commands';
import { toPath, toUri } from '../locations';
import type { Services } from '../services';
import { activeUri } from '../targets';
import { viewTypeFor } from './viewTypes';

/** The folder or archive that was clicked. Otherwise the archive in front, or a folder of the workspace. */
async function rootOf(argument: unknown): Promise<vscode.Uri | undefined> {
  if (argument instanceof vscode.Uri) return argument;
  const active = activeUri();
  if (active && formatNamed(active.path)?.kind === 'archive') return active;
  const folders = vscode.workspace.workspaceFolders ?? [];
  if (folders.length > 0)
    return (folders.length === 1 ? folders[0] : await vscode.window.showWorkspaceFolderPick())?.uri;
  if (!active) throw new AssetError('Open a folder or an archive first.');
  return toUri(folderOf(toPath(active)));
}

export function registerGallery(services: Services): void {
  const { editors, extension } = services;
  const icon = (theme: string): vscode.Uri =>
    vscode.Uri.joinPath(extension.extensionUri, `media/files/gallery-${theme}.svg`);
  editors.setViewerHost('gallery', (editor): Handlers<GalleryHostCalls> => {
    // A folder's tab would get the icon of a text file.
    editor.panel.iconPath = { light: icon('light'), dark: icon('dark') };
    return {
      cookFailures: () => editors.cookFailures,
      async openItem({ route, isBeside }) {
        const path = childOf(editor.path, route);
        await editors.show(toUri(path), viewTypeFor(path), {
          viewColumn: isBeside ? vscode.ViewColumn.Beside : undefined,
          preserveFocus: isBeside,
        });
      },
    };
  });
  registerCommand(services, 'helio.showGallery', async (argument?: unknown) => {
    const root = await rootOf(argument);
    // Not as a preview tab, which the first file that is opened from it would replace.
    if (root) await editors.show(root, 'helio.gallery', { preview: false });
  });
}
