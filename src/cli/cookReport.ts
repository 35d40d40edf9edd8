// What `helio cook` prints.
import type { Diagnostic } from '../asset/diagnostics';
import type { CookReport, CookResult } from '../cook/request';
import { inputOf, pathOf, stateText } from '../cook/status';
import { figuresOf } from '../cook/summary';
import { EXIT_FAILED, printDiagnostics, printJson, printLines, shortPath } from './output';

function diagnosticsOf({ outcome, reason, diagnostics }: CookResult): Diagnostic[] {
  if (outcome !== 'refused') return diagnostics;
  return [...diagnostics, { severity: 'error', message: `${reason}, so it is kept. Cook with --force to replace it.` }];
}

function linesOf(result: CookResult): string[] {
  const { outcome, reason, source = '', part, output = '' } = result;
  if (outcome === 'outdated' || outcome === 'listed') return [`${shortPath(pathOf(result))}: ${stateText(result)}`];
  if (outcome !== 'cooked') return [];
  return [
    `${shortPath(inputOf({ source, part }))} → ${shortPath(output)} (${figuresOf(result).join(', ')})${reason && `: ${reason}`}`,
  ];
}

function asJson(result: CookResult): object {
  const { source, output, outcome } = result;
  return {
    path: shortPath(pathOf(result)),
    ...result,
    source: source === undefined ? null : shortPath(source),
    output: output === undefined ? null : shortPath(output),
    outcome,
    diagnostics: diagnosticsOf(result),
    causes: undefined,
  };
}

export async function printReport({ results, diagnostics }: CookReport, json = false): Promise<void> {
  printDiagnostics(undefined, diagnostics);
  if (json) {
    for (const diagnostic of diagnostics)
      await printJson({ path: shortPath(diagnostic.file ?? '.'), outcome: 'failed', diagnostics: [diagnostic] });
    for (const result of results) await printJson(asJson(result));
  } else {
    await printLines(results.flatMap(linesOf));
  }
  for (const result of results) printDiagnostics(pathOf(result), diagnosticsOf(result));
  if (results.some(({ outcome }) => outcome === 'outdated' || outcome === 'failed')) process.exitCode = EXIT_FAILED;
}

/** What has been cooked since, and the faults that `earlier` did not have. */
export function newsOf(report: CookReport, earlier: CookReport): CookReport {
  const told = new Set([...earlier.results, ...earlier.diagnostics].map((item) => JSON.stringify(item)));
  const isNew = (item: object): boolean => !told.has(JSON.stringify(item));
  return {
    ...report,
    results: report.results.filter(
      (result) => result.outcome === 'cooked' || (result.outcome !== 'unchanged' && isNew(result)),
    ),
    diagnostics: report.diagnostics.filter(isNew),
  };
}
