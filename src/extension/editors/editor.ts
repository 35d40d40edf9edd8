import { basename } from 'pathe';
import * as vscode from 'vscode';
import { AssetError, type Diagnostic } from '../../asset/diagnostics';
import type { DecodeProgress } from '../../asset/format';
import type { Region } from '../../asset/links';
import type { Report } from '../../asset/report';
import type { Task } from '../../io/task';
import type { EventMessage, PageSettings, ShellCalls, ShellEvents, ViewerName } from '../../viewers/messages';
import { type CallOptions, dispatchTo, type Handlers, Peer, type RpcMessage } from '../../io/rpc/peer';
import { sendInPieces } from '../../io/rpc/pieces';
import type { EditorCall } from '../../worker/calls';
import { currentEnvironment, onDidChangeEnvironment } from '../environment';
import { FileWatch } from './fileWatch';
import type { JobRunner } from '../jobRunner';
import { toPath, toUri } from '../locations';
import { VIEW_TYPE_OF_KIND, VIEW_TYPES } from './viewTypes';

/** A viewer's calls that need VS Code. Any other call of its page goes to the worker area of the same name. */
export type ViewerHost = (editor: Editor) => object;

export interface EditorOwner {
  jobs: JobRunner;
  bundles: vscode.Uri;
  hosts: Map<ViewerName, ViewerHost>;
  /** By viewer and path, as the page that is to take one may not exist yet. */
  requests: Map<string, unknown>;
  onReport(editor: Editor): void;
  onPageFault(editor: Editor, message: string): void;
}

/** A file that brings the worker down is not tried for ever. */
const MAX_RECOVERIES = 2;

let nextId = 0;

/** The page runs only our bundle, and can fetch nothing but our own files. */
function pageHtml(webview: vscode.Webview, bundles: vscode.Uri, viewer: ViewerName, fileName: string): string {
  const debugWebgl = vscode.workspace.getConfiguration('helio').get('debug.webgl', false);
  const settings: PageSettings = { fileName, debugWebgl };
  const url = (name: string): string => webview.asWebviewUri(vscode.Uri.joinPath(bundles, name)).toString();
  const own = webview.cspSource;
  const policy = `default-src 'none'; script-src ${own} 'wasm-unsafe-eval'; style-src ${own}; img-src blob: data:`;
  return `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="stylesheet" href="${url(`${viewer}.css`)}">
</head>
<body data-state="loading" data-viewer="${viewer}" data-settings="${encodeURIComponent(JSON.stringify(settings))}">
<script src="${url(`${viewer}.js`)}"></script>
</body>
</html>`;
}

/** One open tab: its page, the calls between them, and the watch on its files. */
export class Editor implements vscode.Disposable {
  readonly path: string;
  /** Whatever is put here is disposed when the tab closes. */
  readonly subscriptions: vscode.Disposable[] = [];
  /** Of the latest decode. The hex view decodes nothing and has none. */
  report?: Report;
  /** Of the file that the picture is made from, where that is not the editor's own. */
  shownReport?: Report;
  pageProblems?: Diagnostic[];
  private shownPath: string | null = null;

  private readonly id = nextId++;
  private readonly closed = new AbortController();
  private readonly watch: FileWatch;
  private readonly peer: Peer<object>;
  private handlers: object = {};
  private dependencies: string[] = [];
  private watchedForPage: string[] = [];
  private openedAtMs = Date.now();
  private opensAfresh = false;
  private recoveries = 0;
  private hasPageDrawn = false;
  private isReportWaiting = false;
  private highlighted: Region | null = null;

  constructor(
    readonly uri: vscode.Uri,
    readonly panel: vscode.WebviewPanel,
    public viewer: ViewerName,
    private readonly owner: EditorOwner,
  ) {
    const { webview } = panel;
    this.path = toPath(uri);
    this.peer = new Peer(
      sendInPieces((message) => this.closed.signal.aborted || webview.postMessage(message)),
      (method, params, task) => this.dispatch(method, params, task),
    );
    const follow = (): void => {
      this.recoveries = 0;
      this.announceChange();
    };
    this.watch = new FileWatch(owner.jobs, follow, () => this.isFollowed);
    this.subscriptions.push(
      this.watch,
      owner.jobs.onDidRestart(() => this.recoveries++ < MAX_RECOVERIES && this.announceChange()),
      owner.jobs.keepAlive(),
      onDidChangeEnvironment(follow),
      // A hidden page is destroyed, so what it asked for can stop.
      panel.onDidChangeViewState(() => panel.visible || this.peer.disconnect(new AssetError('The page is hidden.'))),
      webview.onDidReceiveMessage((message: RpcMessage) => this.peer.receive(message)),
    );
    webview.options = { enableScripts: true, localResourceRoots: [owner.bundles] };
    this.showPage(viewer);
    this.watchFiles();
    if (this.isAssetViewer) this.workAhead().catch(() => undefined);
  }

  /** A hidden page misses it, so whatever must survive is also something that the page asks for when it starts. */
  notify<Events = ShellEvents>(
    ...[name, value]: { [Name in keyof Events & string]: [Name, Events[Name]] }[keyof Events & string]
  ): void {
    if (!this.closed.signal.aborted)
      void this.panel.webview.postMessage({ type: 'event', name, value } satisfies EventMessage);
  }

  /** For an editor that writes, whose facts are not those of its file. */
  setReport(report: Report): void {
    this.report = report;
    this.announceReport(this.hasPageDrawn);
  }

  highlight(region: Region | null): void {
    this.highlighted = region;
    this.notify('highlight', region);
  }

  /** Runs a job of the viewer's worker area on this editor's document. */
  run(job: string, params: unknown, options?: CallOptions<DecodeProgress>): Promise<unknown> {
    return this.owner.jobs.call('job', { ...this.workerCall(), area: this.viewer, job, params }, options);
  }

  dispose(): void {
    this.closed.abort();
    this.peer.disconnect(new AssetError('The editor was closed.'));
    this.owner.jobs.call('closeDocument', this.id).catch(() => undefined);
    vscode.Disposable.from(...this.subscriptions).dispose();
  }

  /** The hex view and an editor that writes stay what they are, and decode only what they ask for. */
  private get isAssetViewer(): boolean {
    return Object.values(VIEW_TYPE_OF_KIND).some((viewType) => VIEW_TYPES[viewType] === this.viewer);
  }

  /** A hidden page does not load again, so the problems that it listed would stay after they were mended. */
  private get isFollowed(): boolean {
    const listed = [...(this.report?.diagnostics ?? []), ...(this.pageProblems ?? [])];
    return this.panel.visible || listed.some(({ severity }) => severity !== 'info');
  }

  private workerCall(): EditorCall {
    return { editor: { id: this.id, path: this.path }, environment: currentEnvironment() };
  }

  /** Runs while VS Code builds the page, whose own calls then find the work done. */
  private async workAhead(): Promise<void> {
    const { signal } = this.closed;
    const report = await this.open({ signal });
    if (report.description)
      await this.owner.jobs.call('prepare', { ...this.workerCall(), area: this.viewer }, { signal });
  }

  private showPage(viewer: ViewerName): void {
    this.viewer = viewer;
    this.handlers = { ...this.shellHandlers(), ...this.owner.hosts.get(viewer)?.(this) };
    this.panel.webview.html = pageHtml(this.panel.webview, this.owner.bundles, viewer, basename(this.path));
  }

  private watchFiles(): void {
    const paths = [this.path, ...this.watchedForPage, ...this.dependencies];
    if (!this.closed.signal.aborted) this.watch.set(paths, this.openedAtMs);
  }

  /** Decodes and draws the file again, for a change that none of its dependencies tells of. */
  reload(): void {
    this.opensAfresh = true;
    this.announceChange();
  }

  /** Now, or once the page has drawn, since the status bar's repaint would compete with the picture. */
  private announceReport(isNow: boolean): void {
    this.isReportWaiting = !isNow;
    if (isNow) this.owner.onReport(this);
  }

  private announceChange(): void {
    this.openedAtMs = Date.now();
    this.notify('fileChanged', undefined);
    if (this.panel.visible || !this.isFollowed) return;
    this.pageProblems = undefined;
    this.open({ signal: this.closed.signal }).catch(() => undefined);
  }

  private async open(options: CallOptions<DecodeProgress>): Promise<Report> {
    this.openedAtMs = Date.now();
    const call = { ...this.workerCall(), wantsPreview: !this.hasPageDrawn, afresh: this.opensAfresh };
    this.opensAfresh = false;
    const { report, dependencies } = await this.owner.jobs.call('openDocument', call, options);
    this.report = report;
    this.dependencies = dependencies;
    this.watchFiles();
    this.announceReport(!this.panel.visible);
    // The name chose the page, but the bytes decide.
    const viewType = report.description && VIEW_TYPE_OF_KIND[report.description.kind];
    if (viewType && this.isAssetViewer && VIEW_TYPES[viewType] !== this.viewer) this.showPage(VIEW_TYPES[viewType]);
    return report;
  }

  private dispatch(method: string, params: unknown, task: Task<unknown>): unknown {
    if (Object.hasOwn(this.handlers, method)) return dispatchTo(this.handlers)(method, params, task);
    return this.run(method, params, task);
  }

  private shellHandlers(): Handlers<ShellCalls> {
    const run = async (command: string, ...parameters: unknown[]): Promise<void> => {
      await vscode.commands.executeCommand(command, ...parameters);
    };
    return {
      waitingHighlight: () => this.highlighted,
      takeRequest: () => {
        const key = `${this.viewer} ${this.path}`;
        const request = this.owner.requests.get(key) ?? null;
        this.owner.requests.delete(key);
        return request;
      },
      open: (_, task) => this.open(task),
      drawn: () => {
        this.hasPageDrawn = true;
        if (this.isReportWaiting) this.announceReport(true);
      },
      thumbnail: (_, { signal }) => this.owner.jobs.call('thumbnail', this.workerCall(), { signal }),
      watchAlso: (paths) => {
        this.watchedForPage = paths;
        this.watchFiles();
      },
      showFile: async (path) => {
        this.shownPath = path;
        const shown =
          path === null ? undefined : await this.owner.jobs.run('inspect', 'inspect', { path, isThorough: true });
        if (path === this.shownPath) this.shownReport = shown?.report;
        this.owner.onReport(this);
        return shown?.report ?? null;
      },
      pageProblems: (diagnostics) => {
        this.pageProblems = diagnostics;
        this.owner.onReport(this);
      },
      runAction: (action) => run(`helio.${action}`, this.uri),
      goTo: ({ file = this.path, offset, ...place }) =>
        place.line === undefined
          ? run('helio.showHexDump', toUri(file), { offset })
          : run('helio.openAsText', toUri(file), place),
      revealPick: ({ pick, path = this.path, opensNothing }) =>
        run('helio.revealPick', toUri(path), pick, opensNothing),
      pageFault: (message) => this.owner.onPageFault(this, message),
    };
  }
}
