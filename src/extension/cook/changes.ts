import * as vscode from 'vscode';
import { ChangeQueue } from '../../cook/changeQueue';
import { onDidChangeEnvironment } from '../environment';
import { toPath } from '../locations';
import type { Services } from '../services';
import { isCompanion, type Importers } from './importers';

const SETTINGS_AND_METAS = /\.(meta|json|gitignore)$/i;
const NEVER_COOKED = /\/(\.git|node_modules)\/|\.tmp$/;

const isFolder = (uri: vscode.Uri): Thenable<boolean> =>
  vscode.workspace.fs.stat(uri).then(
    ({ type }) => (type & vscode.FileType.Directory) !== 0,
    () => false,
  );

/** Tells, in batches, of the changes in the workspace that may alter an asset's state. */
export class Changes implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<string[]>();
  readonly onDidChange = this.changed.event;
  private readonly queue: ChangeQueue;
  private readonly parts: vscode.Disposable;

  constructor({ log }: Services, importers: Importers) {
    this.queue = new ChangeQueue(
      (paths) => Promise.resolve(this.changed.fire(paths)),
      (error) => log.error('Watching assets:', error),
    );
    // A folder that comes or goes is one event, whatever it holds, and its name does not tell it from a file.
    const notice = async (uri: vscode.Uri, mayBeFolder: () => boolean | Thenable<boolean>): Promise<void> => {
      const { path, scheme } = uri;
      if (scheme !== 'file' || NEVER_COOKED.test(path)) return;
      // Another extension's importer may depend on any file.
      if (
        importers.modules.length > 0 ||
        SETTINGS_AND_METAS.test(path) ||
        isCompanion(path) ||
        importers.claims(path) ||
        (await mayBeFolder())
      )
        this.queue.add([toPath(uri)]);
    };
    const watcher = vscode.workspace.createFileSystemWatcher('**/*');
    this.parts = vscode.Disposable.from(
      this.queue,
      this.changed,
      watcher,
      watcher.onDidCreate((uri) => notice(uri, () => isFolder(uri))),
      watcher.onDidChange((uri) => notice(uri, () => false)),
      watcher.onDidDelete((uri) => notice(uri, () => true)),
      importers.onDidChange(() => this.announce()),
      onDidChangeEnvironment(() => this.announce()),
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
