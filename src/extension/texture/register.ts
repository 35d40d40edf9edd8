import { basename } from 'pathe';
import * as vscode from 'vscode';
import { AssetError } from '../../asset/diagnostics';
import type { TextureRequest, TextureHostCalls, TextureJobs } from '../../viewers/texture/messages';
import type { Handlers } from '../../io/rpc/peer';
import { registerCommand } from '../commands';
import type { Editor } from '../editors/editor';
import { viewTypeFor } from '../editors/viewTypes';
import { askForExportTarget } from '../exportAs';
import { toPath, toUri } from '../locations';
import type { Services } from '../services';
import { targetUri } from '../targets';
import { tellInStatusBar } from '../ui/dialogs';
import { labelText } from '../ui/plainText';
import { chooseComparison, comparisonWith } from './chooseComparison';
import { trackCookedTextures } from './cookedTextures';

export function registerTextureTools(services: Services): void {
  const { editors } = services;
  trackCookedTextures(services);
  const compare = async (uri: vscode.Uri, request: TextureRequest): Promise<void> => {
    const path = toPath(uri);
    const isShowing = (editor: Editor): boolean => editor.viewer === 'texture' && editor.path === path;
    const editor = editors.request(path, 'texture', request) ?? editors.all.find(isShowing);
    if (editor) editor.panel.reveal();
    else await vscode.commands.executeCommand('helio.openAsset', uri);
  };

  editors.setViewerHost('texture', (editor): Handlers<TextureHostCalls> => ({
    pathOfUri: (uri) => toPath(vscode.Uri.parse(uri, true)),
    chooseComparison: () => void vscode.commands.executeCommand('helio.compare', editor.uri),
    async savePng(request) {
      // Taken first, since a render goes on while the dialog is open.
      const bytes = await editor.run('png', request);
      if (!bytes) throw new AssetError('The file changed just then. Save again.');
      const target = await askForExportTarget(services, editor.path, '.png', request);
      if (target === undefined) return;
      await editor.run('write', { target, bytes });
      tellInStatusBar(`Saved ${labelText(basename(target))}`);
    },
    async openNeighbour({ step, view }) {
      const { path, index, count } = (await editor.run('neighbour', step)) as TextureJobs['neighbour']['result'];
      if (path === undefined)
        return `This is the ${count === 1 ? 'only' : step > 0 ? 'last' : 'first'} image in its folder.`;
      editors.request(path, 'texture', { view } satisfies TextureRequest);
      tellInStatusBar(`Image ${index + 1} of ${count}`);
      await editors.show(toUri(path), viewTypeFor(path), { preview: true, viewColumn: editor.panel.viewColumn });
      return undefined;
    },
  }));

  // The Explorer gives the clicked file, and then the whole selection.
  registerCommand(services, 'helio.compare', async (argument?: unknown, selection?: unknown) => {
    const uri = targetUri(argument);
    const others = [selection]
      .flat()
      .filter((other): other is vscode.Uri => other instanceof vscode.Uri && other.toString() !== uri.toString());
    const comparison = others.length === 1 ? comparisonWith(others[0]) : await chooseComparison(services, uri);
    if (comparison) await compare(uri, { comparison });
  });

  registerCommand(services, 'helio.compareWithSource', (argument?: unknown, place?: TextureRequest['focus']) => {
    // The editor's title bar passes its group here.
    const focus = place?.x === undefined ? undefined : { ...place, mip: place.mip ?? 0 };
    return compare(targetUri(argument), { comparison: { kind: 'source' }, focus });
  });
}
