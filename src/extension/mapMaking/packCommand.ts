import { basename, dirname, join } from 'pathe';
import * as vscode from 'vscode';
import { countOf, formatBytes } from '../../asset/description';
import { AssetError } from '../../asset/diagnostics';
import { listOnDisk, statOnDisk } from '../../io/disk';
import { isInside } from '../../io/references';
import { type MapMode, modeOfFolder } from '../../mapMaking/names';
import { isOnDisk, toPath, toUri } from '../locations';
import type { Services } from '../services';
import { activeUri, targetUri } from '../targets';
import { askWhereToSave, notify } from '../ui/dialogs';
import { diagnosticText } from '../ui/plainText';
import { withProgress } from '../ui/progress';
import { saveInputs } from '../ui/unsavedEdits';

const MODE_CHOICES: { label: string; description: string; mode: MapMode }[] = [
  { label: 'Single player', description: 'Maps/SingleMissions', mode: 'SingleMissions' },
  { label: 'Multiplayer', description: 'Maps/Multiplayer', mode: 'Multiplayer' },
];

const holdsTerrain = (folder: string): boolean =>
  listOnDisk(folder).some(({ name }) => /^groundterrain\.bin$/i.test(name));

async function chooseFolder(argument: unknown): Promise<string | undefined> {
  const uri = argument === undefined ? activeUri() : targetUri(argument);
  const path = uri && toPath(uri);
  if (path !== undefined && isOnDisk(path)) {
    if (statOnDisk(path)?.type === 'directory') return path;
    if (holdsTerrain(dirname(path))) return dirname(path);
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

export async function packMapCommand({ jobs, log }: Services, argument: unknown): Promise<void> {
  const folder = await chooseFolder(argument);
  if (folder === undefined || !(await saveInputs((path) => isInside(folder, path)))) return;
  const needsMode = holdsTerrain(folder) && modeOfFolder(folder) === undefined;
  const choice = needsMode
    ? await vscode.window.showQuickPick(MODE_CHOICES, { title: 'Where should the game list the map?' })
    : undefined;
  if (needsMode && !choice) return;

  const defaultUri = toUri(join(dirname(folder), `${basename(folder)}.h5m`));
  const output = await askWhereToSave({ title: 'Pack Map', defaultUri, filters: { 'HoMM5 map': ['h5m'] } });
  if (output === undefined) return;
  const request = { folder, output, mode: choice?.mode };
  const result = await withProgress(`Packing ${basename(folder)}`, (task) =>
    jobs.runApart('mapMaking', 'packMap', request, task),
  );

  const warnings = result.diagnostics.map(diagnosticText);
  for (const warning of warnings) log.warn(warning);
  const summary = `Packed ${result.mapFolders.join(', ')}: ${countOf(result.memberCount, 'file')}, ${formatBytes(result.bytes)}.`;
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
