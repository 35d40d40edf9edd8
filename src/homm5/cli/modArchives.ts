// The commands that list, unpack and pack archives.
import { type Command, Option } from 'commander';
import { countOf, formatTime } from '../../asset/description';
import { AssetError, type Diagnostic, toDiagnostic } from '../../asset/diagnostics';
import type { OpenContext } from '../../asset/format';
import { openAsset } from '../../catalog/open';
import { type DataOptions, openContext, withDataOption } from '../../cli/context';
import { printDiagnostics, printJson, printLines, printMessage, shortPath } from '../../cli/output';
import type { Selection } from '../../formats/zip/archiveIndex';
import { resolve } from '../../io/paths';
import { changeLines, MAP_MODES, type MapMode, packSummary } from '../pack/modes';

async function select(path: string, context: OpenContext): Promise<Selection> {
  try {
    return await (await import('../../formats/zip/archiveIndex')).selectMembers(context.files, path);
  } catch (error) {
    // The catalogue can say what the file is instead.
    const { size, format, diagnostics } = await openAsset(path, context);
    if (format && format.id !== 'zip') throw new AssetError(`This is ${format.label}, not an archive.`, { file: path });
    const { message, ...details } = size > 0 && !format ? diagnostics[0] : toDiagnostic(error);
    throw new AssetError(message, { file: path, ...details });
  }
}

async function list(path: string, options: DataOptions & { long?: boolean; json?: boolean }): Promise<void> {
  const { long, json } = options;
  const { archive, members } = await select(resolve(path), openContext(options));
  if (json) {
    for (const { name, size, packedSize, modifiedMs } of members)
      await printJson({ name, size, packedSize, modified: new Date(modifiedMs) });
  } else {
    await printLines(
      members.map(({ name, size, modifiedMs }) =>
        long ? `${String(size).padStart(10)}  ${formatTime(modifiedMs)}  ${name}` : name,
      ),
    );
  }
  const { fault, doubt } = archive.directory;
  printDiagnostics(
    archive.path,
    [fault, doubt].flatMap((found): Diagnostic[] => (found ? [found] : [])),
  );
}

async function extract(path: string, folder: string, options: DataOptions & { force?: boolean }): Promise<void> {
  const context = openContext(options);
  const selection = await select(resolve(path), context);
  const { jobs } = await import('../../viewers/archive/jobs');
  const request = { path: resolve(path), folder: resolve(folder), force: options.force };
  const { written, kept, diagnostics } = await jobs.extract(request, context);
  if (kept.length > 0) {
    const message = `${countOf(kept.length, 'file')} already existed, such as ${kept[0]}. Add --force to replace existing files.`;
    diagnostics.push({ severity: 'error', message });
  }
  printDiagnostics(selection.archive.path, diagnostics);
  printMessage(`Extracted ${countOf(written, 'file')} to ${shortPath(resolve(folder))}.`);
}

async function pack(paths: string[], options: DataOptions & { mode?: MapMode }, command: Command): Promise<void> {
  if (paths.length < 2) command.error('error: name the folders, and then the archive to write');
  const [folders, output] = [paths.slice(0, -1).map((path) => resolve(path)), paths[paths.length - 1]];
  const request = { folders, output: resolve(output), mode: options.mode };
  const result = await (await import('../pack/pack')).pack(request, openContext(options));
  printDiagnostics(undefined, result.diagnostics);
  await printLines(changeLines(result));
  printMessage(packSummary(result, output));
  if (result.backup) printMessage(`What it replaced is in ${shortPath(result.backup)}.`);
}

export function addArchiveCommands(program: Command): void {
  const add = (name: string): Command =>
    program
      .command(name)
      .option('--code-page <name>', 'of names that are not marked as Unicode (default: HELIO_CODE_PAGE, else 866)');
  add('ls')
    .description('list the files of an archive, or of a folder in it')
    .argument('<archive>')
    .option('-l, --long', 'print sizes and times too')
    .option('--json', 'print one JSON object a line')
    .action(list);
  add('extract')
    .description('unpack an archive, or a folder or a file in it')
    .argument('<archive>')
    .argument('<dir>')
    .option('--force', 'replace files that exist')
    .action(extract);
  const mode = new Option(
    '--mode <mode>',
    'for a map’s own folder, its place under Maps/ (default: the one that it is in, else SingleMissions)',
  );
  withDataOption(add('pack'))
    .description('pack a HoMM5 map or mod')
    .usage('[options] <dir...> <out.h5m|h5u|h5c|pak>')
    .argument('<paths...>', 'data roots or a map’s own folder, and last the archive')
    .addOption(mode.choices(MAP_MODES))
    .action(pack);
}
