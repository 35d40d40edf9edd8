import * as vscode from 'vscode';
import { AssetError } from '../asset/diagnostics';
import type { EntryType } from '../io/fileSystem';
import type { Handlers } from '../io/rpc/peer';
import type { HostFileCalls } from '../worker/calls';
import { archives, toUri } from './locations';

function entryType(type: vscode.FileType): EntryType {
  if (type & vscode.FileType.File) return 'file';
  return type & vscode.FileType.Directory ? 'directory' : 'other';
}

/** Serves the worker the files that are not on disk. */
export const hostFiles: Handlers<HostFileCalls> = {
  stat: async (path) =>
    vscode.workspace.fs.stat(toUri(path)).then(
      ({ type, size, mtime }) => ({ type: entryType(type), size, modifiedMs: mtime }),
      () => undefined,
    ),
  list: async (path) =>
    vscode.workspace.fs.readDirectory(toUri(path)).then(
      (entries) => entries.map(([name, type]) => ({ name, type: entryType(type) })),
      () => [],
    ),
  read: async (path) =>
    vscode.workspace.fs.readFile(toUri(path)).then(undefined, (error: Error) => {
      throw new AssetError(`The file could not be read: ${error.message}`);
    }),
  noteArchive: ({ path, isArchive }) => void archives.set(path, isArchive),
};
