import { basename, join } from 'pathe';
import * as vscode from 'vscode';
import type { Report } from '../../asset/report';
import { looksLikeAsset } from '../../catalog/identify';
import type { RecordRow } from '../../viewers/inspect/messages';
import { onDidChangeEnvironment } from '../environment';
import { FileWatch } from '../editors/fileWatch';
import { toPath } from '../locations';
import type { Services } from '../services';
import { activeUri } from '../targets';
import { type InspectItem, InspectItems } from './items';
import { groupsShowing, isHelioTab, isSameUri } from './tabs';

/** A file that is written without pause reloads the view this often. */
const RELOAD_MS = 400;

/** The Inspect view. It reads and watches nothing while it is hidden. */
export class InspectView implements vscode.TreeDataProvider<InspectItem>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<undefined>();
  private readonly selected = new vscode.EventEmitter<{ uri: vscode.Uri; row?: RecordRow }>();
  readonly onDidChangeTreeData = this.changed.event;
  /** The user chose a row, or the view left its file. */
  readonly onDidSelect = this.selected.event;

  private readonly view: vscode.TreeView<InspectItem>;
  private readonly watch: FileWatch;
  private readonly disposables: vscode.Disposable[];
  private items?: InspectItems;
  private lastActive?: vscode.Uri;
  private lastReport?: Report;
  private reloadTimer?: NodeJS.Timeout;
  private selectedId?: string;
  private waitingChain?: readonly RecordRow[];
  private revealingChain?: readonly RecordRow[];
  private revealing = Promise.resolve();

  constructor(private readonly services: Services) {
    this.view = vscode.window.createTreeView('helio.inspect', { treeDataProvider: this, showCollapseAll: true });
    this.watch = new FileWatch(services.jobs, () => this.reloadSoon());
    this.disposables = [
      this.view,
      this.watch,
      this.changed,
      this.selected,
      this.view.onDidChangeVisibility(() => this.reload()),
      this.view.onDidChangeSelection(({ selection }) => this.select(selection.at(0))),
      vscode.window.tabGroups.onDidChangeTabs(() => this.followActiveTab()),
      vscode.window.tabGroups.onDidChangeTabGroups(() => this.followActiveTab()),
      services.editors.onDidChange(() => this.followReport()),
      onDidChangeEnvironment(() => this.reload()),
    ];
    this.followActiveTab();
  }

  show(uri: vscode.Uri | undefined): void {
    if (isSameUri(uri, this.items?.uri)) return;
    if (this.items) this.selected.fire({ uri: this.items.uri });
    this.items = uri && new InspectItems(this.services, uri);
    this.view.description = uri && basename(uri.path);
    this.waitingChain = this.revealingChain = this.selectedId = undefined;
    this.reload();
  }

  /** Selects the last record of the chain, now or when the view is next visible. */
  reveal(uri: vscode.Uri, chain: readonly RecordRow[]): void {
    this.show(uri);
    this.waitingChain = chain;
    this.revealWaiting();
  }

  getTreeItem(item: InspectItem): InspectItem {
    return item;
  }

  getParent({ parent }: InspectItem): InspectItem | undefined {
    return parent;
  }

  async getChildren(item?: InspectItem): Promise<InspectItem[]> {
    const { items } = this;
    if (!items) return [];
    try {
      return item ? ((await item.children?.()) ?? []) : await this.topRows(items);
    } catch (error) {
      return [items.failure(item, error)];
    }
  }

  async resolveTreeItem(
    shown: vscode.TreeItem,
    item: InspectItem,
    token: vscode.CancellationToken,
  ): Promise<vscode.TreeItem> {
    // Without a tooltip of ours, VS Code shows the label.
    shown.tooltip ??= await Promise.resolve(item.makeTooltip?.(token)).catch(() => undefined);
    return shown;
  }

  dispose(): void {
    clearTimeout(this.reloadTimer);
    vscode.Disposable.from(...this.disposables).dispose();
  }

  private async topRows(items: InspectItems): Promise<InspectItem[]> {
    const path = toPath(items.uri);
    this.lastReport = this.editorReport();
    const readAtMs = Date.now();
    const request = { path, isThorough: !!this.lastReport, failures: this.services.editors.cookFailures };
    const inspection = await this.services.jobs.run('inspect', 'inspect', request);
    if (items === this.items && this.view.visible) {
      const workspace = inspection.cook && vscode.workspace.getWorkspaceFolder(items.uri);
      const rules = workspace ? [join(toPath(workspace.uri), 'helio.json')] : [];
      this.watch.set([path, ...rules, ...inspection.dependencies], readAtMs);
      if (inspection.cook?.state === 'checking') this.reloadSoon();
    }
    return items.top(inspection);
  }

  private editorReport(): Report | undefined {
    return this.services.editors.all.find(({ uri, report }) => report && isSameUri(uri, this.items?.uri))?.report;
  }

  /** A file that is no asset leaves the view as it is, for as long as its asset is in sight. */
  private followActiveTab(): void {
    const uri = activeUri();
    const isAsset = uri && (isHelioTab(vscode.window.tabGroups.activeTabGroup.activeTab) || looksLikeAsset(uri.path));
    if (isAsset && !isSameUri(uri, this.lastActive)) this.show(uri);
    else if (this.items && groupsShowing(this.items.uri).length === 0) this.show(isAsset ? uri : undefined);
    this.lastActive = isAsset ? uri : undefined;
  }

  /** Once an editor has decoded a large file, there is more to tell than its header gave. */
  private followReport(): void {
    if (this.view.visible && !this.lastReport && this.editorReport()) this.reloadSoon();
  }

  private reloadSoon(): void {
    this.reloadTimer ??= setTimeout(() => this.reload(), RELOAD_MS);
  }

  private reload(): void {
    clearTimeout(this.reloadTimer);
    this.reloadTimer = undefined;
    if (!this.view.visible || !this.items) this.watch.set([]);
    if (!this.view.visible) return;
    // New rows cancel a reveal that is under way, so it is made again.
    this.waitingChain ??= this.revealingChain;
    this.changed.fire(undefined);
    this.revealWaiting();
  }

  /** One at a time and only the latest, since a held arrow key asks faster than VS Code answers. */
  private revealWaiting(): void {
    const revealLatest = async (): Promise<void> => {
      const { items, waitingChain } = this;
      if (!items || !waitingChain || !this.view.visible) return;
      this.waitingChain = undefined;
      this.revealingChain = waitingChain;
      const item = await items.itemOf(waitingChain);
      if (items !== this.items) return;
      this.selectedId = item.id;
      await this.view.reveal(item, { select: true, focus: false });
    };
    // The record may have gone with a reload of its file.
    this.revealing = this.revealing
      .then(revealLatest)
      .catch((error: unknown) => this.services.log.debug(String(error)))
      .finally(() => (this.revealingChain = undefined));
  }

  /** VS Code also reports the selections that `reveal` makes, and makes each anew after a reload. */
  private select(item: InspectItem | undefined): void {
    if (!item || item.id === this.selectedId) return;
    this.selectedId = item.id;
    this.selected.fire({ uri: item.uri, row: item.row });
  }
}
