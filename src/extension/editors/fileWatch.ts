import { dirname } from 'pathe';
import * as vscode from 'vscode';
import { MOUNT_PATTERN } from '../../worker/calls';
import type { JobRunner } from '../jobRunner';
import { enclosingArchive, toPath, toUri } from '../locations';

/** A map may look for thousands of documents. Past these numbers, the later ones go unwatched or unpolled. */
const MAX_FOLDERS = 64;
const MAX_CHECKED_PATHS = 512;
/** Watchers miss changes while they start, in folders that are new or excluded, and on some shared drives. */
const POLL_MS = 2000;
/** A file that has just changed is likely to again, and VS Code's watchers take a tenth of a second or more to tell. */
const QUICK_POLL = { everyMs: 25, forMs: 60_000, maxPaths: 4 };

/** Another file system may need a process or the network for each answer. */
const isPolled = (path: string): boolean => !MOUNT_PATTERN.test(path);

/** Tells when some files have changed. Watchers and a poll only say when to look: the files' versions decide. */
export class FileWatch implements vscode.Disposable {
  private versions = new Map<string, string | undefined>();
  /** By the file that a watcher names, in lower case. For members, that is their archive. */
  private pathsOfFile = new Map<string, string[]>();
  /** Folders are watched, so that a file is still followed after a deletion or a replacement by rename. */
  private readonly folders = new Map<string, vscode.Disposable>();
  private readonly timer = setInterval(() => {
    if (this.isWanted()) void this.check([...this.versions.keys()].filter(isPolled));
  }, POLL_MS);

  private quickTimer?: NodeJS.Timeout;

  /** @param isWanted The poll rests while this is false. */
  constructor(
    private readonly jobs: JobRunner,
    private readonly onChange: (paths: string[]) => void,
    private readonly isWanted = (): boolean => true,
  ) {}

  /** Replaces the list. @param readAtMs When the caller began to read the files, if it has read them already. */
  set(paths: readonly string[], readAtMs = Date.now()): void {
    const added = [...new Set(paths)].filter((path) => !this.versions.has(path));
    this.versions = new Map(paths.map((path) => [path, this.versions.get(path)]));
    void this.check(added, readAtMs);

    const wanted = new Set<string>();
    this.pathsOfFile = new Map();
    for (const path of this.versions.keys()) {
      const file = enclosingArchive(path) ?? path;
      const same = this.pathsOfFile.get(file.toLowerCase()) ?? [];
      this.pathsOfFile.set(file.toLowerCase(), same);
      same.push(path);
      if (wanted.size < MAX_FOLDERS) wanted.add(dirname(file));
    }
    for (const [folder, watcher] of this.folders) {
      if (!wanted.has(folder) && this.folders.delete(folder)) watcher.dispose();
    }
    for (const folder of wanted) if (!this.folders.has(folder)) this.folders.set(folder, this.watchFolder(folder));
  }

  dispose(): void {
    clearInterval(this.timer);
    this.set([]);
  }

  private async check(all: string[], readAtMs?: number): Promise<void> {
    const paths = readAtMs === undefined ? all.slice(0, MAX_CHECKED_PATHS) : all;
    // If the worker is lost, the next poll asks again.
    const versions = paths.length > 0 && (await this.jobs.versionsOf(paths, readAtMs).catch(() => undefined));
    if (!versions) return;
    const changed = paths.filter((path, index) => {
      const before = this.versions.get(path);
      if (this.versions.has(path)) this.versions.set(path, versions[index]);
      return before !== undefined && before !== versions[index];
    });
    if (changed.length === 0) return;
    this.pollQuickly(changed.filter(isPolled).slice(0, QUICK_POLL.maxPaths), Date.now() + QUICK_POLL.forMs);
    this.onChange(changed);
  }

  private pollQuickly(paths: string[], untilMs: number): void {
    clearTimeout(this.quickTimer);
    if (!paths.some((path) => this.versions.has(path)) || Date.now() > untilMs || !this.isWanted()) return;
    const look = async (): Promise<void> => {
      await this.check(paths);
      if (this.quickTimer === timer) this.pollQuickly(paths, untilMs);
    };
    const timer = (this.quickTimer = setTimeout(() => void look(), QUICK_POLL.everyMs));
  }

  private watchFolder(folder: string): vscode.Disposable {
    const watcher = vscode.workspace.createFileSystemWatcher(new vscode.RelativePattern(toUri(folder), '*'));
    const notice = (uri: vscode.Uri): void => void this.check(this.pathsOfFile.get(toPath(uri).toLowerCase()) ?? []);
    for (const onEvent of [watcher.onDidChange, watcher.onDidCreate, watcher.onDidDelete]) onEvent(notice);
    return watcher;
  }
}
