// The work of `helio cook`: its request, its progress bar and its watch.
import { toDiagnostic } from '../asset/diagnostics';
import { type CookOptions, DEFAULT_OPTIONS } from '../cook/importer';
import { OPTION_NAMES, pickOptions } from '../cook/options';
import type { CookReport, CookRequest } from '../cook/request';
import { execute } from '../cook/execute';
import { applyDemands, type Demands } from '../cook/gates';
import { plan } from '../cook/plan';
import { summaryText, tallyOf } from '../cook/summary';
import { resolve } from '../io/paths';
import { type Task, UNWATCHED_TASK } from '../io/task';
import { openContext } from './context';
import { newsOf, printReport } from './cookReport';
import { printable, printDiagnostics, printMessage } from './output';

export interface CookArguments extends Demands, Partial<CookOptions> {
  out?: string;
  force?: boolean;
  watch?: boolean;
  json?: boolean;
  jobs?: number;
  importer?: string[];
}

function requestOf(paths: string[], options: CookArguments): CookRequest {
  const { out, force, importer } = options;
  // An option that --no- turns off is true when it is not given.
  const given = OPTION_NAMES.filter((name) => !(DEFAULT_OPTIONS[name] === true && options[name] === true));
  return {
    paths: paths.map((path) => resolve(path)),
    flags: pickOptions(options, given),
    out: out === undefined ? undefined : resolve(out),
    force,
    gameData: openContext().gameData,
    importerModules: importer?.map((path) => resolve(path)),
  };
}

async function withBar(run: (task: Task) => Promise<CookReport>): Promise<CookReport> {
  if (!process.stderr.isTTY) return run(UNWATCHED_TASK);
  const { SingleBar, Presets } = await import('cli-progress');
  // With linewrap set, the bar is cut to fit and the terminal's own modes stay as they are, even after Ctrl+C.
  const settings = { format: '{bar} {percentage}% {message}', barsize: 24, clearOnComplete: true, linewrap: true };
  const bar = new SingleBar({ ...settings, gracefulExit: false }, Presets.shades_classic);
  bar.start(1, 0, { message: '' });
  try {
    return await run({
      ...UNWATCHED_TASK,
      report: ({ fraction, message = '' }) => bar.update(fraction, { message: printable(message) }),
    });
  } finally {
    bar.stop();
  }
}

export async function cookAndReport(paths: string[], options: CookArguments): Promise<void> {
  const request = requestOf(paths, options);
  const cook = async (task: Task, isUnattended = false): Promise<CookReport> => {
    const planned = await plan({ ...request, trustsVersions: isUnattended }, task);
    const report = options.check
      ? planned.report()
      : await execute(planned, { isUnattended, workers: options.jobs, mayBlock: true }, task);
    applyDemands(report, options);
    return report;
  };
  let latest = await withBar(cook);
  await printReport(latest, options.json);
  if (latest.results.length > 0 || latest.diagnostics.length === 0) printMessage(summaryText(tallyOf(latest)));
  if (!options.watch) return;
  const { watchFolders } = await import('../cook/watch');
  const cookAgain = async (): Promise<string[]> => {
    const earlier = latest;
    latest = await cook(UNWATCHED_TASK, true);
    await printReport(newsOf(latest, earlier), options.json);
    return latest.folders;
  };
  await watchFolders(latest.folders, cookAgain, (error) => printDiagnostics(undefined, [toDiagnostic(error)]));
  printMessage('Watching for changes. Press Ctrl+C to stop.');
}
