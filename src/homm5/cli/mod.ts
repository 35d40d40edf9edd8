import { type Command, Option } from 'commander';
import type { Selection } from '../../formats/zip/archiveIndex';
import { countOf, formatBytes, formatTime } from '../../asset/description';
import { AssetError, toDiagnostic } from '../../asset/diagnostics';
import { openAsset, referencesOf } from '../../catalog/open';
import { resolve } from '../../io/paths';
import { type DataOptions, openContext, withDataOption } from '../../cli/context';
import { printDiagnostics, printJson, printLines, printMessage, shortPath } from '../../cli/output';
import { MAP_MODES, type MapMode } from '../pack/modes';

async function select(path: string): Promise<Selection> {
  const context = openContext();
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

async function list(path: string, { long, json }: { long?: boolean; json?: boolean }): Promise<void> {
  const { archive, members } = await select(resolve(path));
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
  if (archive.directory.fault) printDiagnostics(archive.path, [archive.directory.fault]);
}

async function extract(path: string, folder: string, { force }: { force?: boolean }): Promise<void> {
  const selection = await select(resolve(path));
  const { extractMembers } = await import('../../formats/zip/extract');
  const { written, kept, diagnostics } = await extractMembers(selection, resolve(folder), { ...openContext(), force });
  if (kept.length > 0) {
    const message = `${countOf(kept.length, 'file')} already existed, such as ${kept[0]}. Add --force to replace existing files.`;
    diagnostics.push({ severity: 'error', message });
  }
  printDiagnostics(selection.archive.path, diagnostics);
  printMessage(`Extracted ${countOf(written, 'file')} to ${shortPath(resolve(folder))}.`);
}

async function which(file: string, reference: string | undefined, options: DataOptions): Promise<void> {
  const [path, context] = [resolve(file), openContext(options)];
  const { listCopies } = await import('../resolver/copies');
  const input = { ...context, path, references: referencesOf(path, context), diagnostics: [] };
  const { gamePath, copies } = await listCopies(input, reference);
  printDiagnostics(undefined, input.diagnostics);
  if (copies.length === 0)
    throw new AssetError(`/${gamePath} was not found. Name the game folder with --data.`, { file: path });
  await printLines(copies.map((copy) => `${formatTime(copy.modifiedMs)}  ${shortPath(copy.path)}  (${copy.standing})`));
}

async function pack(folder: string, output: string, { mode }: { mode?: MapMode }): Promise<void> {
  const { packMap } = await import('../pack/packMap');
  const { dataRootOf } = await import('../pack/mapMembers');
  const result = await packMap({ folder: resolve(folder), output: resolve(output), mode }, openContext());
  printDiagnostics(undefined, result.diagnostics);
  const root = await dataRootOf(resolve(folder), openContext());
  if (root?.otherFolders.length) {
    const message = `Only the map’s folder is packed. Pack this one to include ${root.otherFolders.join(', ')} too.`;
    printDiagnostics(root.path, [{ severity: 'warning', message }]);
  }
  printMessage(
    `Packed ${result.mapFolders.join(', ')} into ${output}: ${countOf(result.memberCount, 'file')}, ${formatBytes(result.bytes)}.`,
  );
  if (result.backup) printMessage(`What it replaced is in ${shortPath(result.backup)}.`);
}

export function addArchiveCommands(program: Command): void {
  program
    .command('ls')
    .description('list the files of an archive, or of a folder in it')
    .argument('<archive>')
    .option('-l, --long', 'print sizes and times too')
    .option('--json', 'print one JSON object a line')
    .action(list);
  program
    .command('extract')
    .description('unpack an archive, or a folder or a file in it')
    .argument('<archive>')
    .argument('<dir>')
    .option('--force', 'replace files that exist')
    .action(extract);
  withDataOption(program.command('which'))
    .description('list the copies of a HoMM5 file, or of one that it refers to, the winner first')
    .argument('<file>')
    .argument('[reference]', 'a path as an href in the file would spell it')
    .action(which);
  program
    .command('pack')
    .description('pack a HoMM5 map folder into a .h5m archive')
    .argument('<dir>', 'a map’s folder, or a data root with the map under Maps/')
    .argument('<out.h5m>')
    .addOption(
      new Option(
        '--mode <mode>',
        'the folder under Maps/ (default: the one that <dir> is in, else SingleMissions)',
      ).choices(MAP_MODES),
    )
    .action(pack);
}
