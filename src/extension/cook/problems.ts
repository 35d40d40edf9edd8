import * as vscode from 'vscode';
import type { Diagnostic } from '../../asset/diagnostics';
import { ChangeQueue } from '../../cook/changeQueue';
import { pathOf } from '../../cook/status';
import type { CookDigest } from '../../cook/jobs';
import { FileWatch } from '../editors/fileWatch';
import { toProblem } from '../editors/problems';
import { toPath, toUri } from '../locations';
import type { Services } from '../services';

/** Each costs the main thread a little, and nobody reads more. */
const MAX_FILES = 500;

const isConfig = ({ uri }: vscode.TextDocument): boolean => uri.scheme === 'file' && uri.path.endsWith('/helio.json');

/** Shows in Problems what went wrong in each source's last cook, and what is wrong in a helio.json as it is typed. */
export class CookProblems implements vscode.Disposable {
  private readonly collection = vscode.languages.createDiagnosticCollection('helio-cook');
  /** By the source or helio.json that they came from. They may point into another file, such as an MTL. */
  private readonly byOwner = new Map<string, Diagnostic[]>();
  private readonly edits: ChangeQueue;
  private readonly watch: FileWatch;
  private readonly parts: vscode.Disposable;

  constructor({ jobs, log }: Services) {
    this.edits = new ChangeQueue(
      async () => {
        for (const document of vscode.workspace.textDocuments.filter(isConfig)) {
          const path = toPath(document.uri);
          this.note(path, await jobs.run('cook', 'checkConfig', { path, text: document.getText() }));
        }
        this.publish();
      },
      (error) => log.error('Checking helio.json:', error),
    );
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
      this.collection,
      vscode.workspace.onDidOpenTextDocument(check),
      vscode.workspace.onDidChangeTextDocument(({ document }) => check(document)),
    );
  }

  get owners(): string[] {
    return [...this.byOwner.keys()];
  }

  show({ results, diagnostics }: CookDigest): void {
    for (const result of results) this.note(pathOf(result), result.diagnostics);
    for (const file of new Set(diagnostics.map((diagnostic) => diagnostic.file)))
      if (file !== undefined)
        this.note(
          file,
          diagnostics.filter((diagnostic) => diagnostic.file === file),
        );
    this.publish();
  }

  dispose(): void {
    this.parts.dispose();
  }

  /** What was said of a file no longer holds once it has changed. */
  private drop(paths: string[]): void {
    for (const path of paths) this.byOwner.delete(path);
    this.publish();
    this.edits.add();
  }

  private note(owner: string, diagnostics: Diagnostic[]): void {
    this.byOwner.delete(owner);
    if (diagnostics.length > 0 && this.byOwner.size < MAX_FILES) this.byOwner.set(owner, diagnostics);
  }

  private publish(): void {
    this.watch.set(this.owners);
    this.collection.clear();
    this.collection.set(
      [...this.byOwner].flatMap(([owner, diagnostics]) =>
        diagnostics.map((diagnostic): [vscode.Uri, vscode.Diagnostic[]] => [
          toUri(diagnostic.file ?? owner),
          [toProblem(diagnostic)],
        ]),
      ),
    );
  }
}
