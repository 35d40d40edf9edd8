// Check Mod, and the list of what the mod overrides. The result follows the files until the next check.
import { basename, dirname } from 'pathe';
import * as vscode from 'vscode';
import { AssetError } from '../../../asset/diagnostics';
import { formatNamed } from '../../../catalog/identify';
import { hasArchiveName } from '../../../formats/zip/archiveNames';
import { registerCommand } from '../../../extension/commands';
import { currentEnvironment, onDidChangeEnvironment } from '../../../extension/environment';
import { isOnDisk, toPath, toUri } from '../../../extension/locations';
import type { Services } from '../../../extension/services';
import { activeUri } from '../../../extension/targets';
import { askToPick, notify } from '../../../extension/ui/dialogs';
import { diagnosticText, labelText } from '../../../extension/ui/plainText';
import { withProgress } from '../../../extension/ui/progress';
import { routeBelow } from '../../../io/paths';
import type { Finding } from '../../mod/checker';
import type { CheckResult, Override } from '../../mod/checkMod';
import { checkSummary, pathsToRecheck } from '../../mod/checkReport';
import { selectedPaths } from './xdbDocuments';
import type { XdbProblems } from './xdbProblems';

/** A save, or a switch of branch, is many events. */
const SETTLE_MS = 300;

class ModCheck {
  private paths: string[] = [];
  private result?: CheckResult;
  private watchers: vscode.Disposable[] = [];
  private readonly changed = new Set<string>();
  private timer?: NodeJS.Timeout;
  /** Checks run one after another, so that an older result never lands on a newer. */
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly services: Services,
    private readonly problems: XdbProblems,
  ) {}

  get overrides(): Override[] | undefined {
    return this.result?.overrides;
  }

  run(paths: string[]): Promise<CheckResult> {
    return this.inTurn(async () => {
      this.dispose();
      this.paths = paths;
      this.watchers = paths.filter(isOnDisk).map((path) => this.watch(path));
      const result = await withProgress('Checking the mod', (task) =>
        this.services.jobs.runApart('mod', 'checkMod', { paths }, task),
      );
      this.publish(result, () => true);
      return result;
    });
  }

  runAgain(): void {
    if (this.result) this.run(this.paths).catch((error: Error) => this.services.log.error(error));
  }

  dispose(): void {
    clearTimeout(this.timer);
    for (const watcher of this.watchers.splice(0)) watcher.dispose();
  }

  private inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const done = this.queue.then(work);
    this.queue = done.catch(() => undefined);
    return done;
  }

  private watch(path: string): vscode.Disposable {
    const isFile = hasArchiveName(path) || /\.(xdb|txt)$/i.test(path);
    const watcher = vscode.workspace.createFileSystemWatcher(
      new vscode.RelativePattern(toUri(isFile ? dirname(path) : path), isFile ? '*' : '**/*'),
    );
    const notice = (uri: vscode.Uri): void => {
      const route = routeBelow(path, toPath(uri));
      if (route === undefined || /(^|\/)\./.test(route)) return;
      this.changed.add(toPath(uri));
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.followChanges(), SETTLE_MS);
    };
    for (const onEvent of [watcher.onDidChange, watcher.onDidCreate, watcher.onDidDelete]) onEvent(notice);
    // A watcher misses folders that are new or excluded, so what the editor itself does is heard directly.
    const { workspace } = vscode;
    return vscode.Disposable.from(
      watcher,
      workspace.onDidSaveTextDocument(({ uri }) => notice(uri)),
      workspace.onDidCreateFiles(({ files }) => files.forEach(notice)),
      workspace.onDidDeleteFiles(({ files }) => files.forEach(notice)),
      workspace.onDidRenameFiles(({ files }) =>
        files.flatMap(({ oldUri, newUri }) => [oldUri, newUri]).forEach(notice),
      ),
    );
  }

  private followChanges(): void {
    const changed = [...this.changed];
    this.changed.clear();
    const touchesAll = (path: string): boolean =>
      /\/(types\.xml|helio\.json)$/i.test(path) ||
      (hasArchiveName(path) && !!this.result?.roots.some((root) => routeBelow(path, root) !== undefined));
    if (changed.some(touchesAll)) return this.runAgain();
    this.inTurn(async () => {
      if (!this.result) return;
      const { roots, isOrdered } = this.result;
      const paths = pathsToRecheck(
        this.result,
        changed.filter((path) => !hasArchiveName(path)),
      );
      const part = await this.services.jobs.run('mod', 'checkMod', { paths, earlier: { roots, isOrdered } });
      const exact = new Set(paths);
      this.publish(part, (path) => exact.has(path) || changed.some((folder) => routeBelow(folder, path) !== undefined));
    }).catch((error: Error) => this.services.log.error(error));
  }

  /** @param isCovered Whether `part` takes the place of what was known of a file. */
  private publish(part: CheckResult, isCovered: (path: string) => boolean): void {
    const { files = [], overrides = [] } = this.result ?? {};
    const gone = files.filter(({ path }) => isCovered(path)).map(({ path }) => [path, []] as const);
    this.problems.setSaved(
      new Map<string, readonly Finding[]>([
        ...gone,
        ...part.files.map(({ path, findings }) => [path, findings] as const),
      ]),
    );
    this.result = {
      ...part,
      files: [...files.filter(({ path }) => !isCovered(path)), ...part.files],
      overrides: [...overrides.filter(({ path }) => !isCovered(path)), ...part.overrides],
    };
  }
}

/** The selection, else an archive in front, else the workspace. */
function pathsToCheck(argument: unknown, selection: unknown): string[] {
  const active = activeUri();
  const inFront = active && hasArchiveName(active.path) ? [toPath(active)] : undefined;
  const paths = selectedPaths(argument, selection) ?? inFront ?? [...(currentEnvironment().workspaceFolders ?? [])];
  if (paths.length === 0) throw new AssetError('Open the mod’s folder first.');
  return paths;
}

async function showOverrides(overrides: Override[]): Promise<void> {
  const items = overrides.map((override) => ({
    ...override,
    label: labelText(basename(override.gamePath)),
    description: labelText(dirname(override.gamePath)),
  }));
  const choice = await askToPick(items, {
    title: 'What the mod overrides',
    placeHolder: 'Pick a file to see it beside the game’s',
    matchOnDescription: true,
  });
  if (!choice) return;
  const [own, original] = [toUri(choice.path), toUri(choice.original)];
  const kind = formatNamed(choice.path)?.kind ?? 'document';
  if (kind === 'texture') await vscode.commands.executeCommand('helio.compare', own, [original]);
  else if (kind === 'document')
    await vscode.commands.executeCommand('vscode.diff', original, own, `${basename(choice.path)} (game ↔ mod)`);
  else
    for (const [uri, viewColumn] of [
      [original, vscode.ViewColumn.Active],
      [own, vscode.ViewColumn.Beside],
    ] as const)
      await vscode.commands.executeCommand('vscode.open', uri, { viewColumn, preview: false });
}

export function registerCheck(services: Services, problems: XdbProblems): void {
  const check = new ModCheck(services, problems);
  const chooseGameFolder = { 'Choose Game Folder...': () => vscode.commands.executeCommand('helio.chooseGameFolder') };
  services.extension.subscriptions.push(
    check,
    onDidChangeEnvironment(() => check.runAgain()),
  );

  registerCommand(services, 'helio.checkMod', async (argument?: unknown, selection?: unknown) => {
    const result = await check.run(pathsToCheck(argument, selection));
    const notes = result.notes.map(diagnosticText);
    for (const note of notes) services.log.warn(note);
    const lacksGame = currentEnvironment().gameData.length === 0;
    const lacksTypes = result.notes.some(
      ({ message, needsGameData }) => needsGameData && message.includes('types.xml'),
    );
    const told = lacksGame
      ? [`References${lacksTypes ? ' and types' : ''} were not checked, since no game folder is set.`]
      : notes.slice(0, 1);
    const found = [...result.notes, ...result.files.flatMap(({ findings }) => findings)];
    if (result.files.some(({ findings }) => findings.length > 0))
      await vscode.commands.executeCommand('workbench.actions.view.problems');
    notify(
      found.some(({ severity }) => severity !== 'info') ? 'warning' : 'info',
      [checkSummary(result), ...told].join(' '),
      {
        ...(result.overrides.length > 0 && {
          'Show Overrides': () => vscode.commands.executeCommand('helio.showOverrides'),
        }),
        ...(result.notes.some(({ needsGameData }) => needsGameData) && chooseGameFolder),
        ...(notes.length > 1 && { 'Show Log': () => services.log.show() }),
      },
    );
  });

  registerCommand(services, 'helio.showOverrides', async () => {
    if (currentEnvironment().gameData.length === 0)
      return notify('info', 'To see what the mod overrides, Helio needs the game’s folder.', chooseGameFolder);
    const overrides = check.overrides ?? (await check.run(pathsToCheck(undefined, undefined))).overrides;
    return overrides.length > 0
      ? showOverrides(overrides)
      : notify('info', 'The mod overrides none of the game’s files.');
  });
}
