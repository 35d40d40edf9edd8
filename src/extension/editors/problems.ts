import * as vscode from 'vscode';
import { type Diagnostic, positionText, type Severity } from '../../asset/diagnostics';
import { currentEnvironment } from '../environment';
import { toUri } from '../locations';
import type { Services } from '../services';

const SEVERITIES: Record<Severity, vscode.DiagnosticSeverity> = {
  error: vscode.DiagnosticSeverity.Error,
  warning: vscode.DiagnosticSeverity.Warning,
  info: vscode.DiagnosticSeverity.Information,
};

export function toProblem(diagnostic: Diagnostic): vscode.Diagnostic {
  const { line, column = 1, offset, message, severity } = diagnostic;
  const row = (line ?? 1) - 1;
  const text = line === undefined && offset !== undefined ? `${message} At ${positionText(diagnostic)}.` : message;
  const range = new vscode.Range(row, column - 1, row, Number.MAX_SAFE_INTEGER);
  return Object.assign(new vscode.Diagnostic(range, text, SEVERITIES[severity]), { source: 'Helio' });
}

/** Without the game's data a broken chain of references is the ordinary case, and so is a file in mid-write. */
function isProblem({ severity, unfinished, needsGameData }: Diagnostic): boolean {
  return severity !== 'info' && !unfinished && !(needsGameData && currentEnvironment().gameData.length === 0);
}

/** Keeps the Problems panel in step with the diagnostics of the open editors. */
export function registerProblems({ extension, editors }: Services): void {
  const problems = vscode.languages.createDiagnosticCollection('helio');
  let published: (Diagnostic[] | undefined)[] = [];
  const update = (): void => {
    const lists = editors.all.flatMap(({ report, pageProblems }) => [report?.diagnostics, pageProblems]);
    if (lists.length === published.length && lists.every((list, index) => list === published[index])) return;
    published = lists;
    // Two editors may show one file, and two models may share one material library.
    const distinct = new Map<string, [vscode.Uri, vscode.Diagnostic[]]>();
    for (const { path, report, pageProblems = [] } of editors.all) {
      for (const diagnostic of [...(report?.diagnostics ?? []), ...pageProblems].filter(isProblem)) {
        const file = diagnostic.file ?? path;
        const key = JSON.stringify([file, diagnostic.line, diagnostic.message]);
        distinct.set(key, [toUri(file), [toProblem(diagnostic)]]);
      }
    }
    problems.clear();
    problems.set([...distinct.values()]);
  };
  extension.subscriptions.push(problems, editors.onDidChange(update));
}
