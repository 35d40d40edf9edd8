// The work of `helio cook`: its request, its progress bar and its watch.
import { toDiagnostic } from '../asset/diagnostics';
import type { CookOptions } from '../cook/importer';
import type { CookReport, CookRequest } from '../cook/request';
import { runCook } from '../cook/run';
import { summaryText, tallyOf } from '../cook/summary';
import { resolve } from '../io/paths';
import { UNWATCHED_TASK } from '../io/task';
import { newsOf, printReport } from './cookReport';
import { printable, printDiagnostics, printMessage } from './output';

export interface CookArguments extends Partial<Pick<CookOptions, 'target' | 'quality'>> {
  compress: boolean;
  out?: string;
  check?: boolean;
  minPsnr?: number;
  strict?: boolean;
  force?: boolean;
  watch?: boolean;
  json?: boolean;
  jobs?: number;
  importer?: string[];
}

function requestOf(paths: string[], options: CookArguments): CookRequest {
  const { compress, target, quality, out, check, force, minPsnr, strict, jobs, importer } = options;
  return {
    mode: 'cook',
    paths: paths.map((path) => resolve(path)),
    flags: { ...(target && { target }), ...(quality && { quality }), ...(compress ? {} : { compress }) },
    out: out === undefined ? undefined : resolve(out),
    check,
    force,
    minPsnr,
    strict,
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

export async function cookAndReport(paths: string[], options: CookArguments): Promise<void> {
  const request = requestOf(paths, options);
  let latest = await cookWithBar(request);
  await printReport(latest, options.json);
  if (latest.results.length > 0 || latest.diagnostics.length === 0) printMessage(summaryText(tallyOf(latest)));
  if (!options.watch) return;
  const { watchCook } = await import('../cook/watch');
  await watchCook(request, latest, {
    async onReport(report) {
      await printReport(newsOf(report, latest), options.json);
      latest = report;
    },
    onError: (error) => printDiagnostics(undefined, [toDiagnostic(error)]),
  });
  printMessage('Watching for changes. Press Ctrl+C to stop.');
}
