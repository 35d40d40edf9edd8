import { homedir } from 'node:os';
import { basename, dirname, join, parse } from 'pathe';
import * as vscode from 'vscode';
import { countOf } from '../../asset/description';
import { AssetError } from '../../asset/diagnostics';
import { faceName } from '../../asset/texture';
import { type ExportFormat, exportFormatOf, exportFormatsOf, type SurfaceChoice } from '../../export/formats';
import { statOnDisk } from '../../io/disk';
import { enclosingArchive, isOnDisk, toPath } from '../locations';
import type { Services } from '../services';
import { askToPick, askWhereToSave, confirm, notify } from '../ui/dialogs';
import { diagnosticText } from '../ui/plainText';
import { withProgress } from '../ui/progress';
import { saveInputs } from '../ui/unsavedEdits';

const FORMAT_HINTS: Record<ExportFormat, string> = {
  obj: 'With an MTL file and its textures beside it',
  glb: 'Binary glTF in one file, y up',
  png: 'A rendered picture',
};

async function pickFormat(formats: readonly ExportFormat[]): Promise<ExportFormat | undefined> {
  if (formats.length === 1) return formats[0];
  const items = formats.map((format) => ({ format, label: format.toUpperCase(), description: FORMAT_HINTS[format] }));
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

/** Beside the source or its archive, where that is on disk. */
function suggestedTarget(source: string, format: ExportFormat, { mip, face }: SurfaceChoice): string {
  const file = enclosingArchive(source) ?? source;
  const workspace = vscode.workspace.workspaceFolders?.find(({ uri }) => uri.scheme === 'file');
  const folder = isOnDisk(file) ? dirname(file) : workspace ? toPath(workspace.uri) : homedir();
  const stem = [parse(source).name, face && `face${face}`, mip && `mip${mip}`].filter(Boolean).join('-');
  const path = join(folder, `${stem}.${format}`);
  return statOnDisk(path) ? join(folder, `${stem}-export.${format}`) : path;
}

async function pickTarget(suggested: string, format: ExportFormat): Promise<string | undefined> {
  const chosen = await askWhereToSave({
    title: 'Export As',
    saveLabel: 'Export',
    defaultUri: vscode.Uri.file(suggested),
    filters: { [format.toUpperCase()]: [format] },
  });
  if (chosen === undefined) return undefined;
  if (exportFormatOf(chosen)) return chosen;
  // The dialog has asked about replacing the name as typed, not this one.
  const target = `${chosen}.${format}`;
  const mayWrite =
    !statOnDisk(target) || (await confirm(`Replace ${basename(target)}?`, 'It exists already.', 'Replace'));
  return mayWrite ? target : undefined;
}

export async function exportAs({ jobs }: Services, uri: vscode.Uri, surface: SurfaceChoice): Promise<void> {
  const source = toPath(uri);
  const inputs = [source, ...(await jobs.run('export', 'dependencies', source))];
  if (!(await saveInputs((path) => inputs.includes(path)))) return;
  const { kind, faceCount, isCube } = await jobs.run('export', 'choices', source);
  const format = await pickFormat(exportFormatsOf(kind));
  const face = format && (surface.face ?? (await pickFace(faceCount, isCube)));
  if (!format || face === undefined) return;
  const choice = { mip: surface.mip, face };
  const target = await pickTarget(suggestedTarget(source, format, choice), format);
  if (!target) return;

  const { written, diagnostics } = await withProgress(`Exporting ${basename(target)}`, (task) =>
    jobs.runApart('export', 'write', { source, target, ...choice }, task),
  );
  const faults = diagnostics.filter(({ severity }) => severity !== 'info');
  if (written.length === 0) throw new AssetError(faults[0].message, { file: source, ...faults[0] });
  const sentences = [
    `Exported ${basename(target)}${written.length > 1 ? `, with ${countOf(written.length - 1, 'file')} beside it` : ''}.`,
    faults.length > 0 && diagnosticText(faults[0]),
    faults.length > 1 && `(${countOf(faults.length - 1, 'more problem')})`,
  ];
  const open = (): unknown => vscode.commands.executeCommand('vscode.open', vscode.Uri.file(target));
  const actions = exportFormatOf(target) === 'glb' ? undefined : { Open: open };
  notify(faults.length > 0 ? 'warning' : 'info', sentences.filter(Boolean).join(' '), actions);
}
