import * as vscode from 'vscode';
import type { EntryType } from '../../io/fileSystem';
import { FileWatch } from '../editors/fileWatch';
import { ARCHIVE_SCHEME, enclosingArchive, toPath } from '../locations';
import type { Services } from '../services';

const FILE_TYPES: Record<EntryType, vscode.FileType> = {
  file: vscode.FileType.File,
  directory: vscode.FileType.Directory,
  other: vscode.FileType.Unknown,
};

/** Lets VS Code's own editors read archive members. The work is the worker's, which keeps the archives' listings. */
export function registerArchiveFiles({ extension, jobs }: Services): void {
  const changes = new vscode.EventEmitter<vscode.FileChangeEvent[]>();
  const refuse = (uri: vscode.Uri): never => {
    throw vscode.FileSystemError.NoPermissions(uri);
  };
  const provider: vscode.FileSystemProvider = {
    onDidChangeFile: changes.event,
    async stat(uri) {
      const path = toPath(uri);
      const stat = await jobs.run('archive', 'stat', path);
      if (!stat) throw vscode.FileSystemError.FileNotFound(uri);
      // VS Code ignores a version that is dated before the one it shows, and a member's own time may go back.
      const mtime = Math.round(stat.changedMs ?? stat.modifiedMs);
      const type = enclosingArchive(`${path}/`) === path ? vscode.FileType.Directory : FILE_TYPES[stat.type];
      return { type, size: stat.size, ctime: mtime, mtime };
    },
    async readDirectory(uri) {
      return (await jobs.run('archive', 'list', toPath(uri))).map(({ name, type }) => [name, FILE_TYPES[type]]);
    },
    async readFile(uri) {
      if ((await provider.stat(uri)).type !== vscode.FileType.File) throw vscode.FileSystemError.FileIsADirectory(uri);
      return jobs.run('archive', 'read', toPath(uri));
    },
    watch(uri) {
      const watcher = new FileWatch(jobs, () => changes.fire([{ type: vscode.FileChangeType.Changed, uri }]));
      if (enclosingArchive(toPath(uri)) !== undefined) watcher.set([toPath(uri)]);
      return watcher;
    },
    createDirectory: refuse,
    writeFile: refuse,
    delete: refuse,
    rename: refuse,
  };
  const isReadonly = new vscode.MarkdownString('This file lies in an archive. Extract it to edit it.');
  extension.subscriptions.push(
    changes,
    vscode.workspace.registerFileSystemProvider(ARCHIVE_SCHEME, provider, { isCaseSensitive: true, isReadonly }),
  );
}
