import * as vscode from 'vscode';
import { AssetError } from '../../asset/diagnostics';
import type { PicturePick } from '../../asset/links';
import { payloadOf } from '../../asset/records';
import { looksLikeAsset } from '../../catalog/identify';
import type { FileRange } from '../../viewers/inspect/byteRanges';
import type { ByteRange, HexHostCalls, RecordRow } from '../../viewers/inspect/messages';
import type { Handlers } from '../../io/rpc/peer';
import { registerCommand } from '../commands';
import type { Editor } from '../editors/editor';
import { toPath } from '../locations';
import type { Services } from '../services';
import { targetUri } from '../targets';
import { copyAsHex, saveBytes } from './byteActions';
import { InspectView } from './inspectView';
import { InspectItem } from './items';
import { Links } from './links';
import { pathHover } from './pathHover';
import { groupsShowing, isHelioTab } from './tabs';

async function focusTree(): Promise<void> {
  await vscode.commands.executeCommand('helio.inspect.focus');
}

function hexHost(services: Services, links: Links, editor: Editor): Handlers<HexHostCalls> {
  const { path } = editor;
  links.hexOpened(editor);
  return {
    async didSelect({ chain, opensTree }) {
      links.bytesChosen(editor, chain);
      if (opensTree) await focusTree();
    },
    copyHex: ({ offset, size }) => copyAsHex(services, { path, offset, size }),
    save: ({ offset, size, name }) => saveBytes(services, { path, offset, size }, name),
  };
}

function registerRecordCommands(services: Services): void {
  const register = (name: string, run: (row: RecordRow, payload: FileRange) => unknown): void =>
    registerCommand(services, `helio.records.${name}`, (item?: unknown) => {
      if (!(item instanceof InspectItem && item.row)) throw new AssetError('Right-click a record in the Inspect view.');
      return run(item.row, { path: toPath(item.uri), ...payloadOf(item.row) });
    });
  register('copyPath', ({ path }) => vscode.env.clipboard.writeText(path));
  register('copyHex', (_, payload) => copyAsHex(services, payload));
  register('savePayload', ({ name }, payload) => saveBytes(services, payload, name));
  registerCommand(services, 'helio.records.copyValue', (item?: InspectItem) =>
    vscode.env.clipboard.writeText(item?.value ?? ''),
  );
}

export function registerInspector(services: Services): void {
  const tree = new InspectView(services);
  const links = new Links(services, tree);
  services.editors.setViewerHost('hex', (editor) => hexHost(services, links, editor));
  services.extension.subscriptions.push(
    tree,
    tree.onDidSelect(({ uri, row }) => links.recordChosen(uri, row).catch((error: Error) => services.log.error(error))),
    vscode.languages.registerHoverProvider('*', {
      provideHover: (document, position, token) => pathHover(services, document, position, token),
    }),
  );

  registerCommand(services, 'helio.inspect', async (argument?: unknown) => {
    const uri = targetUri(argument);
    const isAsset = looksLikeAsset(uri.path);
    if (!groupsShowing(uri).some(({ activeTab }) => isAsset || isHelioTab(activeTab)))
      await (isAsset ? vscode.commands.executeCommand('helio.openAsset', uri) : links.showBytes(uri));
    tree.show(uri);
    await focusTree();
  });
  registerCommand(services, 'helio.showHexDump', (argument?: unknown, range?: Partial<ByteRange>) => {
    if (argument instanceof InspectItem) {
      const { uri, row } = argument;
      return links.showBytes(uri, row && { offset: row.offset, size: row.size, path: row.path });
    }
    // Menus pass their own second argument, which has no offset.
    const { offset, size = 1 } = range ?? {};
    return links.showBytes(targetUri(argument), offset === undefined ? undefined : { offset, size });
  });
  registerCommand(services, 'helio.revealPick', (argument: unknown, pick: PicturePick, opensNothing?: boolean) =>
    links.picked(targetUri(argument), pick, opensNothing),
  );
  registerRecordCommands(services);
}
