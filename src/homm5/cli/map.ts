import type { Command } from 'commander';
import { countOf } from '../../asset/description';
import { AssetError, toDiagnostic } from '../../asset/diagnostics';
import { resolve } from '../../io/paths';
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
  const { exportedTerrainPath, reimportTerrain } = await import('../planes/reimportTerrain');
  const folder = resolve(folderName);
  const { files } = openContext();
  const output = outputName === undefined ? await exportedTerrainPath(files, folder) : resolve(outputName);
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

export function addMapMakingCommands(program: Command): void {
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
