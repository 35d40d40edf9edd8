import * as vscode from 'vscode';
import type { Diagnostic } from '../../asset/diagnostics';
import { ChangeQueue } from '../../cook/changeQueue';
import type { CookDigest } from '../../cook/jobs';
import type { CookResult } from '../../cook/request';
import { type Failures, pathOf } from '../../cook/status';
import { childOf, folderOf, upwardsFrom } from '../../io/paths';
import { FileWatch } from '../editors/fileWatch';
import { toProblem } from '../editors/problems';
import { toPath, toUri } from '../locations';
import type { Services } from '../services';
import { diagnosticText } from '../ui/plainText';

/** Each costs the main thread a little, and nobody reads more. */
const MAX_FILES = 500;
const STORAGE_KEY = 'helio.cook.problems';

/** What was said of one file. It may point into another, such as a material library. */
interface Entry {
  diagnostics: Diagnostic[];
  /** It holds until one of these changes. */
  files: string[];
  /** Of `files`. An entry with one is kept over a reload. */
  version?: string;
}

const isConfig = ({ uri }: vscode.TextDocument): boolean => uri.scheme === 'file' && uri.path.endsWith('/helio.json');

function filesOf({ source, output, outcome, diagnostics, causes = [] }: CookResult): string[] {
  const folders = source === undefined ? [] : [...upwardsFrom(folderOf(source))];
  const configs = folders
    .filter((folder) => vscode.workspace.getWorkspaceFolder(toUri(folder)))
    .map((folder) => childOf(folder, 'helio.json'));
  // The command line may cook what failed here.
  const meta = outcome === 'failed' && output !== undefined ? `${output}.meta` : undefined;
  const all = [source, meta, ...diagnostics.map(({ file }) => file), ...causes, ...configs];
  return [...new Set(all)].filter((file) => file !== undefined);
}

/** Shows in Problems what went wrong in each source's last cook, and what is wrong in a helio.json as it is typed. */
export class CookProblems implements vscode.Disposable {
  private readonly collection = vscode.languages.createDiagnosticCollection('helio-cook');
  private readonly changed = new vscode.EventEmitter<void>();
  /** Fires when `failures` is another. */
  readonly onDidChangeFailures = this.changed.event;
  failures: Failures = {};
  /** By the source or helio.json that they came from. */
  private readonly entries = new Map<string, Entry>();
  private readonly edits: ChangeQueue;
  private readonly watch: FileWatch;
  private readonly parts: vscode.Disposable;

  constructor(private readonly services: Services) {
    const { jobs, log } = services;
    const fail = (error: unknown): void => log.error('The problems of cooking:', error);
    this.edits = new ChangeQueue(async () => {
      for (const document of vscode.workspace.textDocuments.filter(isConfig)) {
        const path = toPath(document.uri);
        this.note(path, await jobs.run('cook', 'checkConfig', { path, text: document.getText() }), [path]);
      }
      this.publish();
    }, fail);
    this.watch = new FileWatch(
      jobs,
      (paths) => this.drop(paths),
      () => vscode.window.state.focused,
    );
    const check = (document: vscode.TextDocument): void => void (isConfig(document) && this.edits.add());
    vscode.workspace.textDocuments.forEach(check);
    this.parts = vscode.Disposable.from(
      this.edits,
      this.watch,
      this.changed,
      this.collection,
      vscode.workspace.onDidOpenTextDocument(check),
      vscode.workspace.onDidChangeTextDocument(({ document }) => check(document)),
    );
    this.restore().catch(fail);
  }

  get owners(): string[] {
    return [...this.entries.keys()];
  }

  /** @param startedAtMs When the cook began. A file that has changed since may no longer have its problem. */
  async show({ results, diagnostics }: CookDigest, startedAtMs: number): Promise<void> {
    const noted = results.flatMap((result) => this.note(pathOf(result), result.diagnostics, filesOf(result)) ?? []);
    for (const file of new Set(diagnostics.flatMap((diagnostic) => diagnostic.file ?? []))) {
      const own = diagnostics.filter((diagnostic) => diagnostic.file === file);
      this.note(file, own, [file]);
    }
    for (const entry of noted) entry.version = await this.versionOf(entry, startedAtMs);
    this.publish(startedAtMs);
  }

  dispose(): void {
    this.parts.dispose();
  }

  private async versionOf({ files }: Entry, readAtMs?: number): Promise<string> {
    return (await this.services.jobs.versionsOf(files, readAtMs)).join();
  }

  private async restore(): Promise<void> {
    const stored = this.services.extension.workspaceState.get<[string, Entry][]>(STORAGE_KEY, []);
    for (const [owner, entry] of stored)
      if (entry.version === (await this.versionOf(entry)) && !this.entries.has(owner)) this.entries.set(owner, entry);
    if (stored.length > 0) this.publish();
  }

  private drop(paths: string[]): void {
    for (const [owner, { files }] of this.entries)
      if (files.some((file) => paths.includes(file))) this.entries.delete(owner);
    this.publish();
    this.edits.add();
  }

  private note(owner: string, diagnostics: Diagnostic[], files: string[]): Entry | undefined {
    this.entries.delete(owner);
    if (diagnostics.length > 0 && this.entries.size < MAX_FILES) this.entries.set(owner, { diagnostics, files });
    return this.entries.get(owner);
  }

  private publish(readAtMs?: number): void {
    const entries = [...this.entries];
    this.watch.set(
      entries.flatMap(([, { files }]) => files),
      readAtMs,
    );
    void this.services.extension.workspaceState.update(
      STORAGE_KEY,
      entries.filter(([, { version }]) => version !== undefined),
    );
    this.collection.clear();
    this.collection.set(
      entries.flatMap(([owner, { diagnostics }]) =>
        diagnostics.map((diagnostic): [vscode.Uri, vscode.Diagnostic[]] => [
          toUri(diagnostic.file ?? owner),
          [toProblem(diagnostic)],
        ]),
      ),
    );
    const failures: Failures = {};
    for (const [owner, { diagnostics }] of entries) {
      const error = diagnostics.find(({ severity }) => severity === 'error');
      if (error) failures[owner] = diagnosticText({ ...error, line: undefined, offset: undefined });
    }
    if (JSON.stringify(failures) === JSON.stringify(this.failures)) return;
    this.failures = failures;
    this.changed.fire();
  }
}
