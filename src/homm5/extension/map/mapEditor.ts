import { homedir } from 'node:os';
import { basename, dirname, join } from 'pathe';
import * as vscode from 'vscode';
import { AssetError } from '../../../asset/diagnostics';
import type { Editor } from '../../../extension/editors/editor';
import { enclosingArchive, isOnDisk, toPath, toUri } from '../../../extension/locations';
import type { Services } from '../../../extension/services';
import { targetUri } from '../../../extension/targets';
import { askToPick, confirm } from '../../../extension/ui/dialogs';
import { resolve } from '../../../io/paths';
import type { Handlers } from '../../../io/rpc/peer';
import type { ShellCalls } from '../../../viewers/messages';
import type { EditorHostCalls } from '../../mapEditor/messages';
import { floorOfName } from '../../terrain/names';
import { MAP_SIZES } from '../../terrain/terrain';
import type { MapView, TerrainHostCalls } from '../../viewer/messages';
import { EditedMap, MAP_EDITOR } from './editedMap';

const HISTORY_COMMANDS = { undo: 'undo', redo: 'redo', save: 'workbench.action.files.save' };

const SIZE_NAMES = ['Tiny', 'Small', 'Medium', 'Large', 'Extra large', 'Huge', 'Impossible'];

/** Where each viewer of a map looks, for the editor to start from. */
const views = new WeakMap<Editor, MapView>();

function pageCalls(map: EditedMap, editor: Editor): Handlers<EditorHostCalls & Pick<ShellCalls, 'open'>> {
  // These read what edits change, so they wait for those that came before them.
  const reads = ['ground', 'detail', 'map', 'textOf'].map((job) => [
    job,
    (params: unknown) => map.inTurn(() => editor.run(job, params)),
  ]);
  return {
    ...(Object.fromEntries(reads) as object),
    open: () => map.follow(),
    perform: (command) => map.perform(command),
    writeClipboard: async (text) => vscode.env.clipboard.writeText(text),
    history: () => map.history,
    async runHistory(action) {
      // A field that lost the focus to the button has sent its edit just before.
      await map.inTurn(() => Promise.resolve());
      await vscode.commands.executeCommand(HISTORY_COMMANDS[action]);
    },
  };
}

export function registerMapEditor({ extension, editors, jobs }: Services): void {
  const edited = new vscode.EventEmitter<vscode.CustomDocumentEditEvent<EditedMap>>();
  const maps = new WeakMap<vscode.WebviewPanel, EditedMap>();
  const provider: vscode.CustomEditorProvider<EditedMap> = {
    onDidChangeCustomDocument: edited.event,
    async openCustomDocument(uri, { backupId }) {
      if (!isOnDisk(toPath(uri)))
        throw new Error('This map is read-only. Run Helio: Edit Map, which extracts one from its archive.');
      const backup = backupId ? await vscode.workspace.fs.readFile(vscode.Uri.parse(backupId)) : undefined;
      return new EditedMap(uri, jobs, (event) => edited.fire(event), backup);
    },
    resolveCustomEditor(map, panel) {
      maps.set(panel, map);
      map.editor = editors.attach(map.uri, panel, 'mapEditor');
    },
    saveCustomDocument: (map) => map.save(),
    saveCustomDocumentAs: (map, target) => (target.toString() === map.uri.toString() ? map.save() : map.saveAs(target)),
    revertCustomDocument: (map) => map.revert(),
    backupCustomDocument: (map, { destination }) => map.backup(destination),
  };
  editors.setViewerHost('mapEditor', (editor) => pageCalls(maps.get(editor.panel)!, editor));
  editors.setViewerHost('terrain', (editor): Handlers<TerrainHostCalls> => ({
    noteView: (view) => void views.set(editor, view),
    editMap: async () => void (await vscode.commands.executeCommand('helio.editMap', editor.uri)),
  }));
  extension.subscriptions.push(edited, vscode.window.registerCustomEditorProvider(MAP_EDITOR, provider));
}

/** Undefined when the user cancels. */
async function extracted(descriptor: string): Promise<string | undefined> {
  const archive = enclosingArchive(descriptor);
  if (archive === undefined) return descriptor;
  const detail = 'An archive is read-only. Helio: Pack Map puts the edited map back into it.';
  if (!(await confirm(`Extract ${basename(archive)} to edit its map?`, detail, 'Extract'))) return undefined;
  const folder = await vscode.commands.executeCommand<string | undefined>('helio.extract', toUri(archive));
  return folder && folder + descriptor.slice(archive.length);
}

export async function editMapCommand({ jobs, editors }: Services, argument: unknown): Promise<void> {
  const path = toPath(targetUri(argument));
  const viewers = [editors.active, ...editors.all].filter((editor) => editor?.viewer === 'terrain');
  const viewer = viewers.find((editor) => dirname(editor!.path) === dirname(path));
  const found = await jobs.run('mapEditor', 'descriptorOf', path);
  if (found === undefined) {
    const cause = 'The editor needs a map’s descriptor, such as map.xdb, and found none here.';
    throw new AssetError(`${cause} Helio: Export Terrain Planes edits a terrain on its own.`, { file: path });
  }
  const descriptor = await extracted(found);
  if (descriptor === undefined) return;
  const floor = (viewer && views.get(viewer)?.floor) ?? floorOfName(path);
  editors.request(descriptor, 'mapEditor', { ...(viewer && views.get(viewer)), floor } satisfies MapView);
  await vscode.commands.executeCommand('vscode.openWith', toUri(descriptor), MAP_EDITOR, { preview: false });
}

export async function newMapCommand({ jobs }: Services, argument: unknown): Promise<void> {
  const title = 'New Map';
  const sizes = MAP_SIZES.map((size, index) => ({
    size,
    label: SIZE_NAMES[index],
    description: `${size} × ${size} tiles`,
  }));
  const size = (await askToPick(sizes, { title }))?.size;
  const floors = [false, true].map((hasUnderground) => ({
    hasUnderground,
    label: hasUnderground ? 'Surface and underground' : 'Surface only',
  }));
  const chosen = size && (await askToPick(floors, { title }));
  if (!chosen) return;
  const around = argument instanceof vscode.Uri ? argument : vscode.workspace.workspaceFolders?.at(0)?.uri;
  const parent = around && isOnDisk(toPath(around)) ? toPath(around) : resolve(homedir());
  const value = join(parent, 'NewMap');
  const name = await vscode.window.showInputBox({
    title,
    prompt: 'The map’s folder, whose name the map takes',
    value,
    valueSelection: [dirname(value).length + 1, value.length],
    ignoreFocusOut: true,
  });
  if (!name) return;
  const request = { folder: resolve(parent, name), size, hasUnderground: chosen.hasUnderground };
  const descriptor = await jobs.run('mapEditor', 'newMap', request);
  await vscode.commands.executeCommand('vscode.openWith', toUri(descriptor), MAP_EDITOR, { preview: false });
}
