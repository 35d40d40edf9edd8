// The core knows files by path, and VS Code by URI. This is the one place that converts.
import { normalize } from 'pathe';
import * as vscode from 'vscode';
import { enclosingArchiveNames } from '../formats/zip/archiveNames';
import { enclosingArchiveOnDisk } from '../formats/zip/onDisk';
import { MOUNT_PATTERN } from '../worker/calls';

/** Archive members have URIs of this scheme, whose path is the core's path into the archive. */
export const ARCHIVE_SCHEME = 'helio-archive';

/** One URI for each scheme, authority and query that has been seen. */
const mounts: vscode.Uri[] = [];

export function toPath(uri: vscode.Uri): string {
  if (uri.scheme === 'file') return normalize(uri.fsPath);
  if (uri.scheme === ARCHIVE_SCHEME) return normalize(uri.with({ scheme: 'file' }).fsPath);
  let index = mounts.findIndex(
    ({ scheme, authority, query }) => scheme === uri.scheme && authority === uri.authority && query === uri.query,
  );
  if (index < 0) index = mounts.push(uri) - 1;
  return `/@${uri.scheme}-${index}/${uri.path.replace(/^\//, '')}`;
}

/** Lasts for one turn of the event loop, in which thousands of links may lead into one archive. */
const archiveByName = new Map<string, string | undefined>();

/** The archive that `path` leads into, if it does. */
export function enclosingArchive(path: string): string | undefined {
  const names = enclosingArchiveNames(path);
  const innermost = names.at(-1);
  if (innermost === undefined || MOUNT_PATTERN.test(path)) return names.at(0);
  if (archiveByName.size === 0) setImmediate(() => archiveByName.clear());
  if (!archiveByName.has(innermost)) archiveByName.set(innermost, enclosingArchiveOnDisk(path));
  return archiveByName.get(innermost);
}

export function toUri(path: string): vscode.Uri {
  if (enclosingArchive(path) !== undefined) return vscode.Uri.file(path).with({ scheme: ARCHIVE_SCHEME });
  const match = MOUNT_PATTERN.exec(path);
  const mount = match && mounts.at(Number(match[1]));
  if (!mount) return vscode.Uri.file(path);
  const uri = mount.with({ path: path.slice(match[0].length) || '/' });
  if (uri.scheme !== 'git' || uri.path === mount.path) return uri;
  // Git's provider takes the file from the query, so a neighbour at the same revision needs its own.
  return uri.with({ query: JSON.stringify({ ...(JSON.parse(uri.query) as object), path: uri.fsPath }) });
}

/** Whether commands can write beside this path. */
export function isOnDisk(path: string): boolean {
  return !MOUNT_PATTERN.test(path) && enclosingArchive(path) === undefined;
}
