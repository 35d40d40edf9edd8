import * as vscode from 'vscode';
import { type Diagnostic, hasErrors } from '../../asset/diagnostics';
import { ChangeQueue } from '../../cook/changeQueue';
import { statIfAllowed } from '../../cook/folders';
import { pathOf } from '../../cook/status';

import type { CookDigest } from '../../cook/jobs';
import { toProblem } from '../editors/problems';
import { toPath, toUri } from '../locations';
import type { Services } from '../services';

/** Each costs the main thread a little, and nobody reads more. */
const MAX_FILES = 500;

const isConfig = ({ uri }: vscode.TextDocument): boolean => uri.scheme === 'file' && uri.path.endsWith('/helio.json');

const stampOf = (path: string): string => JSON.stringify(statIfAllowed(path) ?? null);

/** Shows in Problems what went wrong in each source's last cook, and what is wrong in a helio.json as it is typed. */
export class CookProblems implements vscode.Disposable {
  private readonly collection = vscode.languages.createDiagnosticCollection('helio-cook');
  /** By the source or helio.json that they came from. They may point into another file, such as an MTL. */
  private readonly byOwner = new Map<string, { stamp: string; diagnostics: Diagnostic[] }>();
  private readonly edits: ChangeQueue;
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
    const check = (document: vscode.TextDocument): void => void (isConfig(document) && this.edits.add());
    vscode.workspace.textDocuments.forEach(check);
    this.parts = vscode.Disposable.from(
      this.edits,
      this.collection,
      vscode.workspace.onDidOpenTextDocument(check),
      vscode.workspace.onDidChangeTextDocument(({ document }) => check(document)),
    );
  }

  get owners(): string[] {
    return [...this.byOwner.keys()];
  }

  show({ results, diagnostics }: CookDigest): void {
    for (const result of results) {
      // An asset that was not cooked again still has the warnings of its last cook.
      const earlier = this.byOwner.get(pathOf(result))?.diagnostics ?? [];
      const isKept = result.outcome === 'unchanged' && result.diagnostics.length === 0 && !hasErrors(earlier);
      if (!isKept) this.note(pathOf(result), result.diagnostics);
    }
    for (const file of new Set(diagnostics.map((diagnostic) => diagnostic.file)))
      if (file !== undefined)
        this.note(
          file,
          diagnostics.filter((diagnostic) => diagnostic.file === file),
        );
    this.publish();
  }

  /** What was said of a file no longer holds once it has changed. A watcher's event may be older than the cook. */
  dropOutdated(): void {
    const outdated = [...this.byOwner].filter(([owner, { stamp }]) => stamp !== stampOf(owner));
    if (outdated.length === 0) return;
    for (const [owner] of outdated) this.byOwner.delete(owner);
    this.publish();
    this.edits.add();
  }

  dispose(): void {
    this.parts.dispose();
  }

  private note(owner: string, diagnostics: Diagnostic[]): void {
    this.byOwner.delete(owner);
    if (diagnostics.length > 0 && this.byOwner.size < MAX_FILES)
      this.byOwner.set(owner, { stamp: stampOf(owner), diagnostics });
  }

  private publish(): void {
    this.collection.clear();
    this.collection.set(
      [...this.byOwner].flatMap(([owner, { diagnostics }]) =>
        diagnostics.map((diagnostic): [vscode.Uri, vscode.Diagnostic[]] => [
          toUri(diagnostic.file ?? owner),
          [toProblem(diagnostic)],
        ]),
      ),
    );
  }
}
