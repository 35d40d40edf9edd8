// The work of `helio cook`: its request, its progress bar and its lines.
import { type Diagnostic, toDiagnostic } from '../asset/diagnostics';
import type { CookOptions } from '../cook/importer';
import type { CookReport, CookRequest, CookResult } from '../cook/request';
import { runCook } from '../cook/run';
import { pathOf, stateText } from '../cook/status';
import { figuresOf, summaryText } from '../cook/summary';
import { resolve } from '../io/paths';
import { UNWATCHED_TASK } from '../io/task';
import { EXIT_FAILED, printable, printDiagnostics, printJson, printLines, printMessage, shortPath } from './output';

export interface CookArguments extends Partial<Pick<CookOptions, 'target' | 'quality'>> {
  compress: boolean;
  out?: string;
  check?: boolean;
  minPsnr?: number;
  force?: boolean;
  watch?: boolean;
  json?: boolean;
  jobs?: number;
  importer?: string[];
}

function requestOf(paths: string[], options: CookArguments): CookRequest {
  const { compress, target, quality, out, check, force, minPsnr, jobs, importer } = options;
  return {
    mode: 'cook',
    paths: paths.map((path) => resolve(path)),
    flags: { ...(target && { target }), ...(quality && { quality }), ...(compress ? {} : { compress }) },
    out: out === undefined ? undefined : resolve(out),
    check,
    force,
    minPsnr,
    workers: jobs,
    importerModules: importer?.map((path) => resolve(path)),
    mayBlock: true,
  };
}

async function cookWithBar(request: CookRequest): Promise<CookReport> {
  if (!process.stderr.isTTY) return runCook(request, UNWATCHED_TASK);
  const { SingleBar, Presets } = await import('cli-progress');
  // With linewrap set, the bar is cut to fit and the terminal's own modes stay as they are, even after Ctrl+C.
  const settings = { format: '{bar} {percentage}% {message}', barsize: 24, clearOnComplete: true, linewrap: true };
  const bar = new SingleBar({ ...settings, gracefulExit: false }, Presets.shades_classic);
  bar.start(1, 0, { message: '' });
  try {
    return await runCook(request, {
      ...UNWATCHED_TASK,
      report: ({ fraction, message = '' }) => bar.update(fraction, { message: printable(message) }),
    });
  } finally {
    bar.stop();
  }
}

function diagnosticsOf({ outcome, reason, diagnostics }: CookResult): Diagnostic[] {
  if (outcome !== 'refused') return diagnostics;
  return [...diagnostics, { severity: 'error', message: `${reason}, so it is kept. Cook with --force to replace it.` }];
}

function linesOf(result: CookResult): string[] {
  const { outcome, reason, output = '' } = result;
  if (outcome === 'outdated' || outcome === 'listed') return [`${shortPath(pathOf(result))}: ${stateText(result)}`];
  if (outcome !== 'cooked') return [];
  return [
    `${shortPath(pathOf(result))} → ${shortPath(output)} (${figuresOf(result).join(', ')})${reason && `: ${reason}`}`,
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
  };
}

async function print({ results, diagnostics }: CookReport, json = false): Promise<void> {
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
function newsOf(report: CookReport, earlier: CookReport): CookReport {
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

export async function cookAndReport(paths: string[], options: CookArguments): Promise<void> {
  const request = requestOf(paths, options);
  let latest = await cookWithBar(request);
  await print(latest, options.json);
  if (latest.results.length > 0 || latest.diagnostics.length === 0)
    printMessage(summaryText(latest.results, latest.ignoredCount));
  if (!options.watch) return;
  const { watchCook } = await import('../cook/watch');
  await watchCook(request, latest, {
    async onReport(report) {
      await print(newsOf(report, latest), options.json);
      latest = report;
    },
    onError: (error) => printDiagnostics(undefined, [toDiagnostic(error)]),
  });
  printMessage('Watching for changes. Press Ctrl+C to stop.');
}
