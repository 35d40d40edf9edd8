import { basename, dirname, join } from 'pathe';
import * as vscode from 'vscode';
import { countOf, formatBytes } from '../../../asset/description';
import { AssetError } from '../../../asset/diagnostics';
import { isInside } from '../../../io/references';
import { hasTerrainName } from '../../terrain/format';
import { type MapMode, modeOfFolder } from '../../pack/modes';
import { isOnDisk, toPath, toUri } from '../../../extension/locations';
import type { Services } from '../../../extension/services';
import { activeUri, targetUri } from '../../../extension/targets';
import { askToPick, askWhereToSave, notify } from '../../../extension/ui/dialogs';
import { diagnosticText, labelText } from '../../../extension/ui/plainText';
import { withProgress } from '../../../extension/ui/progress';
import { saveInputs } from '../../../extension/ui/unsavedEdits';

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
  if (root.otherFolders.length === 0) return isExtracted ? whole(root.path) : alone;
  const others = labelText(root.otherFolders.join(', '));
  const items = [
    { label: 'Only the map’s folder', detail: `Leaves out ${others}`, ...alone },
    { label: `All of ${labelText(basename(root.path))}`, detail: `With ${others}`, ...whole(root.path) },
  ];
  return askToPick(isExtracted ? items.reverse() : items, { title: 'What should be packed?' });
}

export async function packMapCommand(services: Services, argument: unknown): Promise<void> {
  const { jobs, log } = services;
  const chosen = await chooseFolder(services, argument);
  const scope = chosen && (await chooseScope(services, chosen));
  if (!scope) return;
  const { folder, suggestedOutput } = scope;
  if (!(await saveInputs((path) => isInside(folder, path)))) return;
  const needsMode = (await holdsTerrain(services, folder)) && modeOfFolder(folder) === undefined;
  const choice = needsMode
    ? await askToPick(MODE_CHOICES, { title: 'Where should the game list the map?' })
    : undefined;
  if (needsMode && !choice) return;

  const defaultUri = toUri(suggestedOutput);
  const output = await askWhereToSave({ title: 'Pack Map', defaultUri, filters: { 'HoMM5 map': ['h5m'] } });
  if (output === undefined) return;
  const request = { folder, output, mode: choice?.mode };
  const result = await withProgress(`Packing ${basename(folder)}`, (task) =>
    jobs.runApart('mod', 'packMap', request, task),
  );

  const warnings = result.diagnostics.map(diagnosticText);
  for (const warning of warnings) log.warn(warning);
  const place = vscode.workspace.asRelativePath(toUri(output));
  const summary = `Packed ${result.mapFolders.join(', ')} into ${place}: ${countOf(result.memberCount, 'file')}, ${formatBytes(result.bytes)}.`;
  const notes = [
    result.backup && `Backup: ${basename(result.backup)}.`,
    warnings[0],
    warnings.length > 1 && `${countOf(warnings.length - 1, 'more warning')}.`,
  ];
  notify(warnings.length > 0 ? 'warning' : 'info', [summary, ...notes].filter(Boolean).join(' '), {
    Open: () => vscode.commands.executeCommand('helio.openAsset', toUri(output)),
    ...(warnings.length > 1 ? { 'Show Warnings': () => log.show() } : {}),
  });
}
