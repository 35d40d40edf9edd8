import type { Command } from 'commander';
import { countOf, formatTime } from '../../asset/description';
import { AssetError } from '../../asset/diagnostics';
import { type DataOptions, openContext, withDataOption } from '../../cli/context';
import { EXIT_FAILED, printDiagnostics, printJson, printLines, printMessage, shortPath } from '../../cli/output';
import { folderOf, resolve } from '../../io/paths';
import { checkSummary } from '../mod/checkReport';
import type { Written } from '../mod/modWriter';
import { addArchiveCommands } from './modArchives';

async function which(file: string, reference: string | undefined, options: DataOptions): Promise<void> {
  const input = (await import('../resolver/resolver')).resolverInput(resolve(file), openContext(options));
  const { gamePath, copies } = await (await import('../resolver/copies')).listCopies(input, reference);
  printDiagnostics(undefined, input.diagnostics);
  const cure = input.gameData.length > 0 ? '' : ' Name the game folder with --data.';
  if (copies.length === 0) throw new AssetError(`/${gamePath} was not found.${cure}`, { file: input.path });
  await printLines(copies.map((copy) => `${formatTime(copy.modifiedMs)}  ${shortPath(copy.path)}  (${copy.standing})`));
}

async function check(
  paths: string[],
  options: DataOptions & Partial<Record<'json' | 'strict' | 'overrides', boolean>>,
): Promise<void> {
  const { checkMod } = await import('../mod/checkMod');
  const result = await checkMod({ paths: paths.map((path) => resolve(path)) }, openContext(options));
  const found = [
    ...result.notes.filter(({ severity }) => severity !== 'info'),
    ...result.files.flatMap(({ path, findings }) => findings.map((finding) => ({ ...finding, file: path }))),
  ];
  const overrides = options.overrides ? result.overrides : [];
  if (options.json) {
    for (const { file = null, line = null, severity, message } of found)
      await printJson({ file, line, severity, message });
    for (const { path, original } of overrides)
      await printJson({ file: path, line: null, severity: 'info', message: `Overrides ${original}.`, original });
  } else {
    printDiagnostics(undefined, found);
    await printLines(overrides.map(({ path, original }) => `${shortPath(path)} overrides ${shortPath(original)}`));
  }
  printDiagnostics(
    undefined,
    result.notes.filter(({ severity }) => severity === 'info'),
  );
  printMessage(checkSummary(result) + (result.overrides.length > overrides.length ? ' --overrides lists them.' : ''));
  if (found.some(({ severity }) => severity === 'error' || (options.strict && severity === 'warning')))
    process.exitCode = EXIT_FAILED;
}

async function printWritten({ output, summary, files, backups, diagnostics }: Written): Promise<void> {
  printDiagnostics(undefined, diagnostics);
  await printLines(files.map(shortPath));
  if (summary) printMessage(`${shortPath(output)}: ${summary}`);
  printMessage(files.length > 0 ? `Wrote ${countOf(files.length, 'file')}.` : `${shortPath(output)} is up to date.`);
  if (backups.length > 0) printMessage(`What it replaced is in ${backups.map(shortPath).join(', ')}.`);
}

async function replace(
  target: string,
  source: string,
  options: DataOptions & { mod?: string; material?: string },
): Promise<void> {
  const context = openContext(options);
  const replacing = await import('../mod/replace');
  const { modAround } = await import('../mod/modRoots');
  const mod =
    options.mod === undefined ? await modAround([resolve(), folderOf(resolve(source))], context) : resolve(options.mod);
  const request = { target: resolve(target), source: resolve(source), mod, material: options.material };
  await printWritten(await replacing.replace(request, context));
}

async function importModel(
  source: string,
  output: string,
  options: DataOptions & { object?: boolean; force?: boolean },
): Promise<void> {
  const request = { source: resolve(source), output: resolve(output), asObject: options.object, force: options.force };
  const { inTheWay, ...written } = await (
    await import('../mod/importModel')
  ).importModel(request, openContext(options));
  const message = 'This file exists, so nothing was written. Add --force to replace it and keep a backup.';
  if (inTheWay.length === 0) await printWritten(written);
  printDiagnostics(
    undefined,
    inTheWay.map((file) => ({ severity: 'error', file, message })),
  );
}

export function addModCommands(program: Command): void {
  addArchiveCommands(program);
  const add = (name: string): Command => withDataOption(program.command(name));
  add('which')
    .description('list the copies of a HoMM5 file, or of one that it refers to, the winner first')
    .argument('<file>')
    .argument('[reference]', 'a path as an href in the file would spell it')
    .action(which);
  add('check')
    .description('find the mistakes in a HoMM5 mod')
    .argument('<path...>', 'folders, archives or documents')
    .option('--json', 'print one JSON object a line')
    .option('--strict', 'fail on warnings too')
    .option('--overrides', 'list the game’s files that the mod overrides')
    .action(check);
  add('replace')
    .description('put a picture into a HoMM5 texture, or a mesh into a model')
    .argument('<target>', 'a .dds, or a Texture, Material or Model document')
    .argument('<source>')
    .option('--mod <dir>', 'the data root that takes the new copy of a game’s file (default: the mod that you are in)')
    .option('--material <name>', 'the material whose picture to replace, where a model has several')
    .action(replace);
  add('import')
    .description('turn a model into a HoMM5 model, with its documents and textures')
    .argument('<source>')
    .argument('<out.xdb>', 'the Model document, in your mod')
    .option('--object', 'also make a static object for the map editor’s palette')
    .option('--force', 'replace files that exist')
    .action(importModel);
}
