import { type Command, Option } from 'commander';
import { countOf } from '../../asset/description';
import { AssetError, toDiagnostic } from '../../asset/diagnostics';
import { resolve } from '../../io/paths';
import { MAP_SIZES } from '../terrain/terrain';
import { openContext } from '../../cli/context';
import { printDiagnostics, printLines, printMessage, shortPath } from '../../cli/output';

type Forced = { force?: boolean };

async function exportAction(file: string, folder: string, { force }: Forced): Promise<void> {
  const { exportPlanes } = await import('../planes/exportPlanes');
  const terrainPath = resolve(file);
  try {
    const names = await exportPlanes({ terrainPath, folder: resolve(folder), force }, openContext().files);
    printMessage(
      `Wrote ${countOf(names.length, 'file')} to ${folder}. Paint the images, then run helio terrain reimport.`,
    );
  } catch (error) {
    printDiagnostics(terrainPath, [toDiagnostic(error)]);
  }
}

async function reimportAction(folderName: string, outputName: string | undefined, { force }: Forced): Promise<void> {
  const { exportedTerrainPath } = await import('../planes/manifest');
  const { reimportTerrain } = await import('../planes/reimportTerrain');
  const folder = resolve(folderName);
  const { files } = openContext();
  const output = outputName === undefined ? await exportedTerrainPath(files, folder) : resolve(outputName);
  if (output === undefined || (outputName === undefined && !(await files.stat(output)))) {
    const cause = output
      ? `was exported from ${output}, which is no longer there`
      : 'names a network share, and was not exported here';
    throw new AssetError(`This folder ${cause}. Name the terrain to write after the folder.`, { file: folder });
  }
  const { outcome, changes, backup, diagnostics } = await reimportTerrain({ folder, output, force }, files);
  printDiagnostics(undefined, diagnostics);
  if (outcome === 'refused') {
    const message =
      'Something else has changed this terrain since the export, so it was left alone. Export it again, or add --force to replace it.';
    throw new AssetError(message, { file: output });
  }
  const lines = changes.map(({ plane, change }) => `${plane}: ${change}`);
  await printLines(lines.length > 0 ? lines : ['No plane differs from the original.']);
  if (outcome === 'unchanged') printMessage(`${shortPath(output)} is up to date.`);
  else printMessage(`Wrote ${shortPath(output)}.${backup ? ` What it replaced is in ${shortPath(backup)}.` : ''}`);
}

async function newMapAction(
  folder: string,
  { size, underground = false }: { size: string; underground?: boolean },
): Promise<void> {
  const { writeNewMap } = await import('../mapEditor/newMap');
  const request = { folder: resolve(folder), size: Number(size), hasUnderground: underground };
  printMessage(`Wrote ${shortPath(await writeNewMap(request, openContext().files))}. Open it with Helio: Edit Map.`);
}

export function addMapMakingCommands(program: Command): void {
  program
    .command('map')
    .description('make HoMM5 maps')
    .command('new')
    .description('write a blank map')
    .argument('<dir>', 'the map’s folder, whose name the map takes')
    .addOption(
      new Option('--size <tiles>', 'tiles a side').choices(MAP_SIZES.map(String)).default(String(MAP_SIZES[0])),
    )
    .option('--underground', 'add a floor of solid rock')
    .action(newMapAction);

  const terrain = program.command('terrain').description('edit a HoMM5 terrain as images');
  terrain
    .command('export')
    .description('write a terrain’s planes as grey PNG images')
    .argument('<file>')
    .argument('<dir>')
    .option('--force', 'replace an earlier export in <dir>')
    .action(exportAction);
  terrain
    .command('reimport')
    .description('write a terrain from painted planes')
    .argument('<dir>')
    .argument('[out.bin]', 'default: the terrain that was exported')
    .option('--force', 'replace a terrain that something else has changed')
    .action(reimportAction);
}
