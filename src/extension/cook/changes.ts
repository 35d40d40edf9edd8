import * as vscode from 'vscode';
import { looksLikeAsset } from '../../catalog/identify';
import { ChangeQueue } from '../../cook/changeQueue';
import { toPath } from '../locations';
import type { Services } from '../services';
import type { Importers } from './importers';

/** The last choice is a name with no extension, which may be a whole folder that came or went. */
const BEARS_ON_COOKING = /\.(meta|mtl)$|\/(helio\.json|terrain\.json|\.gitignore|[^./]+)$/i;
const NEVER_COOKED = /\/(\.git|node_modules)\/|\.tmp$/;

/** Tells, in batches, of the changes in the workspace that may alter an asset's state. */
export class Changes implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<string[]>();
  readonly onDidChange = this.changed.event;
  private readonly queue: ChangeQueue;
  private readonly parts: vscode.Disposable;
  /** Until something has asked the worker, it remembers no hash and need not be started. */
  isWanted = false;

  constructor({ jobs, log }: Services, importers: Importers) {
    this.queue = new ChangeQueue(
      async (paths) => {
        if (this.isWanted) await jobs.run('cook', 'forget', { paths });
        this.changed.fire(paths);
      },
      (error) => log.error('Watching assets:', error),
    );
    const notice = (uri: vscode.Uri): void => {
      const { path, scheme } = uri;
      if (scheme !== 'file' || NEVER_COOKED.test(path)) return;
      // Another extension's importer may depend on any file.
      if (importers.modules.length > 0 || BEARS_ON_COOKING.test(path) || looksLikeAsset(path))
        this.queue.add([toPath(uri)]);
    };
    const watcher = vscode.workspace.createFileSystemWatcher('**/*');
    this.parts = vscode.Disposable.from(
      this.queue,
      this.changed,
      watcher,
      watcher.onDidCreate(notice),
      watcher.onDidChange(notice),
      watcher.onDidDelete(notice),
      importers.onDidChange(() => this.announce()),
      vscode.workspace.onDidChangeWorkspaceFolders(() => this.announce()),
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.announce()),
    );
  }

  /** For a change that the workspace's watcher may not see. */
  announce(): void {
    this.queue.add();
  }

  dispose(): void {
    this.parts.dispose();
  }
}
