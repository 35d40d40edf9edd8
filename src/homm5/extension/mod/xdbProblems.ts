import * as vscode from 'vscode';
import { toDiagnostic } from '../../../asset/diagnostics';
import { toProblem } from '../../../extension/editors/problems';
import { onDidChangeEnvironment } from '../../../extension/environment';
import type { Services } from '../../../extension/services';
import { editedText, isXdb, toRange } from './xdbDocuments';

const TYPING_PAUSE_MS = 400;

/** Checks the documents that are in sight: for ill-formed XML always, and for broken references given game data. */
export function registerXdbProblems({ extension, jobs }: Services): void {
  const problems = vscode.languages.createDiagnosticCollection('helio-xdb');
  const timers = new Map<vscode.TextDocument, NodeJS.Timeout>();

  const problemsOf = async (document: vscode.TextDocument): Promise<vscode.Diagnostic[]> => {
    try {
      const { fault, broken } = await jobs.run('homm5', 'problems', editedText(document));
      const warnings = broken.map(({ range, message }) =>
        Object.assign(toProblem({ severity: 'warning', message }), { range: toRange(range) }),
      );
      return fault ? [toProblem(fault), ...warnings] : warnings;
    } catch (error) {
      const diagnostic = toDiagnostic(error);
      return diagnostic.unfinished ? [] : [toProblem(diagnostic)];
    }
  };
  const forget = (document: vscode.TextDocument): void => {
    clearTimeout(timers.get(document));
    timers.delete(document);
  };
  const check = (document: vscode.TextDocument, delayMs: number): void => {
    if (!isXdb(document) || document.uri.scheme === 'git') return;
    forget(document);
    const publish = (found: vscode.Diagnostic[]): void => {
      if (timers.get(document) === timer) problems.set(document.uri, found);
    };
    const timer = setTimeout(() => void problemsOf(document).then(publish), delayMs);
    timers.set(document, timer);
  };
  const checkVisible = (): void => vscode.window.visibleTextEditors.forEach(({ document }) => check(document, 0));

  checkVisible();
  extension.subscriptions.push(
    problems,
    { dispose: () => timers.forEach((timer) => clearTimeout(timer)) },
    vscode.window.onDidChangeVisibleTextEditors(checkVisible),
    vscode.workspace.onDidChangeTextDocument(({ document }) => check(document, TYPING_PAUSE_MS)),
    onDidChangeEnvironment(() => [...timers.keys()].forEach((document) => check(document, 0))),
    vscode.workspace.onDidCloseTextDocument((document) => {
      forget(document);
      problems.delete(document.uri);
    }),
  );
}
