import * as vscode from 'vscode';
import type { Failures } from '../../cook/status';
import type { ViewerName } from '../../viewers/messages';
import type { JobRunner } from '../jobRunner';
import { toPath, toUri } from '../locations';
import { targetUri } from '../targets';
import { Editor, type EditorOwner, type ViewerHost } from './editor';
import { VIEW_TYPES, type ViewType } from './viewTypes';

/** Registers the custom editors and knows which are open. */
export class Editors implements vscode.Disposable {
  private readonly open = new Set<Editor>();
  private readonly changed = new vscode.EventEmitter<Editor>();
  private readonly owner: EditorOwner;
  private readonly registrations: vscode.Disposable[];

  /** Only the editor remembers why a cook failed. Hovers, the Inspect view and galleries say so too. */
  cookFailures: Failures = {};

  /** An editor opened, closed, gained or lost the focus, or decoded its file anew. */
  readonly onDidChange = this.changed.event;

  constructor(extensionUri: vscode.Uri, jobs: JobRunner, onPageFault: EditorOwner['onPageFault']) {
    const bundles = vscode.Uri.joinPath(extensionUri, 'dist', 'webview');
    const onReport = (editor: Editor): void => this.changed.fire(editor);
    this.owner = { jobs, bundles, hosts: new Map(), requests: new Map(), onPageFault, onReport };
    this.registrations = Object.entries(VIEW_TYPES).map(([viewType, viewer]) =>
      vscode.window.registerCustomEditorProvider(
        viewType,
        {
          openCustomDocument: (uri) => ({ uri, dispose() {} }),
          resolveCustomEditor: ({ uri }, panel) => void this.attach(uri, panel, viewer),
        },
        { supportsMultipleEditorsPerDocument: true },
      ),
    );
  }

  get all(): Editor[] {
    return [...this.open];
  }

  get active(): Editor | undefined {
    return this.all.find(({ panel }) => panel.active);
  }

  /** The file that a command is for. In the active viewer that is the one whose picture it shows. */
  shownUri(argument: unknown): vscode.Uri {
    const uri = targetUri(argument);
    const { active } = this;
    return active?.shownReport && active.path === toPath(uri) ? toUri(active.shownReport.path) : uri;
  }

  setCookFailures(failures: Failures): void {
    this.cookFailures = failures;
    for (const editor of this.open) if (editor.viewer === 'gallery') editor.reload();
  }

  setViewerHost(viewer: ViewerName, host: ViewerHost): void {
    this.owner.hosts.set(viewer, host);
  }

  /** Leaves a request for the file's next page, and gives the editor that was told of it if one is in sight. */
  request(path: string, viewer: ViewerName, request: unknown): Editor | undefined {
    this.owner.requests.set(`${viewer} ${path}`, request);
    // A page that is on its way out of sight must not take what is meant for another.
    const inSight = [this.active, ...this.open].find(
      (one) => one?.viewer === viewer && one.path === path && one.panel.visible,
    );
    inSight?.notify('requestWaiting', undefined);
    return inSight;
  }

  /** Opens the file in one of our editors, or brings forward the tab that already shows it there. */
  async show(
    uri: vscode.Uri,
    viewType: ViewType,
    options: vscode.TextDocumentShowOptions = {},
  ): Promise<Editor | undefined> {
    const matching = (): Editor[] =>
      this.all.filter((editor) => editor.panel.viewType === viewType && editor.uri.toString() === uri.toString());
    const viewColumn =
      (matching().find(({ panel }) => panel.visible) ?? matching().at(0))?.panel.viewColumn ?? options.viewColumn;
    await vscode.commands.executeCommand('vscode.openWith', uri, viewType, { ...options, viewColumn });
    return matching().find(({ panel }) => panel.visible) ?? matching().at(-1);
  }

  dispose(): void {
    vscode.Disposable.from(...this.registrations, ...this.open, this.changed).dispose();
  }

  /** Puts a viewer's page into a tab. A custom editor that has a provider of its own calls this too. */
  attach(uri: vscode.Uri, panel: vscode.WebviewPanel, viewer: ViewerName): Editor {
    const editor = new Editor(uri, panel, viewer, this.owner);
    this.open.add(editor);
    editor.subscriptions.push(
      editor.panel.onDidChangeViewState(() => this.changed.fire(editor)),
      editor.panel.onDidDispose(() => {
        this.open.delete(editor);
        editor.dispose();
        this.changed.fire(editor);
      }),
    );
    this.changed.fire(editor);
    return editor;
  }
}
