import * as vscode from 'vscode';
import type { CompareRequest, TextureHostCalls } from '../../viewers/texture/messages';
import type { Handlers } from '../../io/rpc/peer';
import { registerCommand } from '../commands';
import type { Editor } from '../editors/editor';
import { toPath } from '../locations';
import type { Services } from '../services';
import { targetUri } from '../targets';
import { chooseComparison, comparisonWith } from './chooseComparison';

export function registerTextureTools(services: Services): void {
  const { editors } = services;
  const compare = async (uri: vscode.Uri, request: CompareRequest): Promise<void> => {
    const path = toPath(uri);
    const isShowing = (editor: Editor): boolean => editor.viewer === 'texture' && editor.path === path;
    const editor = editors.request(path, 'texture', request) ?? editors.all.find(isShowing);
    if (editor) editor.panel.reveal();
    else await vscode.commands.executeCommand('helio.openAsset', uri);
  };

  editors.setViewerHost('texture', (editor): Handlers<TextureHostCalls> => ({
    pathOfUri: (uri) => toPath(vscode.Uri.parse(uri, true)),
    chooseComparison: () => void vscode.commands.executeCommand('helio.compare', editor.uri),
    savePng: (surface) => void vscode.commands.executeCommand('helio.export', editor.uri, surface),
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

  registerCommand(services, 'helio.compareWithSource', (argument?: unknown, place?: CompareRequest['focus']) => {
    // The editor's title bar passes its group here.
    const focus = place?.x === undefined ? undefined : { ...place, mip: place.mip ?? 0 };
    return compare(targetUri(argument), { comparison: { kind: 'source' }, focus });
  });
}
