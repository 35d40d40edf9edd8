import * as vscode from 'vscode';
import { type Diagnostic, toDiagnostic } from '../../../asset/diagnostics';
import { toProblem } from '../../../extension/editors/problems';
import { onDidChangeEnvironment } from '../../../extension/environment';
import { toPath, toUri } from '../../../extension/locations';
import type { Services } from '../../../extension/services';
import { notify } from '../../../extension/ui/dialogs';
import { editedText, isXdb, toRange } from './xdbDocuments';

const TYPING_PAUSE_MS = 400;
const TOLD_OF_SCHEMA = 'toldOfTypesXml';

/** The problems of documents: of one that is open as it is typed, and of the others as Check Mod found them. */
export class XdbProblems {
  private readonly collection = vscode.languages.createDiagnosticCollection('helio-xdb');
  private readonly timers = new Map<vscode.TextDocument, NodeJS.Timeout>();
  private readonly saved = new Map<string, readonly Diagnostic[]>();

  constructor(private readonly services: Services) {
    const checkVisible = (): void =>
      vscode.window.visibleTextEditors.forEach(({ document }) => this.check(document, 0));
    checkVisible();
    services.extension.subscriptions.push(
      this.collection,
      { dispose: () => this.timers.forEach((timer) => clearTimeout(timer)) },
      vscode.window.onDidChangeVisibleTextEditors(checkVisible),
      vscode.workspace.onDidChangeTextDocument(({ document }) => this.check(document, TYPING_PAUSE_MS)),
      onDidChangeEnvironment(() => [...this.timers.keys()].forEach((document) => this.check(document, 0))),
      vscode.workspace.onDidCloseTextDocument((document) => {
        clearTimeout(this.timers.get(document));
        if (this.timers.delete(document))
          this.collection.set(document.uri, this.saved.get(toPath(document.uri))?.map(toProblem));
      }),
    );
  }

  /** What was found in these files as they are on disk, by path. */
  setSaved(findings: ReadonlyMap<string, readonly Diagnostic[]>): void {
    const open = new Map([...this.timers.keys()].map((document) => [toPath(document.uri), document]));
    const entries: [vscode.Uri, vscode.Diagnostic[]][] = [];
    for (const [path, found] of findings) {
      const hadAny = this.saved.delete(path);
      if (found.length > 0) this.saved.set(path, found);
      const document = open.get(path);
      if (document) this.check(document, 0);
      else if (hadAny || found.length > 0) entries.push([toUri(path), found.map(toProblem)]);
    }
    this.collection.set(entries);
  }

  private check(document: vscode.TextDocument, delayMs: number): void {
    if (!isXdb(document) || document.uri.scheme === 'git') return;
    clearTimeout(this.timers.get(document));
    const publish = (found: vscode.Diagnostic[]): void => {
      if (this.timers.get(document) === timer) this.collection.set(document.uri, found);
    };
    const timer = setTimeout(() => void this.problemsOf(document).then(publish), delayMs);
    this.timers.set(document, timer);
  }

  private async problemsOf(document: vscode.TextDocument): Promise<vscode.Diagnostic[]> {
    const { jobs, extension } = this.services;
    try {
      const { problems, schemaNote } = await jobs.run('homm5', 'problems', editedText(document));
      // Only one who edits misses it.
      if (schemaNote && document.isDirty && !extension.globalState.get(TOLD_OF_SCHEMA)) {
        void extension.globalState.update(TOLD_OF_SCHEMA, true);
        notify('info', schemaNote, {
          'Choose Game Folder...': () => vscode.commands.executeCommand('helio.chooseGameFolder'),
        });
      }
      return problems.map(({ range, ...found }) => Object.assign(toProblem(found), range && { range: toRange(range) }));
    } catch (error) {
      const diagnostic = toDiagnostic(error);
      return diagnostic.unfinished ? [] : [toProblem(diagnostic)];
    }
  }
}
