// Cook Asset, Reimport Asset and Reimport Stale Assets.
import { basename } from 'pathe';
import * as vscode from 'vscode';
import { countOf } from '../../asset/description';
import { AssetError } from '../../asset/diagnostics';
import type { FormatOutput } from '../../asset/format';
import { formatNamed } from '../../catalog/identify';
import type { CookRequest, CookResult } from '../../cook/request';
import { pathOf } from '../../cook/status';
import { figuresOf, summaryText } from '../../cook/summary';
import { isInside } from '../../io/paths';
import type { CookDigest } from '../../cook/jobs';
import { registerCommand } from '../commands';
import { isOnDisk, toPath, toUri } from '../locations';
import { activeUri, targetUri } from '../targets';
import { askToPick, confirm, notify } from '../ui/dialogs';
import { diagnosticText, labelText } from '../ui/plainText';
import { withProgress } from '../ui/progress';
import { saveInputs } from '../ui/unsavedEdits';
import { type Cooking, diskFolderPaths, diskFolders } from './cooking';
import { isCompanion } from './importers';

/** From the palette with no asset in front, the user says what to cook. */
async function askForPaths(): Promise<readonly vscode.Uri[]> {
  const folders = diskFolders().map(({ name, uri }) => ({
    label: `$(folder) ${labelText(name)}`,
    description: 'the whole folder',
    uri,
  }));
  const browse = { label: '$(file) Choose Files...', uri: undefined };
  const choice =
    folders.length === 0 ? browse : await askToPick([...folders, browse], { placeHolder: 'What should be cooked?' });
  if (choice !== browse) return choice?.uri ? [choice.uri] : [];
  return (await vscode.window.showOpenDialog({ canSelectMany: true, openLabel: 'Cook' })) ?? [];
}

/** The Explorer and the Assets view pass the clicked item, and then the whole selection. */
async function pathsOf({ importers }: Cooking, argument: unknown, selection: unknown): Promise<string[]> {
  const active = activeUri()?.path ?? '';
  const hasTarget = argument !== undefined || active.endsWith('.meta') || importers.claims(active);
  const named: unknown[] = Array.isArray(selection) && selection.length > 0 ? selection : [argument];
  const paths = (hasTarget ? named.map(targetUri) : await askForPaths()).map(toPath);
  const away = paths.find((path) => !isOnDisk(path));
  if (away !== undefined)
    throw new AssetError('Only a file on disk can be cooked. Save or extract a copy first.', { file: away });
  return paths;
}

/** The outputs that the user gives up. */
async function askWhichToReplace(refused: CookResult[]): Promise<string[]> {
  const items = refused.map(({ output = '', reason }) => ({
    label: labelText(vscode.workspace.asRelativePath(toUri(output))),
    detail: labelText(reason),
    output,
  }));
  if (refused.length === 1) {
    const [{ output = '', reason }] = refused;
    const question = `Replace ${vscode.workspace.asRelativePath(toUri(output))}?`;
    return (await confirm(question, `${reason}.\n\nWhat is there now will be lost.`, 'Replace')) ? [output] : [];
  }
  const chosen = await vscode.window.showQuickPick(items, {
    title: `${countOf(items.length, 'output')} were edited or are not Helio’s`,
    placeHolder: 'Tick those to replace. What they hold now will be lost.',
    canPickMany: true,
    ignoreFocusOut: true,
  });
  return chosen?.map(({ output }) => output) ?? [];
}

const runs =
  (command: string, ...parameters: unknown[]) =>
  (): unknown =>
    vscode.commands.executeCommand(command, ...parameters);

/** One run's digest, after a second has cooked what it refused. */
function withReplaced(first: CookDigest, second: CookDigest): CookDigest {
  const tally = { ...first.tally, refused: first.tally.refused - second.total };
  for (const outcome of ['cooked', 'unchanged', 'refused', 'failed'] as const) tally[outcome] += second.tally[outcome];
  const others = first.results.filter(({ output }) => !second.results.some((again) => again.output === output));
  return { ...first, tally, results: [...others, ...second.results] };
}

function tell({ tally, total, results, diagnostics }: CookDigest): void {
  const summary = summaryText(tally);
  const all = [
    ...diagnostics,
    ...results.flatMap((result) => result.diagnostics.map((found) => ({ file: pathOf(result), ...found }))),
  ];
  const problems = all.length > 0 ? { 'Show Problems': runs('workbench.actions.view.problems') } : undefined;
  const error = all.find(({ severity }) => severity === 'error');
  if (error) return notify('error', `${total > 1 ? `${summary} ` : ''}${diagnosticText(error)}`, problems);

  const warning = all.find(({ severity }) => severity === 'warning');
  const severity = warning ? 'warning' : 'info';
  const note = warning ? ` ${diagnosticText(warning)}` : '';
  const only = total === 1 && ['cooked', 'unchanged'].includes(results.at(0)?.outcome ?? '') ? results[0] : undefined;
  if (only?.output === undefined)
    return notify(severity, tally.warnings > 1 ? summary : summary + note, {
      ...problems,
      ...(total > 0 && { 'Show Assets': runs('helio.assets.focus') }),
    });
  const name = basename(only.output);
  const figures = figuresOf(only).join(', ');
  const output = toUri(only.output);
  notify(
    severity,
    `${only.outcome === 'cooked' ? `Cooked ${name}` : `${name} is unchanged`}${figures && `: ${figures}`}.${note}`,
    {
      Open: runs('vscode.open', output),
      ...(only.worstBlock && { 'Show Worst Block': runs('helio.compareWithSource', output, only.worstBlock) }),
    },
  );
}

/** Whether cooking `paths` may read the file. An output's source may lie anywhere. */
function mayRead({ importers }: Cooking, paths: readonly string[], file: string): boolean {
  if (isCompanion(file) || file.endsWith('/helio.json')) return true;
  const output = (path: string): FormatOutput | undefined => formatNamed(path)?.output;
  const isOutput = (path: string): boolean =>
    path.endsWith('.meta') || !!(output(path)?.isCookedOnly ?? output(path)?.hasMips);
  return importers.claims(file) && paths.some((path) => isInside(path, file) || isOutput(path));
}

export async function cook(cooking: Cooking, request: CookRequest): Promise<void> {
  const { paths } = request;
  const { jobs, importers, problems, changes } = cooking;
  const isChosen = (file: string): boolean => paths.some((path) => isInside(path, file));
  if (paths.length === 0 || !(await saveInputs((file) => mayRead(cooking, paths, file), isChosen))) return;
  const run = async (only?: string[]): Promise<CookDigest> => {
    const whole = { ...request, force: only !== undefined, only, importerModules: importers.modules };
    const title = `Cooking ${paths.length === 1 ? basename(paths[0]) : countOf(paths.length, 'item')}`;
    const startedAtMs = Date.now();
    try {
      const digest = await withProgress(title, (task) =>
        jobs.runApart('cook', 'cook', { request: whole, askedAbout: problems.owners }, task),
      );
      await problems.show(digest, startedAtMs);
      return digest;
    } finally {
      changes.announce();
    }
  };
  const digest = await run();
  const refused = digest.results.filter(({ outcome }) => outcome === 'refused');
  const chosen = refused.length > 0 ? await askWhichToReplace(refused) : [];
  if (chosen.length > 0) tell(withReplaced(digest, await run(chosen)));
  else if (refused.length === 0 || refused.length < digest.total) tell(digest);
}

export function registerCookCommands(cooking: Cooking): void {
  for (const [name, keeps] of [
    ['cook', 'nothing'],
    ['reimport', 'options'],
  ] as const) {
    registerCommand(cooking, `helio.${name}`, async (argument?: unknown, selection?: unknown) =>
      cook(cooking, { keeps, paths: await pathsOf(cooking, argument, selection) }),
    );
  }
  registerCommand(cooking, 'helio.reimportStale', () => {
    const paths = diskFolderPaths();
    if (paths.length === 0) throw new AssetError('Open a folder on disk first.');
    return cook(cooking, { paths, keeps: 'flags', skipsNew: true });
  });
}
