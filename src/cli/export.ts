import { type Command, InvalidArgumentError } from 'commander';
import { toDiagnostic } from '../asset/diagnostics';
import { endingsOf, EXPORT_FORMATS, exportFormatOf, type ExportRequest } from '../export/targets';
import { resolve } from '../io/paths';
import { type DataOptions, openContext, withDataOption } from './context';
import { flagOf } from './cook';
import { printDiagnostics, printMessage, shortPath } from './output';
import { decimalNumber, wholeNumber } from './parsers';

function parseTarget(path: string): string {
  if (!exportFormatOf(path))
    throw new InvalidArgumentError(`Expected a name that ends in ${endingsOf(EXPORT_FORMATS)}.`);
  return resolve(path);
}

export function addExportCommand(program: Command): void {
  withDataOption(program.command('export'))
    .description('convert a texture or a model, or draw a model, a terrain or a map as a picture')
    .argument('<file>')
    .argument('<out>', `the file to write: ${endingsOf(EXPORT_FORMATS)}`, parseTarget)
    .option('--mip <n>', 'the mip of a texture (default: 0, the largest)', wholeNumber(0))
    .option(
      '--face <n>',
      'the array layer or cube face, from 0 to 5 for +X -X +Y -Y +Z -Z (default: 0)',
      wholeNumber(0),
    )
    .addOption(flagOf('format'))
    .option('--exposure <stops>', 'brighten or darken a texture that becomes a picture', decimalNumber())
    .option('--clip <name>', 'pose a model as in this clip')
    .option('--time <seconds>', 'the moment in the clip (default: 0)', decimalNumber(0))
    .option('--force', 'replace <out> if it exists')
    .action(async (path: string, target: string, options: DataOptions & Partial<ExportRequest>) => {
      const { exportAsset } = await import('../export/exportAsset');
      const source = resolve(path);
      try {
        const request = { ...options, source, target };
        const { written, diagnostics } = await exportAsset(request, openContext(options));
        printDiagnostics(source, diagnostics);
        for (const file of written) printMessage(`Wrote ${shortPath(file)}`);
      } catch (error) {
        printDiagnostics(source, [toDiagnostic(error)]);
      }
    });
}
