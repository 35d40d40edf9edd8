import { dirname } from 'pathe';
import * as vscode from 'vscode';
import { enclosingArchive, toPath, toUri } from '../locations';

/** A map may look for thousands of documents. Past this many folders, the later ones go unwatched. */
const MAX_FOLDERS = 64;

/** Watches folders rather than files, so that it outlives a deletion or a replacement by rename. */
export class PathWatcher implements vscode.Disposable {
  private readonly folders = new Map<string, vscode.Disposable>();
  private names = new Set<string>();

  constructor(private readonly onChange: (path: string) => void) {}

  watch(paths: readonly string[]): void {
    const wanted = new Set<string>();
    this.names = new Set();
    for (const path of paths) {
      const file = enclosingArchive(path) ?? path;
      this.names.add(file.toLowerCase());
      if (wanted.size < MAX_FOLDERS) wanted.add(dirname(file));
    }
    for (const [folder, watcher] of this.folders) {
      if (wanted.has(folder)) continue;
      watcher.dispose();
      this.folders.delete(folder);
    }
    for (const folder of wanted) {
      if (!this.folders.has(folder)) this.folders.set(folder, this.watchFolder(folder));
    }
  }

  dispose(): void {
    this.watch([]);
  }

  private watchFolder(folder: string): vscode.Disposable {
    const watcher = vscode.workspace.createFileSystemWatcher(new vscode.RelativePattern(toUri(folder), '*'));
    const notice = (uri: vscode.Uri): void => {
      const path = toPath(uri);
      if (this.names.has(path.toLowerCase())) this.onChange(path);
    };
    return vscode.Disposable.from(
      watcher,
      watcher.onDidChange(notice),
      watcher.onDidCreate(notice),
      watcher.onDidDelete(notice),
    );
  }
}
