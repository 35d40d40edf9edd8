// Replace With and Import Model, which put an artist's files into the mod.
import { basename, dirname, extname, join } from 'pathe';
import * as vscode from 'vscode';
import { countOf } from '../../../asset/description';
import { AssetError } from '../../../asset/diagnostics';
import { FORMATS } from '../../../catalog/formats';
import { formatNamed } from '../../../catalog/identify';
import { registerCommand } from '../../../extension/commands';
import { currentEnvironment } from '../../../extension/environment';
import { isOnDisk, toPath, toUri } from '../../../extension/locations';
import type { Services } from '../../../extension/services';
import { activeUri, targetUri } from '../../../extension/targets';
import { askToPick, askWhereToSave, confirm, notify } from '../../../extension/ui/dialogs';
import { diagnosticText, labelText, listText } from '../../../extension/ui/plainText';
import { withProgress } from '../../../extension/ui/progress';
import { saveInputs } from '../../../extension/ui/unsavedEdits';
import type { Written } from '../../mod/modWriter';
import { placeText } from './xdbDocuments';
import { hasDocumentName } from '../../xdb/documentName';

const SOURCE_KINDS = { Pictures: 'texture', Models: 'mesh' } as const;

async function askForSource(title: string, labels: (keyof typeof SOURCE_KINDS)[]): Promise<string | undefined> {
  const kinds: string[] = labels.map((label) => SOURCE_KINDS[label]);
  const extensions = FORMATS.flatMap(({ kind, extensions = [] }) => (kinds.includes(kind) ? extensions : []));
  const filters = { [labels.join(' and ')]: extensions.map((extension) => extension.slice(1)), 'All files': ['*'] };
  const chosen = await vscode.window.showOpenDialog({ title, filters });
  return chosen && toPath(chosen[0]);
}

const workspaceFolders = (): string[] => [...(currentEnvironment().workspaceFolders ?? [])];

async function askForMod(services: Services): Promise<string | undefined> {
  const title = 'The game’s files are never changed. Which mod takes the new copy?';
  const roots = (await services.jobs.run('mod', 'modRoots', workspaceFolders())).map((root) => ({
    root,
    label: labelText(basename(root)),
    description: labelText(root),
  }));
  const choice = await askToPick<vscode.QuickPickItem & { root?: string }>(
    [...roots, { label: '$(folder-opened) Choose a folder...' }],
    { title },
  );
  if (!choice || choice.root) return choice?.root;
  const chosen = await vscode.window.showOpenDialog({ title, canSelectFolders: true, canSelectFiles: false });
  if (chosen && !isOnDisk(toPath(chosen[0]))) throw new AssetError('Choose a folder on disk.');
  return chosen && toPath(chosen[0]);
}

function tell({ log }: Services, { output, summary, files, backups, diagnostics }: Written): void {
  const notes = diagnostics.map(diagnosticText);
  for (const line of [...files.map((file) => `Wrote ${file}`), ...backups.map((file) => `Kept ${file}`), ...notes])
    log.info(line);
  const sentences = [
    files.length === 0
      ? `${basename(output)} is up to date.`
      : `Wrote ${basename(output)}${summary ? `: ${summary}` : ''}.`,
    backups.length > 0 && `Kept ${countOf(backups.length, 'backup')}.`,
    ...notes.slice(0, 2),
    notes.length > 2 && `${countOf(notes.length - 2, 'more note')}.`,
  ];
  const severity = diagnostics.some(({ severity }) => severity !== 'info') ? 'warning' : 'info';
  notify(severity, sentences.filter(Boolean).join(' '), { 'Show Log': () => log.show() });
}

async function replaceWith(services: Services, argument: unknown, given: unknown): Promise<void> {
  const { jobs, editors } = services;
  const target = toPath(targetUri(argument));
  const { needsMod, isModel, materials } = await jobs.run('mod', 'replaceChoices', target);
  // From the Explorer the second argument is the selection, so only a single URI counts as the source.
  const source =
    given instanceof vscode.Uri
      ? toPath(given)
      : await askForSource(`Replace ${basename(target)} with`, isModel ? ['Pictures', 'Models'] : ['Pictures']);
  if (source === undefined) return;
  const needsMaterial = materials.length > 1 && formatNamed(source)?.kind === 'texture';
  const items = materials.map((name) => ({ label: labelText(name), name }));
  const material = needsMaterial
    ? (await askToPick(items, { title: 'Which material gets the picture?' }))?.name
    : undefined;
  if (needsMaterial && material === undefined) return;
  const mod = needsMod ? await askForMod(services) : undefined;
  if (
    (needsMod && mod === undefined) ||
    !(await saveInputs(
      (path) => hasDocumentName(path) || path === source,
      (path) => path === target,
    ))
  )
    return;

  const written = await withProgress(`Replacing ${basename(target)}`, (task) =>
    jobs.runApart('mod', 'replace', { target, source, mod, material }, task),
  );
  tell(services, written);
  if (hasDocumentName(written.output)) await editors.show(toUri(written.output), 'helio.document');
  else await vscode.commands.executeCommand('helio.compare', toUri(written.output), [toUri(source)]);
}

async function importModel(services: Services, argument: unknown): Promise<void> {
  const { jobs, editors } = services;
  const inFront = argument === undefined ? activeUri() : targetUri(argument);
  const isSource = inFront && (argument !== undefined || formatNamed(inFront.path)?.kind === 'mesh');
  const source = isSource ? toPath(inFront) : await askForSource('The model to import', ['Models']);
  if (source === undefined || !(await saveInputs((path) => path === source))) return;
  const kinds = [
    { label: 'Model', detail: 'The geometry file, with its documents and textures', asObject: false },
    {
      label: 'Model and map object',
      detail: 'Also a static object with a footprint, for the map editor’s palette',
      asObject: true,
    },
  ];
  const kind = await askToPick(kinds, { title: `Import ${basename(source)} as` });
  if (!kind) return;
  const name = basename(source, extname(source));
  const root = (await jobs.run('mod', 'likeliestMod', workspaceFolders())) ?? dirname(source);
  const defaultUri = isOnDisk(root) ? toUri(join(root, '_(Model)', name, `${name}.(Model).xdb`)) : undefined;
  const output = await askWhereToSave({
    title: 'The new Model document, in your mod',
    defaultUri,
    filters: { 'HoMM5 document': ['xdb'] },
  });
  if (output === undefined) return;

  const run = (force: boolean): Promise<Written & { inTheWay: string[] }> =>
    withProgress(`Importing ${basename(source)}`, (task) =>
      jobs.runApart('mod', 'importModel', { source, output, asObject: kind.asObject, force }, task),
    );
  let written = await run(false);
  // The save dialog has asked about the document itself.
  const others = written.inTheWay.filter((path) => path !== output);
  if (
    others.length > 0 &&
    !(await confirm(
      `Replace ${countOf(others.length, 'file')}? A backup is kept of each.`,
      listText(others.map(placeText)),
      'Replace',
    ))
  )
    return;
  if (written.inTheWay.length > 0) written = await run(true);
  tell(services, written);
  await editors.show(toUri(written.output), 'helio.document');
}

export function registerArtCommands(services: Services): void {
  registerCommand(services, 'helio.replaceWith', (argument?: unknown, source?: unknown) =>
    replaceWith(services, argument, source),
  );
  registerCommand(services, 'helio.importModel', (argument?: unknown) => importModel(services, argument));
}
