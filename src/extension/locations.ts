// The core knows files by path, and VS Code by URI. This is the one place that converts.
import { normalize } from 'pathe';
import * as vscode from 'vscode';
import { enclosingArchiveNames } from '../formats/zip/archiveNames';
import { MOUNT_PATTERN } from '../worker/calls';

/** Archive members have URIs of this scheme, whose path is the core's path into the archive. */
export const ARCHIVE_SCHEME = 'helio-archive';

/** One URI for each scheme, authority and query that has been seen. */
const mounts: vscode.Uri[] = [];

/** Which names are archives rather than folders. The worker tells of each before it gives a path that leads into it. */
export const archives = new Map<string, boolean>();

export function toPath(uri: vscode.Uri): string {
  if (uri.scheme === 'file') return normalize(uri.fsPath);
  if (uri.scheme === ARCHIVE_SCHEME) {
    const path = normalize(uri.with({ scheme: 'file' }).fsPath);
    // A restored tab may lead into an archive that the worker has not met yet.
    const innermost = enclosingArchiveNames(path).at(-1);
    if (innermost !== undefined && !archives.has(innermost)) archives.set(innermost, true);
    return path;
  }
  let index = mounts.findIndex(
    ({ scheme, authority, query }) => scheme === uri.scheme && authority === uri.authority && query === uri.query,
  );
  if (index < 0) index = mounts.push(uri) - 1;
  return `/@${uri.scheme}-${index}/${uri.path.replace(/^\//, '')}`;
}

/** The archive that `path` leads into, if it does. */
export function enclosingArchive(path: string): string | undefined {
  return enclosingArchiveNames(path).find((name) => archives.get(name) ?? MOUNT_PATTERN.test(name));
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

export async function exists(path: string): Promise<boolean> {
  return vscode.workspace.fs.stat(toUri(path)).then(
    () => true,
    () => false,
  );
}
