import { homedir } from 'node:os';
import { basename, dirname, join, parse } from 'pathe';
import * as vscode from 'vscode';
import { AssetError } from '../../../asset/diagnostics';
import { PLANE_FILES, TERRAIN_NAMES } from '../../terrain/names';
import { resolve } from '../../../io/paths';
import { enclosingArchive, isOnDisk, toPath, toUri } from '../../../extension/locations';
import type { Services } from '../../../extension/services';
import { activeUri } from '../../../extension/targets';
import { askToPick, askWhereToSave, confirm, notify, showFolderAction } from '../../../extension/ui/dialogs';
import { diagnosticText, labelText } from '../../../extension/ui/plainText';
import { saveInputs } from '../../../extension/ui/unsavedEdits';

const MAX_PLANE_FOLDERS = 100;

const pathLabel = (path: string): string => labelText(vscode.workspace.asRelativePath(toUri(path)));

const isFile = (path: string): Thenable<boolean> =>
  vscode.workspace.fs.stat(toUri(path)).then(
    ({ type }) => (type & vscode.FileType.File) > 0,
    () => false,
  );

/** The first of `paths`, or the user's choice where there are several. */
async function choosePath(paths: string[], title: string): Promise<string | undefined> {
  if (paths.length < 2) return paths[0];
  const items = paths.map((path) => ({ path, label: pathLabel(path) }));
  return (await askToPick(items, { title }))?.path;
}

/** Beside the terrain, or beside its archive. */
function planesFolderOf(terrainPath: string): string {
  const archive = enclosingArchive(terrainPath);
  const name = [archive && parse(archive).name, parse(terrainPath).name, 'planes'].filter(Boolean).join('.');
  return join(isOnDisk(archive ?? terrainPath) ? dirname(archive ?? terrainPath) : homedir(), name);
}

/** A reimport cannot write into an archive, so it offers to work on an extracted copy. Undefined when cancelled. */
async function editableCopyOf(terrainPath: string): Promise<string | undefined> {
  const archive = enclosingArchive(terrainPath);
  if (archive === undefined) return terrainPath;
  const choice = await askToPick(
    [
      {
        label: 'Extract the archive first',
        detail: 'To paint the terrain, reimport it and pack the map again',
        extracts: true,
      },
      { label: 'Export only the images', detail: 'A reimport then asks where to save the terrain', extracts: false },
    ],
    { title: `${basename(archive)} is read-only` },
  );
  if (!choice?.extracts) return choice && terrainPath;
  const folder = await vscode.commands.executeCommand<string | undefined>('helio.extract', toUri(archive));
  return folder && folder + terrainPath.slice(archive.length);
}

export async function exportPlanesCommand({ jobs, editors }: Services, argument: unknown): Promise<void> {
  const terrains = await jobs.run('mapMaking', 'terrainsOf', toPath(editors.shownUri(argument)));
  if (terrains.length === 0)
    throw new AssetError('This document has no terrain. Open a GroundTerrain.bin or a map’s descriptor.');
  const floor = await choosePath(terrains, 'Which floor?');
  const terrainPath = floor && (await editableCopyOf(floor));
  if (terrainPath === undefined) return;
  // A map editor's tab is that of the descriptor.
  if (!(await saveInputs((file) => dirname(file) === dirname(terrainPath) && /\.xdb$/i.test(file)))) return;

  const suggested = planesFolderOf(terrainPath);
  const folder = await vscode.window
    .showInputBox({
      title: 'Export Terrain Planes',
      prompt: 'The folder for the images',
      value: suggested,
      ignoreFocusOut: true,
      valueSelection: [dirname(suggested).length + 1, suggested.length],
    })
    .then((name) => name && resolve(dirname(suggested), name));
  if (!folder) return;
  // An interrupted export leaves the original, which is written first, and no manifest.
  const force =
    (await isFile(join(folder, PLANE_FILES.original))) || (await isFile(join(folder, PLANE_FILES.manifest)));
  const loss = 'Anything painted there and not yet reimported is lost.';
  if (force && !(await confirm(`Replace the planes in ${basename(folder)}?`, loss, 'Replace'))) return;

  await jobs.run('mapMaking', 'exportPlanes', { terrainPath, folder, force });
  if (terrainPath !== floor) await vscode.commands.executeCommand('helio.openAsset', toUri(terrainPath));
  notify(
    'info',
    `The planes are in ${basename(folder)}. Paint them in any program, then run Helio: Reimport Terrain.`,
    showFolderAction(folder),
  );
}

/** It asks, unless just one folder was exported from the terrain or map at `path`. */
async function findPlanesFolder({ jobs }: Services, path: string | undefined): Promise<string | undefined> {
  const terrains = path === undefined ? [] : await jobs.run('mapMaking', 'terrainsOf', path);
  const manifests = await vscode.workspace.findFiles(
    `**/${PLANE_FILES.manifest}`,
    '**/node_modules/**',
    MAX_PLANE_FOLDERS,
  );
  const folders = [...terrains.map(planesFolderOf), ...manifests.map((manifest) => dirname(toPath(manifest)))];
  const found = await jobs.run('mapMaking', 'planeFolders', [...new Set(folders)].filter(isOnDisk).sort());
  const items = found.map(({ folder, terrain }) => ({
    folder,
    terrain,
    label: pathLabel(folder),
    detail: terrain && `Writes ${pathLabel(terrain)}`,
  }));
  if (items.length === 0)
    throw new AssetError(
      'There are no exported planes here. Open a terrain and run Helio: Export Terrain Planes first.',
    );
  const own = items.filter(({ terrain }) => terrain !== undefined && terrains.includes(terrain));
  if (own.length === 1) return own[0].folder;
  return (await askToPick(own.length > 0 ? own : items, { title: 'Reimport which planes?' }))?.folder;
}

export async function reimportTerrainCommand(services: Services, argument: unknown): Promise<void> {
  const { jobs } = services;
  const uri = argument === undefined && !activeUri() ? undefined : services.editors.shownUri(argument);
  const path = uri && toPath(uri);
  const around = await jobs.run('mapMaking', 'planeFolders', path && isOnDisk(path) ? [path, dirname(path)] : []);
  const folder = around.at(0)?.folder ?? (await findPlanesFolder(services, path));
  if (folder === undefined || !(await saveInputs((file) => file === join(folder, PLANE_FILES.manifest)))) return;

  // terrain.json may be a stranger's, so unasked it is trusted only to name a terrain that is there.
  let output = await jobs.run('mapMaking', 'exportedTerrainPath', folder);
  if (!output || !isOnDisk(output) || !(await isFile(output)) || !/\.bin$/i.test(output)) {
    const defaultUri = toUri(join(dirname(folder), basename(output ?? TERRAIN_NAMES.surface)));
    output = await askWhereToSave({
      title: 'The original terrain cannot be replaced. Save the new one as',
      defaultUri,
      filters: { Terrain: ['bin'] },
    });
  }
  if (output === undefined) return;

  let result = await jobs.run('mapMaking', 'reimportTerrain', { folder, output });
  if (result.outcome === 'refused') {
    const detail = 'Replacing it drops those changes, though a backup is kept. To keep them, export the planes again.';
    if (!(await confirm(`Something else has changed ${basename(output)} since the export.`, detail, 'Replace'))) return;
    result = await jobs.run('mapMaking', 'reimportTerrain', { folder, output, force: true });
  }
  const changes =
    result.changes.map(({ plane, change }) => `${plane}: ${change}`).join('; ') || 'no plane differs from the original';
  const lead = result.outcome === 'unchanged' ? `${basename(output)} is up to date` : `Wrote ${basename(output)}`;
  const notes = [result.backup && `Backup: ${basename(result.backup)}.`, ...result.diagnostics.map(diagnosticText)];
  notify('info', [`${lead} (${changes}).`, ...notes].filter(Boolean).join(' '), {
    Open: () => vscode.commands.executeCommand('helio.openAsset', toUri(output)),
  });
}
