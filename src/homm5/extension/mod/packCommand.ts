import { basename, dirname, join } from 'pathe';
import * as vscode from 'vscode';
import { countOf, firstFew } from '../../../asset/description';
import { AssetError } from '../../../asset/diagnostics';
import { isInside } from '../../../io/paths';
import { hasTerrainName } from '../../terrain/names';
import type { PackRequest } from '../../pack/members';
import { changeLines, type MapMode, modeOfFolder, packSummary } from '../../pack/modes';
import { registerCommand } from '../../../extension/commands';
import { currentEnvironment } from '../../../extension/environment';
import { isOnDisk, toPath, toUri } from '../../../extension/locations';
import type { Services } from '../../../extension/services';
import { activeUri, targetUri } from '../../../extension/targets';
import { askToPick, askWhereToSave, notify } from '../../../extension/ui/dialogs';
import { diagnosticText, labelText } from '../../../extension/ui/plainText';
import { withProgress } from '../../../extension/ui/progress';
import { saveInputs } from '../../../extension/ui/unsavedEdits';
import { placeText, selectedPaths } from './xdbDocuments';

const MODE_CHOICES: { label: string; description: string; mode: MapMode }[] = [
  { label: 'Single player', description: 'Maps/SingleMissions', mode: 'SingleMissions' },
  { label: 'Multiplayer', description: 'Maps/Multiplayer', mode: 'Multiplayer' },
];

const holdsTerrain = async ({ jobs }: Services, folder: string): Promise<boolean> =>
  (await jobs.run('archive', 'list', folder)).some(({ name }) => hasTerrainName(name, 'surface'));

async function chooseFolder(services: Services, argument: unknown): Promise<string | undefined> {
  const uri = argument === undefined ? activeUri() : targetUri(argument);
  const path = uri && toPath(uri);
  if (path !== undefined && isOnDisk(path)) {
    if ((await services.jobs.run('archive', 'stat', path))?.type === 'directory') return path;
    if (await holdsTerrain(services, dirname(path))) return dirname(path);
  } else if (argument !== undefined) {
    throw new AssetError('Only a folder on disk can be packed. Extract the archive first.');
  }
  const chosen = await vscode.window.showOpenDialog({
    title: 'The map’s folder',
    canSelectFolders: true,
    canSelectFiles: false,
  });
  return chosen && toPath(chosen[0]);
}

interface Scope {
  folder: string;
  suggestedOutput: string;
}

/** A map may have come with its own models and rules, or lie in the whole game's data. Only the user knows which. */
async function chooseScope({ jobs }: Services, folder: string): Promise<Scope | undefined> {
  const whole = (path: string): Scope => ({ folder: path, suggestedOutput: `${path}.h5m` });
  const root = await jobs.run('mod', 'dataRootOf', folder);
  if (!root) return whole(folder);
  const isExtracted = await jobs.run('archive', 'stat', `${root.path}.h5m`);
  const alone = { folder, suggestedOutput: join(dirname(dirname(folder)), `${basename(folder)}.h5m`) };
  if (root.others.length === 0) return isExtracted ? whole(root.path) : alone;
  const others = labelText(root.others.join(', '));
  const items = [
    { label: 'Only the map’s folder', detail: `Leaves out ${others}`, ...alone },
    { label: `All of ${labelText(basename(root.path))}`, detail: `With ${others}`, ...whole(root.path) },
  ];
  return askToPick(isExtracted ? items.reverse() : items, { title: 'What should be packed?' });
}

async function packAndTell({ jobs, log }: Services, request: PackRequest): Promise<void> {
  const { folders, output } = request;
  if (!(await saveInputs((path) => folders.some((folder) => isInside(folder, path))))) return;
  const result = await withProgress(`Packing ${basename(output)}`, (task) =>
    jobs.runApart('mod', 'pack', request, task),
  );
  const details = [
    ...result.diagnostics.map(({ file, message }) => (file ? `${file}: ${message}` : message)),
    ...changeLines(result),
  ];
  const summary = packSummary(result, placeText(output));
  log.info([summary, ...details].join('\n'));
  const warnings = result.diagnostics.filter(({ severity }) => severity !== 'info').map(diagnosticText);
  const leftOut = result.diagnostics.flatMap(({ severity, file }) =>
    severity === 'info' && file ? basename(file) : [],
  );
  const notes = [
    result.backup && `Backup: ${basename(result.backup)}.`,
    leftOut.length > 0 && `Left out: ${firstFew(leftOut, 3)}.`,
    warnings[0],
    warnings.length > 1 && `${countOf(warnings.length - 1, 'more warning')}.`,
  ];
  notify(warnings.length > 0 ? 'warning' : 'info', [summary, ...notes].filter(Boolean).join(' '), {
    Open: () => vscode.commands.executeCommand('helio.openAsset', toUri(output)),
    ...(details.length > 0 && { 'Show Details': () => log.show() }),
  });
}

async function packMap(services: Services, argument: unknown): Promise<void> {
  const chosen = await chooseFolder(services, argument);
  const scope = chosen && (await chooseScope(services, chosen));
  if (!scope) return;
  const { folder, suggestedOutput } = scope;
  const needsMode = (await holdsTerrain(services, folder)) && modeOfFolder(folder) === undefined;
  const choice = needsMode
    ? await askToPick(MODE_CHOICES, { title: 'Where should the game list the map?' })
    : undefined;
  if (needsMode && !choice) return;
  const defaultUri = toUri(suggestedOutput);
  const output = await askWhereToSave({ title: 'Pack Map', defaultUri, filters: { 'HoMM5 map': ['h5m'] } });
  if (output !== undefined) await packAndTell(services, { folders: [folder], output, mode: choice?.mode });
}

async function chooseRoots({ jobs }: Services, folders: string[]): Promise<string[] | undefined> {
  if (folders.length === 0 || !folders.every(isOnDisk)) throw new AssetError('Open the mod’s folder on disk first.');
  const roots = await jobs.run('mod', 'modRoots', folders);
  if (roots.length < 2) return roots.length === 0 ? folders : roots;
  const items = [...new Set(roots)].map((root) => ({ root, label: labelText(placeText(root)), picked: true }));
  const title = 'Which roots go into the archive? Where two hold one path, the upper wins.';
  const picked = await vscode.window.showQuickPick(items, { title, canPickMany: true, ignoreFocusOut: true });
  return picked?.length ? items.filter((item) => picked.includes(item)).map(({ root }) => root) : undefined;
}

async function packMod(services: Services, argument: unknown, selection: unknown): Promise<void> {
  const chosen = selectedPaths(argument, selection) ?? [...(currentEnvironment().workspaceFolders ?? [])];
  const folders = await chooseRoots(services, chosen);
  if (!folders) return;
  const named = folders.length === 1 ? folders[0] : chosen.length === 1 ? chosen[0] : dirname(folders[0]);
  const userMods = await services.jobs.run('mod', 'userModsFolder', undefined);
  const installed = userMods && join(userMods, `${basename(named)}.h5u`);
  const places = [
    { label: '$(game) Into the game’s UserMODs', description: labelText(installed ?? ''), isInstalled: true },
    { label: '$(save-as) Somewhere else, or as .h5c or .pak...', isInstalled: false },
  ];
  const place = installed ? await askToPick(places, { title: 'Pack Mod' }) : places[1];
  if (!place) return;
  const filters = { 'HoMM5 mod': ['h5u'], 'HoMM5 campaign': ['h5c'], 'HoMM5 data': ['pak'] };
  const output = place.isInstalled
    ? installed
    : await askWhereToSave({ title: 'Pack Mod', defaultUri: toUri(`${named}.h5u`), filters });
  if (output !== undefined) await packAndTell(services, { folders, output });
}

export function registerPack(services: Services): void {
  registerCommand(services, 'helio.packMap', (argument?: unknown) => packMap(services, argument));
  registerCommand(services, 'helio.packMod', (argument?: unknown, selection?: unknown) =>
    packMod(services, argument, selection),
  );
}
