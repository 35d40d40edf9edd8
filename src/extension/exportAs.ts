import { homedir } from 'node:os';
import { basename, dirname, parse } from 'pathe';
import * as vscode from 'vscode';
import { countOf } from '../asset/description';
import { AssetError } from '../asset/diagnostics';
import { faceName } from '../asset/texture';
import { looksLikeAsset } from '../catalog/identify';
import {
  type ExportFormat,
  exportFormatOf,
  exportFormatsOf,
  type ExportRequest,
  isPictureFormat,
  shortName,
  type ExportChoice,
} from '../export/targets';
import { registerCommand } from './commands';
import { enclosingArchive, exists, isOnDisk, toPath } from './locations';
import type { Services } from './services';
import { askToPick, askWhereToSave, confirm, notify } from './ui/dialogs';
import { diagnosticText } from './ui/plainText';
import { withProgress } from './ui/progress';
import { saveInputs } from './ui/unsavedEdits';

async function pickFormat(formats: readonly ExportFormat[]): Promise<ExportFormat | undefined> {
  if (formats.length === 1) return formats[0];
  const items = formats.map((format) => ({
    format,
    label: shortName(format),
    description: isPictureFormat(format) ? 'A picture' : format.output.hint,
  }));
  return (await askToPick(items, { title: 'Export As' }))?.format;
}

async function pickFace(faceCount: number, isCube: boolean): Promise<number | undefined> {
  if (faceCount === 1) return 0;
  const items = Array.from({ length: faceCount }, (_, face) => ({
    face,
    label: faceName({ isCube, faceCount }, face),
  }));
  return (await askToPick(items, { title: 'Export As' }))?.face;
}

/** One picture needs a face, and a format with mips takes all faces but needs a pixel format. */
async function pickContent(
  format: ExportFormat,
  shown: ExportChoice,
  faceCount: number,
  isCube: boolean,
): Promise<Omit<ExportRequest, 'source' | 'target'> | undefined> {
  const { hasMips, pixelFormats = [] } = format.output;
  if (!hasMips) {
    const face = shown.face ?? (await pickFace(faceCount, isCube));
    return face === undefined ? undefined : { ...shown, face };
  }
  const items = [
    { label: 'Automatic', description: 'As a cook would choose', choice: {} },
    ...pixelFormats.map((name) => ({ label: name.toUpperCase(), choice: { format: [name] } })),
  ];
  return (await askToPick(items, { title: 'Export As', placeHolder: 'Pixel format' }))?.choice;
}

/** Suggests a place beside the source or its archive. The user has agreed to replace what is at the answer. */
export async function askForExportTarget(
  { jobs }: Services,
  source: string,
  extension: string,
  { mip, face }: ExportChoice = {},
): Promise<string | undefined> {
  const file = enclosingArchive(source) ?? source;
  const workspace = vscode.workspace.workspaceFolders?.find(({ uri }) => uri.scheme === 'file');
  const folder = isOnDisk(file) ? dirname(file) : workspace ? toPath(workspace.uri) : homedir();
  const stem = [parse(source).name, face && `face${face}`, mip && `mip${mip}`].filter(Boolean).join('-');
  const suggested = await jobs.run('export', 'suggestedTarget', { folder, stem, extension });
  const chosen = await askWhereToSave({
    title: 'Export As',
    saveLabel: 'Export',
    defaultUri: vscode.Uri.file(suggested),
    filters: { [extension.slice(1).toUpperCase()]: [extension.slice(1)] },
  });
  if (chosen === undefined) return undefined;
  if (exportFormatOf(chosen)) return chosen;
  // The dialog has asked about replacing the name as typed, not this one.
  const target = chosen + extension;
  const mayWrite =
    !(await exists(target)) || (await confirm(`Replace ${basename(target)}?`, 'It exists already.', 'Replace'));
  return mayWrite ? target : undefined;
}

async function exportAs(services: Services, uri: vscode.Uri, shown: ExportChoice): Promise<void> {
  const { jobs } = services;
  const source = toPath(uri);
  const inputs = [source, ...(await jobs.run('export', 'dependencies', source))];
  if (!(await saveInputs((path) => inputs.includes(path)))) return;
  const { kind, faceCount, isCube } = await jobs.run('export', 'choices', source);
  const format = await pickFormat(exportFormatsOf(kind));
  const choice = format && (await pickContent(format, shown, faceCount, isCube));
  if (!choice) return;
  const target = await askForExportTarget(services, source, format.output.extension, choice);
  if (!target) return;

  const { written, diagnostics } = await withProgress(`Exporting ${basename(target)}`, (task) =>
    jobs.runApart('export', 'write', { source, target, force: true, ...choice }, task),
  );
  const faults = diagnostics.filter(({ severity }) => severity !== 'info');
  if (written.length === 0) throw new AssetError(faults[0].message, { file: source, ...faults[0] });
  const sentences = [
    `Exported ${basename(target)}${written.length > 1 ? `, with ${countOf(written.length - 1, 'file')} beside it` : ''}.`,
    faults.length > 0 && diagnosticText(faults[0]),
    faults.length > 1 && `(${countOf(faults.length - 1, 'more problem')})`,
  ];
  const open = (): unknown => vscode.commands.executeCommand('vscode.open', vscode.Uri.file(target));
  const actions = looksLikeAsset(target) ? { Open: open } : undefined;
  notify(faults.length > 0 ? 'warning' : 'info', sentences.filter(Boolean).join(' '), actions);
}

export function registerExport(services: Services): void {
  // Menus pass the selection or the editor group second, which has none of these keys.
  registerCommand(services, 'helio.export', (target?: unknown, options?: ExportChoice) => {
    const { mip, face, exposure, clip, time } = options ?? {};
    return exportAs(services, services.editors.shownUri(target), { mip, face, exposure, clip, time });
  });
}
